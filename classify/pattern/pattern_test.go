package pattern

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"permit-rpc/internal/syspath"
)

func TestWildcardAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringOfN(rapid.SampledFrom([]rune("ab é*?[")), 0, 6, -1).Draw(t, "pattern")
		text := rapid.StringOfN(rapid.SampledFrom([]rune("ab é*\n[")), 0, 6, -1).Draw(t, "text")
		source := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		if want := regexp.MustCompile("(?s)^" + source + "$").MatchString(text); Wildcard(pattern, text) != want {
			t.Fatalf("Wildcard(%q, %q) should be %v", pattern, text, want)
		}
	})
}

func compile(t *testing.T, pattern string) Path {
	t.Helper()
	compiled, err := NewPath(pattern, "/p[1]", "/home/me")
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestPathMatches(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"*.db", "/p[1]/a.db /p[1]/x/y/.a.db /p[1]/a.db/page", "/q/a.db /p[1]/a.dbx /p[1]x/a.db /p[1]"},
		{"**/*.db", "/p[1]/a.db /p[1]/x/a.db", "/a.db"},
		{"build/", "/p[1]/build /p[1]/x/build/a", "/p[1]/builder"},
		{"./build", "/p[1]/build/a", "/p[1]/x/build"},
		{"src/*.go", "/p[1]/src/a.go", "/p[1]/src/x/a.go /p[1]/x/src/a.go /p[1]/src"},
		{"src/**", "/p[1]/src /p[1]/src/x/a", "/p[1]/srcs"},
		{"a/**/b/c", "/p[1]/a/b/c /p[1]/a/b/b/c/d", "/p[1]/a/b /p[1]/a/b/x/c"},
		{"*.{yml,yaml}", "/p[1]/a.yml /p[1]/a.yaml", "/p[1]/a.xml"},
		{"log[0-9]", "/p[1]/log1", "/p[1]/logs"},
		{".", "/p[1] /p[1]/a", "/q"},
		{"../other", "/other/a", "/p[1]/other"},
		{"/etc", "/etc /etc/hosts", "/p[1]/etc /etcetera"},
		{"/", "/ /a", ""},
		{"/**/*.db", "/a.db /x/a.db", "/a"},
		{"~/.ssh", "/home/me/.ssh/config", "/p[1]/.ssh"},
		{"~", "/home/me/a", "/home/you"},
	} {
		compiled := compile(t, c.pattern)
		for path := range strings.FieldsSeq(c.matches) {
			if !compiled.Match(path) {
				t.Errorf("%s should match %s", c.pattern, path)
			}
			for _, fragment := range compiled.Fragments() {
				if !strings.Contains(path, fragment) {
					t.Errorf("%s matches %s, which lacks its fragment %q", c.pattern, path, fragment)
				}
			}
		}
		for path := range strings.FieldsSeq(c.misses) {
			if compiled.Match(path) {
				t.Errorf("%s should not match %s", c.pattern, path)
			}
		}
	}
}

func TestPathKnowsWhereItCouldMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, folder string
		want            bool
	}{
		{"*.db", "/p[1]/src", true},
		{"*.db", "/", true},
		{"*.db", "/q", false},
		{"data/*/raw", "/p[1]/data/x", true},
		{"data/*/raw", "/p[1]/data/x/cooked", false},
		{"data/*/raw", "/p[1]/src", false},
	} {
		if compile(t, c.pattern).MayMatchBelow(c.folder) != c.want {
			t.Errorf("%s below %s: want %v", c.pattern, c.folder, c.want)
		}
	}
}

func TestWhatIsLeftAtAFolderMatchesTheSameThere(t *testing.T) {
	const folder = "/a/b/a"
	patterns := []string{"/*", "/**/a", "/**/a/c", "/**/b/**/c", "/*/b/*/c", "/*/c/**", "/a/*/a/*/c", "/**/a/**/a/c", "/a/**/*.db", "/q/**"}
	for _, text := range patterns {
		whole := compile(t, text)
		for _, rest := range []string{"", "/a", "/c", "/a/c", "/b/c", "/c/x.db", "/x"} {
			// From another base, so that no glob can take the folder's own names.
			matches := func(left Path) bool { return left.WithBase("/other").Match("/other" + rest) }
			if got := slices.ContainsFunc(whole.From(folder), matches); got != whole.Match(folder+rest) {
				t.Errorf("%s at %s%s: got %v", text, folder, rest, got)
			}
		}
	}
}

func TestBadPathPatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{"", " ", "!a", "a[", "{a/b,c}", "*/../a", "~/a", "a[[:digits:]]"} {
		if compiled, err := NewPath(pattern, "/p", ""); err == nil || compiled.Match("/p/a") {
			t.Errorf("%q should be an error and match nothing", pattern)
		}
	}
}

func TestNamedClassesAgreeWithRegularExpressions(t *testing.T) {
	for _, class := range namedClasses {
		for _, brackets := range []string{"[" + class[0] + "]", "[^" + class[0] + "]", "[_" + class[0] + "x]"} {
			compiled, want := compile(t, "a"+brackets), regexp.MustCompile(brackets)
			for char := rune(1); char < 128; char++ {
				if char != '/' && !syspath.Host.IgnoresCase() && compiled.Match("/p[1]/a"+string(char)) != want.MatchString(string(char)) {
					t.Errorf("%s on %q", brackets, char)
				}
			}
		}
	}
}
