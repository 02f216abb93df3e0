//go:build unix

package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// oddFile puts something at a path that cannot be used as a file. The message about it says why.
type oddFile struct {
	why  string
	make func(path string) error
}

var (
	fifo     = oddFile{"not a regular file", func(path string) error { return syscall.Mkfifo(path, 0o600) }}
	linkLoop = oddFile{"too many levels", func(path string) error { return os.Symlink(path, path) }}
	oddFiles = []oddFile{
		fifo, linkLoop,
		{"not a regular file", func(path string) error { return os.Symlink("/dev/zero", path) }},
		{"not a regular file", func(path string) error { return os.Mkdir(path, 0o700) }},
		{"does not exist", func(path string) error { return os.Symlink("gone", path) }},
		{"larger than", func(path string) error { return errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 8<<30)) }},
	}
)

var readCall = schema.CheckParams{Tool: "read", Input: "README.md"}

func mustDo(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expectWarning(t *testing.T, warnings []string, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), want) {
		t.Errorf("warnings %q lack %q", warnings, want)
	}
}

// endsSmall closes the server, which must have stayed under 150 MB.
func endsSmall(t *testing.T, server *harness.Client) {
	t.Helper()
	harness.Call[schema.Status](server, "status", nil)
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Cmd.Process.Pid)); runtime.GOOS == "linux" {
		var peak int
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		if _, scanErr := fmt.Sscan(rest, &peak); err != nil || scanErr != nil || peak > 150<<10 {
			t.Errorf("peak of %d kB: %v, %v", peak, err, scanErr)
		}
	}
	server.Stdin.Close()
	if code := server.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestAConfigThatIsNoFileMakesEveryCallAskUntilItIsMended(t *testing.T) {
	t.Parallel()
	for _, odd := range oddFiles {
		for _, name := range []string{"../state/config.json", ".permit.json", "given.json"} {
			w := harness.NewWorld(t)
			w.Write("given.json", "{}")
			path := filepath.Join(w.Project, name)
			_ = os.Remove(path)
			mustDo(t, odd.make(path))
			server := w.Serve("--mode", "yolo", "--config", "given.json")
			if result := harness.Call[schema.CheckResult](server, "permission/check", readCall); result.Allowed || !strings.Contains(result.Reason, odd.why) {
				t.Errorf("%s, %s: %+v", name, odd.why, result)
			}
			mustDo(t, os.Remove(path))
			w.Write(path, "{}")
			if result := harness.Call[schema.CheckResult](server, "permission/check", readCall); !result.Allowed {
				t.Errorf("%s, mended: %+v", name, result)
			}
			endsSmall(t, server)
		}
	}
}

func TestTheLargestConfigsOfNonsenseStaySmall(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		`{"rules":[` + strings.Repeat("0,", 500_000) + "]}", strings.Repeat("[", 1<<20),
		`{"rules":[` + strings.Repeat("0,", 99_000) + "]}", "{" + strings.Repeat(`"a":0,`, 99_000) + "}",
	} {
		w := harness.NewWorld(t)
		w.Write(".permit.json", content)
		server := w.Serve()
		if result := harness.Call[schema.CheckResult](server, "permission/check", readCall); result.Allowed || len(result.Warnings) > 25 {
			t.Errorf("allowed: %t, with %d warnings", result.Allowed, len(result.Warnings))
		}
		endsSmall(t, server)
	}
}

// expectGrantInMemory adds a global grant that cannot be saved, and returns a check that it then allows.
func expectGrantInMemory(t *testing.T, server *harness.Client, why string) schema.CheckResult {
	t.Helper()
	if before := harness.Call[schema.CheckResult](server, "permission/check", fetchCall("example.com")); before.Allowed {
		t.Errorf("%s: allowed without a grant", why)
	}
	added := harness.Call[schema.AddGrantResult](server, "grants/add", schema.Grant{Tool: "fetch", Level: "example.com", Scope: schema.ScopeGlobal})
	expectWarning(t, added.Warnings, "holds only until this process ends")
	expectWarning(t, added.Warnings, why)
	after := harness.Call[schema.CheckResult](server, "permission/check", fetchCall("example.com"))
	if after.By != schema.ByGrant {
		t.Errorf("%s: %+v", why, after)
	}
	return after
}

func TestGrantsThatAreNoFileHoldInMemory(t *testing.T) {
	t.Parallel()
	for _, odd := range oddFiles {
		w := harness.NewWorld(t)
		mustDo(t, odd.make(filepath.Join(w.State, "grants.json")))
		server := w.Serve()
		expectWarning(t, expectGrantInMemory(t, server, odd.why).Warnings, "grants.json cannot be read")
		endsSmall(t, server)
	}
}

func TestALogThatCannotBeWrittenIsAWarning(t *testing.T) {
	t.Parallel()
	broken := []oddFile{fifo, linkLoop}
	if runtime.GOOS == "linux" {
		broken = append(broken, oddFile{"no space left", func(path string) error { return os.Symlink("/dev/full", path) }})
	}
	for _, odd := range broken {
		w := harness.NewWorld(t)
		mustDo(t, odd.make(filepath.Join(w.State, "audit.jsonl")))
		result := harness.Call[schema.CheckResult](w.Serve(), "permission/check", readCall)
		expectWarning(t, result.Warnings, odd.why)
		if shown := w.Run("", "audit"); !result.Allowed || !strings.Contains(shown.Stderr, "audit.jsonl") {
			t.Errorf("%s: %+v, %+v", odd.why, result, shown)
		}
	}
}

