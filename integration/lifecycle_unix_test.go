//go:build unix

package integration

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// openDialog starts a server on a terminal, and returns once its dialog shows.
func openDialog(t *testing.T) (client *harness.Client, terminal *harness.Terminal, id int) {
	world := harness.NewWorld(t)
	terminal = world.NewTerminal(100, 30)
	client = world.Connect(terminal.Control(world.Command()))
	id = sendCheck(client, "npm install")
	terminal.Expect("npm install")
	return client, terminal, id
}

func expectCleanExit(t *testing.T, client *harness.Client, terminal *harness.Terminal) {
	t.Helper()
	if code := client.Wait(); code != 0 || terminal.Raw() {
		t.Errorf("exit code %d, terminal left raw: %t", code, terminal.Raw())
	}
}

func TestInstallIsApprovedAtTheDialog(t *testing.T) {
	t.Parallel()
	client, terminal, id := openDialog(t)
	expectVerdict(t, client.Check("ls"), "allow by read-only")
	terminal.Answer("y")
	expectReply(t, client, id, "allow by user")
}

func TestDialogOutlivesTheInput(t *testing.T) {
	t.Parallel()
	client, terminal, id := openDialog(t)
	client.Stdin.Close()
	terminal.Answer("y")
	expectReply(t, client, id, "allow by user")
	expectCleanExit(t, client, terminal)
}

func TestCancellingClosesTheDialog(t *testing.T) {
	t.Parallel()
	client, terminal, id := openDialog(t)
	client.Notify("$/cancelRequest", schema.CancelParams{ID: id})
	expectReply(t, client, id, "deny by cancelled")
	if terminal.Raw() {
		t.Error("the terminal is still raw")
	}
}

func TestLosingTheReaderClosesTheDialog(t *testing.T) {
	t.Parallel()
	client, terminal, _ := openDialog(t)
	client.Stdout.Close()
	expectCleanExit(t, client, terminal)
}

func TestTerminationClosesTheDialog(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			client, terminal, id := openDialog(t)
			if err := client.Cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			expectReply(t, client, id, "deny by cancelled")
			expectCleanExit(t, client, terminal)
		})
	}
}

func TestInterruptCancelsAndServingGoesOn(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve("--ui", "client")
	id := sendCheck(client, "npm install")
	client.Expect("prompt/ask")
	if err := client.Cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	expectReply(t, client, id, "deny by cancelled")
	expectVerdict(t, client.Check("ls"), "allow by read-only")
}

// The test holds the pipes, so the parent's end is the only sign.
func TestParentsEndCancelsWhatWaits(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	client := world.Connect(world.Program("sh", "-c", `"$0" --ui client; exit`, harness.Binary))
	id := sendCheck(client, "npm install")
	client.Expect("prompt/ask")
	if err := client.Cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	expectReply(t, client, id, "deny by cancelled")
}

func TestHandoverSurroundsTheDialog(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	terminal := world.NewTerminal(100, 30)
	client := world.Connect(terminal.Control(world.Command()))
	if result := harness.Call[schema.InitializeResult](client, "initialize", schema.InitializeParams{Handover: true}); result.UI != schema.UITTY {
		t.Fatalf("got %+v", result)
	}
	id := sendCheck(client, "npm install")
	opening := client.Expect("prompt/opening")
	client.Check("ls")
	if terminal.Raw() || strings.TrimSpace(terminal.Screen()) != "" {
		t.Fatalf("the dialog took the terminal before the host let go:\n%s", terminal.Screen())
	}
	client.Respond(opening, nil)
	terminal.Answer("n")
	client.Expect("prompt/closed")
	expectReply(t, client, id, "deny by user")

	// A host that has closed the input cannot answer, and the dialog opens all the same.
	id = sendCheck(client, "make")
	client.Stdin.Close()
	terminal.Answer("y")
	expectReply(t, client, id, "allow by user")
}

func TestTypingHoldsTheDialogBack(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.Configure(`{"typing": {"pause": 600000}, "prompt": {"timeoutMs": 1}}`)
	terminal := world.NewTerminal(100, 30)
	client := world.Connect(terminal.Control(world.Command()))
	client.Notify("input/typing", nil)
	id := sendCheck(client, "npm install")
	time.Sleep(300 * time.Millisecond) // a dialog that had opened would time out meanwhile
	client.Notify("$/cancelRequest", schema.CancelParams{ID: id})
	expectReply(t, client, id, "deny by cancelled")
}

func TestPersonAtTheKeyboardGetsAHowTo(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	terminal := world.NewTerminal(140, 30)
	cmd := terminal.Control(world.Command())
	cmd.Stdin, cmd.Stderr = terminal.Device, terminal.Device
	terminal.Type("\x04")
	if stdout, err := cmd.Output(); err != nil || len(stdout) > 0 {
		t.Errorf("%v, and stdout has %q", err, stdout)
	}
	terminal.Expect("permit-rpc --help")
}

func TestCheckCommandAsksOnTheTerminal(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	terminal := world.NewTerminal(100, 30)
	client := world.Connect(terminal.Control(world.Command("check", "--json", "npm install")))
	terminal.Answer("y")
	expectVerdict(t, harness.Decode[schema.CheckResult](client, []byte(client.ReadLine())), "allow by user")
	expectCleanExit(t, client, terminal)
}

func TestDeletedWorkingDirectoryIsAClearError(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	for _, args := range []string{"", "check ls"} {
		output, err := world.Program("sh", "-c", `mkdir gone && cd gone && rmdir ../gone && "$0" `+args, harness.Binary).CombinedOutput()
		if err == nil || !strings.Contains(string(output), "the working directory is gone") {
			t.Errorf("%q: %v, %s", args, err, output)
		}
	}
}

func TestExplainIsInColourOnATerminal(t *testing.T) {
	t.Parallel()
	for variable, coloured := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		world := harness.NewWorld(t)
		world.Env = append(world.Env, variable)
		keyboard, err := pty.Start(world.Command("explain", "ls"))
		if err != nil {
			t.Fatal(err)
		}
		output, _ := io.ReadAll(keyboard) // a pty ends with an error
		keyboard.Close()
		if !strings.Contains(string(output), "allow") || strings.Contains(string(output), "\x1b[32mallow") != coloured {
			t.Errorf("%s: got %q", variable, output)
		}
	}
}
