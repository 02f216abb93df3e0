// Package harness runs the built binary as a user would: in a throw-away project, over pipes and a pty.
package harness

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should come at once. It only turns a hang into a failure.
const Patience = 30 * time.Second

// Lifetime is how long a process may run before it is killed.
var Lifetime = 3 * Patience

// Binary is the path of permit-rpc, which Main builds.
var Binary string

// Main builds the binary once and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	Binary = os.Getenv("PERMIT_TEST_BINARY") // for where Go is not installed, as under Wine
	if Binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "permit-bin-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	Binary = filepath.Join(dir, "permit-rpc")
	if output, err := exec.Command("go", "build", "-o", Binary, "permit-rpc/cmd/permit-rpc").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

// World is a project, a home folder and a PERMIT_HOME, side by side and with symlinks resolved.
type World struct {
	T                    testing.TB
	Project, Home, State string
	// Env is the whole environment of what the world starts. Append to it; it has no CI.
	Env []string
}

// NewWorld makes a project that holds .git/, README.md and src/main.go.
func NewWorld(t testing.TB) *World {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &World{T: t, Project: filepath.Join(base, "project"), Home: filepath.Join(base, "home"), State: filepath.Join(base, "state")}
	w.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.Home, "PERMIT_HOME=" + w.State, "TERM=xterm-256color"}
	if runtime.GOOS == "windows" {
		w.Env = append(w.Env, "USERPROFILE="+w.Home)
	}
	w.must(os.Mkdir(w.Home, 0o700))
	w.must(os.Mkdir(w.State, 0o700))
	w.Write(".git/HEAD", "ref: refs/heads/main\n")
	w.Write("README.md", "# Example\n")
	w.Write("src/main.go", "package main\n")
	return w
}

// Write makes a file and its folders, and returns its path. A relative path is in the project.
func (w *World) Write(path, content string) string {
	w.T.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Project, path)
	}
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Configure writes the user's config file.
func (w *World) Configure(config string) {
	w.T.Helper()
	w.Write(filepath.Join(w.State, "config.json"), config)
}

// Command prepares permit-rpc to run in the project, with no terminal. It ends with the test.
func (w *World) Command(args ...string) *exec.Cmd { return w.Program(Binary, args...) }

// Program is Command for any program.
func (w *World) Program(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.T.Context(), Lifetime)
	w.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = w.Project, w.Env
	detach(cmd)
	return cmd
}

// Outcome is what a finished run left.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Run runs permit-rpc to its end.
func (w *World) Run(stdin string, args ...string) Outcome {
	w.T.Helper()
	return w.finish(w.Command(args...), stdin)
}

func (w *World) finish(cmd *exec.Cmd, stdin string) Outcome {
	w.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.T.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (w *World) must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}
