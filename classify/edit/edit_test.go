package edit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func fileWith(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantFailure(t *testing.T, change *Change, want string) {
	t.Helper()
	if err := change.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("Check() = %v, want %q", err, want)
	}
}

func TestAnEditFailsOnlyWhereItsAgentWould(t *testing.T) {
	const text = "func a() {\n\tsay(\"hi\")  \n\tone()\n\tone()\n}\n// it’s ﬁne\n"
	one := func(old string) []Replacement { return []Replacement{{Old: old, New: "x"}} }
	for _, c := range []struct {
		name     string
		matching Matching
		edits    []Replacement
		want     string
	}{
		{"pi exact", Simultaneous, one("say"), ""},
		{"pi trailing blanks", Simultaneous, one("say(\"hi\")\n\tone"), ""},
		{"pi typography", Simultaneous, one("it's fine"), ""},
		{"pi CRLF", Simultaneous, one("{\r\n\tsay"), ""},
		{"pi indentation", Simultaneous, one("{\n    say"), "not in the file"},
		{"pi twice", Simultaneous, one("one()"), "2 times"},
		{"pi empty", Simultaneous, one(""), "empty"},
		{"pi unchanged", Simultaneous, []Replacement{{Old: "say", New: "say"}}, "nothing would change"},
		{"pi overlap", Simultaneous, []Replacement{{Old: "func a", New: "x"}, {Old: "a() {", New: "y"}}, "edits 1 and 2 overlap"},
		{"pi matches the original", Simultaneous, []Replacement{{Old: "say", New: "tell"}, {Old: "tell", New: "y"}}, "edit 2 of 2"},
		{"Claude goes in turn", Forgiving, []Replacement{{Old: "say", New: "tell"}, {Old: "tell", New: "y"}}, ""},
		{"Claude quotes", Forgiving, one("say(“hi”)"), ""},
		{"Claude escapes", Forgiving, one(`it\u2019s`), ""},
		{"Claude twice", Forgiving, one("one()"), "2 times"},
		{"Claude all", Forgiving, []Replacement{{Old: "one()", New: "x", All: true}}, ""},
		{"Claude absent", Forgiving, one("two()"), "not in the file"},
		{"Claude creates over a file", Forgiving, one(""), "empty"},
		{"OpenCode anchors", Anchoring, one("func a() {\n\tother()\n}"), ""},
		{"OpenCode escapes", Anchoring, one(`{\n\tsay(\"hi\")`), ""},
		{"OpenCode absent", Anchoring, one("func b() {\n\tother()\n}"), "not in the file"},
		{"Gemini repairs", Repairing, one("two()"), ""},
		{"no edits", Simultaneous, nil, "empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var change Change
			change.Replace(fileWith(t, text), c.matching, c.edits)
			wantFailure(t, &change, c.want)
		})
	}
}

func TestOnlyRegularTextFilesAreCompared(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{
		filepath.Join(dir, "absent"): "does not exist",
		dir:                          "folder",
		os.DevNull:                   "",
		fileWith(t, "a\x00b"):        "",
		fileWith(t, "caf\xe9"):       "",
		fileWith(t, strings.Repeat("a", maxFileBytes+1)): "",
	} {
		var change Change
		change.Replace(path, Forgiving, []Replacement{{Old: "old", New: "new"}})
		wantFailure(t, &change, want)
		if diff := change.Diff(); !strings.HasSuffix(diff, "-old\n+new\n") {
			t.Errorf("%s: the diff does not fall back on the call's own text:\n%s", path, diff)
		}
	}
}

func TestAWithheldFileIsNotRead(t *testing.T) {
	path := fileWith(t, "TOKEN=hunter2\n")
	var change Change
	change.Replace(path, Forgiving, []Replacement{{Old: "TOKEN=guess", New: "x"}})
	change.Write(path, "new\n")
	change.Withhold(path)
	if err := change.Check(); err != nil || strings.Contains(change.Diff(), "hunter2") {
		t.Errorf("Check() = %v, with the diff\n%s", err, change.Diff())
	}
}

