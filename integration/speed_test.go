package integration

import (
	"os/exec"
	"testing"

	"permit-rpc/integration/harness"
)

// BenchmarkRoundTrip sends a check over real pipes, with the audit log on. cat shows what the pipes alone cost.
func BenchmarkRoundTrip(b *testing.B) {
	line := checkRequest("1", `{"tool":"bash","input":{"command":"git status && go test ./... 2>&1 | tail -20"}}`)
	for name, argv := range map[string][]string{"check": {harness.Binary, "--mode", "auto"}, "echo": {"cat"}} {
		b.Run(name, func(b *testing.B) {
			world := harness.NewWorld(b)
			client := world.Connect(world.Program(argv[0], argv[1:]...))
			for b.Loop() {
				client.WriteLine(line)
				client.ReadLine()
			}
		})
	}
}

// BenchmarkOneShot times whole runs. version shows what linking and package init alone cost.
func BenchmarkOneShot(b *testing.B) {
	for _, args := range [][]string{{"version"}, {"check", "git status && ls src | head"}} {
		b.Run(args[0], func(b *testing.B) {
			world := harness.NewWorld(b)
			for b.Loop() {
				cmd := exec.Command(harness.Binary, args...)
				cmd.Dir, cmd.Env = world.Project, world.Env
				if err := cmd.Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
