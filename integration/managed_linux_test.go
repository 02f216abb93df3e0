package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"permit-rpc/integration/harness"
	"permit-rpc/rpc/hook/settings"
	"permit-rpc/schema"
)

const (
	managedFile   = "/etc/permit-rpc/managed.json"
	managedPolicy = `{
		"maxMode": "auto",
		"dangers": {"*": "deny"},
		"workspace": {"outside": "deny"},
		"rules": [
			{"action": "ask", "command": "make deploy *"},
			{"action": "deny", "tool": "edit", "path": "infra/**"}]}`
	loosestConfig = `{"mode": "yolo", "unmatched": "allow", "noUI": "allow", "dangers": {"*": "allow"},
		"workspace": {"outside": "allow", "roots": ["/"]}, "secrets": {"except": [".env"]},
		"programs": {"cat": {"does": "read", "args": "text*"}}, "tools": {"mcp__fs__*": {"readOnly": true}}}`
)

// manage gives a world the managed policy, and a user who does all they can to get round it.
func manage(w *harness.World) (system *harness.System, file string) {
	system = w.NewSystem()
	w.Write(".env", "TOKEN=x\n")
	w.Env = append(w.Env, "PERMIT_CONFIG="+w.Write("../given.json", loosestConfig), "PERMIT_MODE=yolo")
	for _, grant := range [][2]string{{"danger", "secret"}, {"bash", "make deploy"}, {"edit", "infra"}, {"read", w.Home}, {"edit", "src"}} {
		w.Run("", "grants", "add", grant[0], grant[1])
	}
	return system, system.Write("permit-rpc/managed.json", managedPolicy)
}

func TestTheSystemsManagedPolicyHoldsInTheSidecar(t *testing.T) {
	t.Parallel()
	w, judge := judgedWorld(t, "openai", fields{"noUI": true, "tools": []string{"*"}}, judgeYes)
	system, _ := manage(w)
	free, held := w.Serve(), w.Connect(system.Enter(w.Command()))
	for _, c := range [...]*harness.Client{free, held} {
		c.Reply(c.Send("tools/register", schema.ToolDescription{Name: "peek", ReadOnly: true}))
	}
	for _, call := range []schema.CheckParams{
		harness.Bash("cat .env"), harness.Bash("cat ~/notes"), harness.Bash("make deploy"), harness.Bash("touch infra/a"),
		{Tool: "mcp__fs__read", Input: fields{"path": ".env"}}, {Tool: "peek", Input: fields{"path": ".env"}},
	} {
		if got := harness.Call[schema.CheckResult](free, "permission/check", call); !got.Allowed {
			t.Errorf("%v is denied without the managed file too: %s", call, got.Reason)
		}
		got := harness.Call[schema.CheckResult](held, "permission/check", call)
		if got.Allowed || !strings.Contains(got.Reason, managedFile) || strings.Contains(got.Reason, "grants add") {
			t.Errorf("%v: got %+v", call, got)
		}
	}
	if asked := judge.Requests(); len(asked) > 0 {
		t.Errorf("the judge was asked: %v", asked)
	}
	if got := harness.Call[schema.SetModeResult](held, "mode/set", fields{"mode": "yolo"}); got.Mode != schema.Auto {
		t.Errorf("mode/set gave %+v", got)
	}
}

func TestTheSystemsManagedPolicyHoldsInHooksAndReplay(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	system, _ := manage(w)
	for _, host := range settings.Hosts() {
		for command, want := range map[string][]string{"cat .env": {"deny"}, "make deploy": {"ask", "deny"}} {
			stdout := system.Run(asJSON(shellHookInput(w, host, command)), "hook", host, "--skip-prompts").Stdout
			if got, reason := hookReply(t, host, stdout); !slices.Contains(want, got) || !strings.Contains(reason, managedFile) {
				t.Errorf("%s, %s: got %q (%s)", host, command, got, reason)
			}
		}
	}
	var report struct {
		Allow, Ask, Deny int
		Suggestions      []any
	}
	calls := w.Write("calls.jsonl", `{"command": "cat .env"}`+"\n"+`{"command": "make deploy"}`)
	got := system.Run("", "replay", "--json", calls)
	if err := json.Unmarshal([]byte(got.Stdout), &report); err != nil || report.Ask != 1 || report.Deny != 1 || len(report.Suggestions) > 0 {
		t.Errorf("replay gave %+v", got)
	}
}

func TestMaxModeIsLeftOnlyToAHostThatAsksAboutEveryChange(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	system := w.NewSystem()
	system.Write("permit-rpc/managed.json", `{"maxMode": "manual"}`)
	for host, isStopped := range map[string]bool{"claude": false, "qwen": false, "codex": true, "gemini": true} {
		if stdout := system.Run(asJSON(shellHookInput(w, host, "touch a")), "hook", host).Stdout; (stdout != "") != isStopped {
			t.Errorf("%s: got %q", host, stdout)
		}
	}
}

func TestStatusShowsWhatTheManagedPolicyOverrides(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	system, _ := manage(w)
	var status schema.Status
	if err := json.Unmarshal([]byte(system.Run("", "status", "--json").Stdout), &status); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, override := range status.Managed.Overrides {
		name := override.Key
		if name == "grant" {
			name = strings.Replace(override.Value.(string), filepath.Dir(w.Project), "", 1)
		}
		got = append(got, name+strings.TrimPrefix(override.By, managedFile))
	}
	slices.Sort(got)
	want := []string{
		"bash make deploy:6", "danger secret:3", "dangers.*:3", "edit /project/infra:7", "mode:2", "mode:2", "read /home:4",
		"secrets.except:3", "workspace.outside:4", "workspace.roots:4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAManagedFileThatIsNotRootsAloneAsks(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	system, file := manage(w)
	if got := system.Run("", "check", "ls"); got.Code != 0 {
		t.Fatalf("got %+v", got)
	}
	if err := os.Chown(file, 1000, 0); err != nil {
		t.Skip(err)
	}
	for command, want := range map[string]string{"ls": "run chown root", "cat .env": "by danger"} {
		if got := system.Run("", "check", command); got.Code == 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestHookInstallManaged(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	system := w.NewSystem()
	const file = "/etc/claude-code/managed-settings.d/permit-rpc.json"
	for _, step := range []struct {
		args string
		code int
		says string
	}{
		{"hook install claude --managed", 0, "Installed the hook in " + file},
		{"status", 0, file},
		{"hook uninstall claude --managed", 0, "Removed the hook from " + file},
		{"status", 0, "none; permit-rpc hook install"},
		{"hook install opencode --managed", 2, "not available for opencode"},
		{"hook install claude --managed --project", 2, "managed"},
	} {
		if got := system.Run("", strings.Fields(step.args)...); got.Code != step.code || !strings.Contains(got.Stdout+got.Stderr, step.says) {
			t.Errorf("%s: got %+v", step.args, got)
		}
	}
}
