package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"permit-rpc/integration/harness"
)

var everydayCommands = []string{
	"git status && ls src | head", "go test ./... 2>&1 | tail -20", "sed -n '1,80p' src/main.go", "git diff -- src/main.go",
	"rg -n TODO src", "npm install left-pad", `git add -A && git commit -m "Mend the build"`,
}

// inTurn times a baseline and a subject alternately, so that both meet the same load, and reports the ratio of their medians.
func inTurn(b *testing.B, unit string, baseline, subject func(round int)) {
	var times [2][]time.Duration
	for round := 0; b.Loop(); round++ {
		for i, run := range []func(int){baseline, subject} {
			start := time.Now()
			run(round)
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(all []time.Duration) float64 { return float64(slices.Sorted(slices.Values(all))[len(all)/2]) }
	b.ReportMetric(median(times[1]), "ns/op")
	b.ReportMetric(median(times[1])/median(times[0]), unit)
}

func roundTrips(client *harness.Client, commands ...string) func(int) {
	var lines []string
	for _, command := range commands {
		lines = append(lines, checkRequest("1", asJSON(harness.Bash(command))))
	}
	return func(round int) {
		client.WriteLine(lines[round%len(lines)])
		client.ReadLine()
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	world := harness.NewWorld(b)
	echo := world.Connect(world.Program("cat"))
	inTurn(b, "x-echo", roundTrips(echo, everydayCommands...), roundTrips(world.Serve("--mode", "auto"), everydayCommands...))
}

func BenchmarkHook(b *testing.B) {
	dir := b.TempDir() // both are built as a release is
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", dir, "./testdata/floor", "permit-rpc/cmd/permit-rpc")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	for _, config := range []struct{ name, text string }{{"defaults", ""}, {"config", `{"rules": [{"action": "deny", "command": "git push *"}]}`}} {
		b.Run(config.name, func(b *testing.B) {
			world := harness.NewWorld(b)
			if config.text != "" {
				world.Configure(config.text)
			}
			input := world.Write("input.json", asJSON(shellHookInput(world, "claude", "git status")))
			start := func(program string) func(int) {
				return func(int) {
					cmd := exec.Command(filepath.Join(dir, program), "hook", "claude")
					stdin, _ := os.Open(input)
					defer stdin.Close()
					cmd.Dir, cmd.Env, cmd.Stdin = world.Project, world.Env, stdin
					if err := cmd.Run(); err != nil {
						b.Fatal(err)
					}
				}
			}
			inTurn(b, "x-floor", start("floor"), start("permit-rpc"))
		})
	}
}

// BenchmarkLargeRepository compares a project of 200,000 files with one of three.
func BenchmarkLargeRepository(b *testing.B) {
	small, large := harness.NewWorld(b), harness.NewWorld(b)
	for i := range 200_000 {
		large.Write(fmt.Sprintf("packages/p%d/lib/m%d/f%d.go", i/1000, i/50%20, i%50), "")
	}
	for name, commands := range map[string][]string{"everyday": everydayCommands, "search of the root": {"rg -n TODO"}} {
		b.Run(name, func(b *testing.B) {
			inTurn(b, "x-small", roundTrips(small.Serve("--mode", "auto"), commands...), roundTrips(large.Serve("--mode", "auto"), commands...))
		})
	}
}

// BenchmarkMemory reports the resident size when idle, and as a million distinct checks go by.
func BenchmarkMemory(b *testing.B) {
	for b.Loop() {
		world := harness.NewWorld(b)
		cmd := exec.Command(harness.Binary, "--mode", "auto") // the world's own commands end after a while
		cmd.Dir, cmd.Env = world.Project, world.Env
		client := world.Connect(cmd)
		for i := range 1_000_001 {
			command := strings.ReplaceAll(everydayCommands[i%len(everydayCommands)], "src", fmt.Sprint("src", i))
			roundTrips(client, command+fmt.Sprint("; tool", i))(0)
			if i == 0 || i == 100_000 || i == 1_000_000 {
				b.ReportMetric(float64(kilobytes(client, "VmRSS:"))/1024, fmt.Sprint("MB-after-", i+1))
			}
		}
		client.Stdin.Close()
	}
}

func kilobytes(client *harness.Client, field string) (size int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", client.Cmd.Process.Pid))
	_, value, _ := strings.Cut(string(status), field)
	_, _ = fmt.Sscan(value, &size) // 0 is no size that a process has
	return size
}
