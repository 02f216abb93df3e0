package classify

import (
	"slices"
	"testing"

	"permit-rpc/classify/effect"
)

// writes reports whether a rule on a path would meet one of the line's writes.
func (p project) writes(line, path string) bool {
	path = p.Root + "/" + path
	return slices.ContainsFunc(p.effects(line), func(e *effect.Effect) bool {
		found := e.Subject == path
		if e.Below != nil && !found {
			e.Below(func(below string, _ bool) bool { found = below == path; return !found })
		}
		return found && e.Kind == effect.Write
	})
}

func TestACopyMayLandInsideItsDestinationOrBecomeIt(t *testing.T) {
	p := newProject(t, "stage/prod/x")
	for line, path := range map[string]string{
		"mkdir out && cp src/main.go out":         "out/main.go",
		"mkdir -p out/a && mv src/main.go out":    "out/main.go",
		"tar xf archive.tar.gz; cp go.mod out":    "out/go.mod",
		"make && cp go.mod src/main.go out":       "out/main.go",
		"mkdir infra && cp -r stage/prod infra":   "infra/prod/x",
		"false && mkdir infra; cp -r stage infra": "infra/prod/x",
		"cp -r stage infra/":                      "infra/prod/x",
		"mv stage infra/":                         "infra/prod/x",
		"mv -T stage docs":                        "docs/prod/x",
		"cp -r --no-t stage docs":                 "docs/prod/x",
		"mv docs old && cp -r stage docs":         "docs/prod/x",
	} {
		if !p.writes(line, path) {
			t.Errorf("%q does not write %s", line, path)
		}
	}
	for line, path := range map[string]string{
		"cp go.mod out | cat":        "out/go.mod",
		"cp -r stage docs/":          "docs/prod/x",
		"cp -r -t docs -- stage -T":  "docs/prod/x",
		"cp -r --preserve=T stage .": "prod/x",
	} {
		if p.writes(line, path) {
			t.Errorf("%q writes %s", line, path)
		}
	}
	p.expect(t, "unknown", "rm go.mod && mkdir go.mod && mv src docs go.mod")
}

func TestAMergedFolderBringsItsLinks(t *testing.T) {
	p := newProject(t)
	p.link(t, "src/up", "../README.md")
	p.expect(t, "outside", "cp -rT src docs && echo a > docs/up")
	p.expect(t, "outside", "cp -r src new/ && echo a > new/up")
	p.expect(t, "edit", "cp -rT src docs && echo a > docs/main.go")
}

func TestAFolderThatAPathLeavesAgainMayBeMade(t *testing.T) {
	p := newProject(t)
	for _, line := range []string{"mkdir -p docs/a/../../x", "install -D go.mod docs/a/../b/../x"} {
		if !p.writes(line, "docs/a") {
			t.Errorf("%q does not write docs/a", line)
		}
	}
	p.expect(t, "outside", "mkdir -p ../new/../project/x")
	p.expect(t, "edit", "mkdir -p ../project/docs/../x")
}

func TestAFolderBelowAChangedOneMayBeClosed(t *testing.T) {
	p := newProject(t, "src/sub/a")
	p.expect(t, "outside", "chmod 0 src; cd src/sub; cat ../../go.mod")
	p.expect(t, "edit", "touch src/a; cd src/sub; cat ../../go.mod")
}

func TestGitsFlagsAreThoseThatItsEntryReads(t *testing.T) {
	p := newProject(t)
	showsFiles := func(e *effect.Effect) bool { return e.Kind == effect.Read && e.Below != nil }
	for line, want := range map[string]bool{"git commit -qv src": true, "git commit -mvip src": false, "git commit -m -p src": false} {
		if slices.ContainsFunc(p.effects(line), showsFiles) != want {
			t.Errorf("%q shows files: want %v", line, want)
		}
	}
}