func TestAFullDiskLosesNothingThatWasStored(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	long := strings.Repeat("x", 2000)
	w.Configure("// " + long + "\n{}")
	w.Run("", "grants", "add", "bash", long, "--scope", "global")

	server := w.Connect(w.Program("sh", "-c", `ulimit -f 1 && exec "$0"`, harness.Binary))
	expectGrantInMemory(t, server, "file too large")
	call := fetchCall(long + ".example")
	expectWarning(t, harness.Call[schema.CheckResult](server, "permission/check", call).Warnings, "not logged")
	if reply := server.Reply(server.Send("config/set", harness.Object{"key": "mode", "value": "plan"})); reply.Error == nil {
		t.Errorf("config/set: %s", reply.Result)
	}

	config, _ := os.ReadFile(filepath.Join(w.State, "config.json"))
	drafts, _ := filepath.Glob(filepath.Join(w.State, "*.tmp"))
	if levels := storedLevels(w); len(levels) != 1 || !levels[long] || string(config) != "// "+long+"\n{}" || len(drafts) > 0 {
		t.Errorf("%d grants, %d bytes of config, drafts %v", len(levels), len(config), drafts)
	}
	harness.Call[schema.CheckResult](w.Serve(), "permission/check", readCall)
	if shown := w.Run("", "audit", "--tool", "read"); !strings.Contains(shown.Stdout, "README.md") {
		t.Errorf("the line after the torn one is lost: %+v", shown)
	}
}

func TestWithoutAHomeNothingIsWrittenAndServingGoesOn(t *testing.T) {
	t.Parallel()
	for why, home := range map[string][]string{"no home folder": nil, "not a directory": {"HOME=/dev/null"}} {
		w := harness.NewWorld(t)
		w.Env = append(slices.DeleteFunc(w.Env, func(pair string) bool { return strings.Contains(pair, "HOME=") }), home...)
		expectWarning(t, expectGrantInMemory(t, w.Serve(), why).Warnings, "not logged")
		for _, command := range [][]string{{"grants", "add", "bash", "ls"}, {"config", "set", "mode", "plan"}} {
			if outcome := w.Run("", command...); outcome.Code != 1 || !strings.Contains(outcome.Stderr, why) {
				t.Errorf("%v: %+v", command, outcome)
			}
		}
		if files, _ := os.ReadDir(w.Project); len(files) != 3 {
			t.Errorf("the project now holds %v", files)
		}
	}
}

// unprivileged has a command run as a user whom permissions bind, since they do not bind root.
func unprivileged(t *testing.T, w *harness.World) *exec.Cmd {
	if os.Geteuid() != 0 {
		return w.Command()
	}
	const nobody = 65534
	binary, err := os.ReadFile(harness.Binary)
	base := filepath.Dir(w.Project)
	mustDo(t, err, os.Chmod(filepath.Dir(base), 0o755), os.WriteFile(filepath.Join(base, "permit-rpc"), binary, 0o755))
	mustDo(t, filepath.WalkDir(base, func(path string, _ os.DirEntry, err error) error {
		return errors.Join(err, os.Chown(path, nobody, nobody))
	}))
	cmd := w.Program(filepath.Join(base, "permit-rpc"))
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return cmd
}

// It is not parallel: a fork while the copied binary is open for writing would make that "busy".
func TestAReadOnlyHomeStillCounts(t *testing.T) {
	w := harness.NewWorld(t)
	w.Configure(`{"rules": [{"action": "deny", "path": "README.md"}]}`)
	cmd := unprivileged(t, w)
	mustDo(t, os.Chmod(w.State, 0o500))
	t.Cleanup(func() { _ = os.Chmod(w.State, 0o700) })
	server := w.Connect(cmd)
	expectWarning(t, expectGrantInMemory(t, server, "permission denied").Warnings, "not logged")
	if result := harness.Call[schema.CheckResult](server, "permission/check", readCall); result.By != schema.ByRule {
		t.Errorf("%+v", result)
	}
	mustDo(t, os.Chmod(w.State, 0))
	if result := harness.Call[schema.CheckResult](server, "permission/check", readCall); result.Allowed || !strings.Contains(result.Reason, "permission denied") {
		t.Errorf("with rules that cannot be read: %+v", result)
	}
}

func TestALockThatIsNeverFreedHangsNobody(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	lock := flock.New(filepath.Join(w.State, "lock"))
	mustDo(t, lock.Lock())
	defer lock.Close()
	expectGrantInMemory(t, w.Serve(), "another process has held")
}

func TestADeletedWorkingDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	cmd := harness.NewWorld(t).Program("sh", "-c", `mkdir gone && cd gone && rmdir ../gone && exec "$0" --mode auto check ls`, harness.Binary)
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), "working directory") {
		t.Errorf("%s, %v", output, err)
	}
}

func TestTrustAsksOnATerminal(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	w.Write(".permit.json", `{"judge": {"policy": "\u001b[2Jsneaky"}}`)
	for _, c := range []struct {
		keys string
		want schema.Trust
	}{{"\r", schema.Untrusted}, {"y\r", schema.Trusted}} {
		terminal := w.NewTerminal(120, 20)
		cmd := terminal.Control(w.Command("trust"))
		cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal.Device, terminal.Device, terminal.Device
		mustDo(t, cmd.Start())
		terminal.Expect(`\u001b[2Jsneaky`)
		terminal.Expect("Trust it?")
		terminal.Type(c.keys)
		err := cmd.Wait()
		if got := harness.Call[schema.Status](w.Serve(), "status", nil).Trust; got != c.want || (err == nil) != (got == schema.Trusted) {
			t.Errorf("after %q: %s, %v", c.keys, got, err)
		}
	}
}
