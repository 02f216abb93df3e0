// Package integration tests the built binary from outside.
package integration

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"permit-rpc/integration/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// TestScripts runs testdata/*.txtar. A script starts in $WORK, which is its project;
// $HOME and $PERMIT_HOME lie outside it, and CI is set so that nothing prompts.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			world := harness.NewWorld(t)
			env.Setenv("PATH", filepath.Dir(harness.Binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
			env.Setenv("HOME", world.Home)
			env.Setenv("PERMIT_HOME", world.State)
			env.Setenv("CI", "true")
			return os.MkdirAll(filepath.Join(env.WorkDir, ".git"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command `exits CODE PROGRAM ARG...`: exec, with an exact exit code.
func exits(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("exit code %d, want %s", code, args[0])
	}
}
