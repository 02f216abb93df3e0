package npm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"permit-rpc/classify/internal/place"
)

// members lists the packages of a monorepo with these workspace patterns. web depends on ui.
func members(t *testing.T, patterns string) []*Package {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for dir, manifest := range map[string]string{
		".":        `{"name": "root", "scripts": {"v2": "x"}, "workspaces": ` + patterns + `}`,
		"apps/v2":  `{"name": "v2"}`,
		"apps/web": `{"name": "@acme/web", "dependencies": {"ui": "*"}}`,
		"libs/ui":  "\ufeff" + `{"name": "ui"}`,
	} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, dir, "package.json"), []byte(manifest), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	site := &place.Place{Root: root, Roots: []string{root}, Budget: place.DefaultBudget()}
	found, err := NewReader(site.View()).Workspace(root)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func names(packages []*Package) string {
	var names []string
	for _, each := range packages {
		names = append(names, each.Name)
	}
	return strings.Join(names, " ")
}

func TestAWorkspacePatternMissesNoPackage(t *testing.T) {
	for patterns, want := range map[string]string{
		`["apps/*"]`:                "root v2 @acme/web",
		`{"packages": ["libs/**"]}`: "root ui",
		`["*/*", "!apps/web"]`:      "root v2 ui",
		`["apps/v{1..3}"]`:          "root v2 @acme/web",
		`["apps/@(web|other)"]`:     "root v2 @acme/web",
	} {
		if got := names(members(t, patterns)); got != want {
			t.Errorf("%s holds %q, want %q", patterns, got, want)
		}
	}
}

func TestASelectionThatIsNotUnderstoodPicksAll(t *testing.T) {
	all := members(t, `["*/*"]`)
	for args, want := range map[string]string{
		"-w web":          "@acme/web",
		"--filter=./libs": "ui",
		"--filter web...": names(all),
		"-w v2":           names(all),
		"-F v2":           "v2",
		"-r -F ui":        names(all),
		"-F ui -- -r":     "ui",
	} {
		if got := names(Select(strings.Fields(args)).Among(all)); got != want {
			t.Errorf("%s picks %q, want %q", args, got, want)
		}
	}
	if got := names(Selection{Names: []string{"web"}, WithDependencies: true}.Among(all)); got != "@acme/web ui" {
		t.Errorf("with its dependencies, web is %q", got)
	}
}

func TestATaskNamesScriptsByPattern(t *testing.T) {
	p := &Package{Scripts: map[string]string{"build:a": "", "build:b": "", "test": ""}}
	for task, want := range map[string]string{
		"test": "test", "build:*": "build:a build:b", "/b$/": "build:b", "/(?=x)/": "build:a build:b test", "build": "",
		"test -- --watch": "test", "build:* -- -v": "build:a build:b",
	} {
		if got := p.ScriptsFor(task); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s names %q, want %s", task, got, want)
		}
	}
}
