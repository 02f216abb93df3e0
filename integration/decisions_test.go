package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

func TestReadsRunUnaskedAndInstallsDoNot(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	expectVerdict(t, client.Check("git status && ls src | head"), "allow by read-only")
	result := client.Check("npm install")
	expectVerdict(t, result, "deny by no-ui")
	if !strings.Contains(strings.ToLower(result.Reason), "nobody could be asked") || !strings.Contains(result.Reason, "permit-rpc grants add") {
		t.Errorf("the reason must say why, and what would allow it: %s", result.Reason)
	}
}

func TestGrantCoversItsCommandAndNothingBesideIt(t *testing.T) {
	t.Parallel()
	client := harness.NewWorld(t).Serve()
	grant := schema.Grant{Tool: "bash", Level: "pnpm test", Scope: schema.ScopeSession}
	if added := harness.Call[schema.AddGrantResult](client, "grants/add", grant); added.Grant != grant {
		t.Errorf("got %+v", added)
	}
	const covered = "cd src && CI=1 pnpm test -u 2>&1 | tail"
	expectVerdict(t, client.Check(covered), "allow by grant")
	for _, command := range []string{"pnpm test && touch x", "pnpm test > ~/x", "LD_PRELOAD=./x pnpm test"} {
		expectVerdict(t, client.Check(command), "deny by no-ui")
	}
	if forgot := harness.Call[schema.ForgetGrantsResult](client, "grants/forget", nil); forgot.Removed != 1 {
		t.Errorf("got %+v", forgot)
	}
	expectVerdict(t, client.Check(covered), "deny by no-ui")
}

func TestWriteThroughASymlinkThatLeavesTheProjectAsks(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	if err := os.Symlink(world.Home, filepath.Join(world.Project, "out")); err != nil {
		t.Skip(err)
	}
	client := world.Serve("--mode", "auto")
	expectVerdict(t, client.Check("echo x > src/new.txt"), "allow by mode")
	for _, call := range []schema.CheckParams{
		harness.Bash("echo x > out/new.txt"),
		{Tool: "write", Input: harness.Object{"path": "out/new/file.txt", "content": "x"}},
		{Tool: "write", Input: harness.Object{"path": "out/../file.txt", "content": "x"}},
	} {
		if result := harness.Call[schema.ExplainResult](client, "permission/explain", call); result.Decision != schema.Ask || result.By != schema.ByWorkspace {
			t.Errorf("%v: got %+v", call.Input, result)
		}
	}
}
