//go:build unix

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"permit-rpc/integration/harness"
)

func TestSettingsScreen(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.Configure("{\n  // mine\n  \"unmatched\": \"deny\"\n}\n")
	terminal := world.NewTerminal(80, 20)
	command := terminal.Control(world.Command("config"))
	command.Stdin, command.Stdout, command.Stderr = terminal.Device, terminal.Device, terminal.Device
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	terminal.Expect("enter change")
	terminal.Type("\r\x1b[C")
	expectScreenFile(t, terminal, "settings")
	terminal.Type("\r\x1b[F\r\x15soon\r")
	expectScreenFile(t, terminal, "settings-refused")
	terminal.Type("\x15900\rq")
	terminal.ExpectScreen("✓ Set mode to accept-edits in config.json\n✓ Set judge.timeoutMs to 900 in config.json")
	terminal.ExpectRestored()
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(filepath.Join(world.State, "config.json"))
	for _, want := range []string{"// mine", `"unmatched": "deny"`, `"mode": "accept-edits"`, `"timeoutMs": 900`} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the file lacks %s:\n%s", want, saved)
		}
	}
}
