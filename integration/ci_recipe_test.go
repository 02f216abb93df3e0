package integration

import (
	"os"
	"regexp"
	"testing"

	"permit-rpc/integration/harness"
)

// TestTheCIRecipe holds the page's table to the page's config, against a runner and a checkout that would allow all.
func TestTheCIRecipe(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	w := harness.NewWorld(t)
	config := w.Write("ci/permit.json", string(regexp.MustCompile("(?s)```jsonc\n(.*?)```").FindSubmatch(page)[1]))
	w.Env = append(w.Env, "PERMIT_CONFIG="+config, "PERMIT_UI=none")
	w.Configure(`{"noUI": {"bash": "allow"}, "dangers": {"secret": "allow"}, "unmatched": "allow"}`)
	w.Write(".permit.json", `{"rules": [{"action": "allow", "tool": "*"}]}`)
	w.Write(".env", "A=b\n")

	server := w.Serve()
	rows := regexp.MustCompile("(?m)^\\| `(.*)` \\| (allow|deny) \\|$").FindAllSubmatch(page, -1)
	for _, row := range rows {
		if result := server.Check(string(row[1])); string(result.Decision) != string(row[2]) {
			t.Errorf("%s: %+v", row[1], result)
		}
	}
	if len(rows) == 0 {
		t.Error("the page has no table")
	}
}