func TestDiffShowsTheEditInItsPlace(t *testing.T) {
	path := fileWith(t, "a\nb\nc\n")
	var change Change
	change.Replace(path, Simultaneous, []Replacement{{Old: "b", New: "B"}})
	change.Write(path+".new", "n\n")
	want := "--- P\n+++ P\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n--- /dev/null\n+++ P.new\n@@ -0,0 +1 @@\n+n\n"
	if got := strings.ReplaceAll(change.Diff(), path, "P"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func wrap(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }

var patchRows = []struct{ patch, writes, deletes, err string }{
	{patch: wrap("*** Add File: a b\n+x\n*** Update File: b\n*** Move to: /c\n@@\n-x\n+y\n*** Delete File: d"), writes: "a b,/c", deletes: "b,d"},
	{patch: "<<'EOF'\n" + wrap("*** Environment ID: x\n  *** Delete File: d \r") + "EOF", deletes: "d"},
	{patch: wrap("*** Add File: a\n+*** Delete File: text"), writes: "a"},
	{patch: wrap("*** Update File: a\n *** Delete File: padded"), writes: "a", deletes: "padded"},
	{patch: wrap("*** Add File: a") + wrap("*** Delete File:b"), writes: "a", deletes: "b"},
	{patch: "--- a\n+++ b\n", err: "does not start"},
	{patch: "*** Begin Patch\n*** Add File: a\n+x", err: "does not end"},
	{patch: wrap("+x"), err: "names no file"},
	{patch: wrap("*** Add File:"), err: "line 2"},
	{patch: wrap("*** Add File:  /a"), err: "stray"},
	{patch: wrap("*** Add File: a\n*** Move to: b"), err: "right after"},
	{patch: wrap("*** Add File: a\n+x\r*** Delete File: b"), err: "line 3 of the patch has a header"},
	{patch: wrap("*** Add File: a\n+x\u2028*** Delete File: b"), err: "line 3 of the patch has a header"},
	{patch: wrap("*** Add File: a\n+x\f*** y"), writes: "a"},
}

func TestPatchPaths(t *testing.T) {
	for _, c := range patchRows {
		writes, deletes, err := PatchPaths(c.patch)
		if strings.Join(writes, ",") != c.writes || strings.Join(deletes, ",") != c.deletes ||
			(err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%q: writes %q, deletes %q, %v", c.patch, writes, deletes, err)
		}
	}
}

func TestAPatchFailsOnlyWhereCodexWould(t *testing.T) {
	for _, c := range []struct{ name, body, failure, diff string }{
		{"exact", "*** Update File: a.txt\n@@ func b\n-\tx\n+\ty", "", " func b\n-\tx\n+\ty\n"},
		{"at the end", "*** Update File: a.txt\n-\tx\n+\ty\n*** End of File", "", " func b\n-\tx\n+\ty\n"},
		{"appending", "*** Update File: a.txt\n@@\n+z", "", " \tx\n+z\n"},
		{"other indentation", "*** Update File: a.txt\n func b\n-    x\n+    y", "", "-    x\n+    y\n"},
		{"absent lines", "*** Update File: a.txt\n-gone\n+y", "not in the file", "-gone\n+y\n"},
		{"absent file", "*** Delete File: b.txt", "does not exist", "+++ /dev/null\n"},
		{"its own new file", "*** Add File: b.txt\n+n\n*** Update File: b.txt\n-n\n+m", "", "-n\n+m\n"},
		{"a moved file", "*** Update File: a.txt\n*** Move to: b.txt\n func a\n*** Delete File: a.txt", "does not exist", "b.txt\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := filepath.Dir(fileWith(t, "func a\n\tx\nfunc b\n\tx\n"))
			patch, err := ParsePatch(wrap(c.body))
			if err != nil {
				t.Fatal(err)
			}
			var change Change
			change.Patch(patch, func(path string) string { return filepath.Join(dir, path) })
			wantFailure(t, &change, c.failure)
			if !strings.Contains(change.Diff(), c.diff) {
				t.Errorf("the diff lacks %q:\n%s", c.diff, change.Diff())
			}
		})
	}
}

// FuzzPatch checks that no header goes unreported, and that any patch can be rehearsed.
func FuzzPatch(f *testing.F) {
	for _, c := range patchRows {
		f.Add(c.patch)
	}
	f.Add(wrap("*** Update File: a\n@@ a\n b\n-c\n+d\n\n*** End of File"))
	target := fileWith(f, "a\nb\nc\n")
	f.Fuzz(func(t *testing.T, text string) {
		patch, err := ParsePatch(text)
		if err != nil {
			return
		}
		writes, deletes := patch.Paths()
		for line := range strings.Lines(text) {
			for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
				if path, is := strings.CutPrefix(strings.TrimSpace(line), header); is && !slices.Contains(slices.Concat(writes, deletes), strings.TrimFunc(path, isBlank)) {
					t.Errorf("%q is not among %q and %q", path, writes, deletes)
				}
			}
		}
		var change Change
		change.Patch(patch, func(string) string { return target })
		if change.Check() != nil && change.Diff() == "" {
			t.Error("a failing patch shows nothing")
		}
	})
}
