package shell

import (
	"path"
	"path/filepath"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// pathspec records an operand of git, which is a revision, a path, a pattern, or REV:path.
func (c *command) pathspec(w word.Word, showsContent bool) {
	if w.Shape > word.Token {
		if w.Listing == nil { // git keeps to its repository, and a listing to the workspace
			c.touch(w, pathUse{kind: effect.Read, namesOnly: !showsContent})
		} else if showsContent {
			c.touch(w, pathUse{kind: effect.Read})
		}
		return
	}
	for _, text := range union([]string{w.Sample()}, []string{w.Filled("")}) {
		if _, excluded := cutAnyPrefix(text, ":!", ":^", ":(exclude"); excluded {
			continue
		}
		inRevision := strings.Contains(text, ":")
		if inRevision {
			text = strings.TrimLeft(text[strings.LastIndexAny(text, ":)")+1:], "/")
			if strings.ContainsAny(w.Sample(), "()") && !strings.HasPrefix(w.Text, ":(") {
				text = w.Sample()[strings.LastIndexByte(w.Sample(), ':')+1:]
			}
			if !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../") && !strings.HasPrefix(w.Text, ":(") {
				text = filepath.Join(c.repository(), text)
			}
		}
		if text != "" && (inRevision || c.looksLikePath(text) || place.IsSecretName(path.Base(strings.TrimRight(text, "*")))) {
			saved := c.ledger.changes
			c.ledger.changes = nil // git does not follow links
			c.touch(word.Literal(text), pathUse{kind: effect.Read, namesOnly: !showsContent})
			c.ledger.changes = saved
			if trimmed := strings.TrimRight(text, "*"); trimmed != text && showsContent && place.IsSecretName(path.Base(trimmed)) {
				c.touch(word.Literal(trimmed), pathUse{kind: effect.Read})
			}
		}
	}
}

// repository is the top folder of the git repository that the command runs in, or else its own folder.
func (c *command) repository() string {
	for dir := c.dir; dir != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if c.view.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return c.dir
}

// inBareRepository reports whether git would take a folder of the workspace for a repository of its own.
func (c *command) inBareRepository() bool {
	for dir := c.dir; dir != c.view.Root && c.view.Inside(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		head := filepath.Join(dir, "HEAD")
		if (c.view.Exists(head) || c.ledger.mayHaveMade(head)) && c.view.Guard(head) == "" {
			return true
		}
	}
	return false
}

// isTrackedName reports whether git checkout would take the word for a path, and not for a branch.
func (v *invoked) isTrackedName(w word.Word) bool {
	if strings.ContainsAny(w.Text, "*?[") { // no branch is named so
		return true
	}
	if !w.IsKnown() || v.dir == "" || !v.view.Exists(v.view.Resolve(v.dir, w.Text)) {
		return false
	}
	records := filepath.Join(v.repository(), ".git")
	packed, _ := place.ReadSmall(filepath.Join(records, "packed-refs"))
	loose := filepath.Join(records, "refs/heads", w.Text)
	return (!v.view.Exists(loose) || v.view.IsFolder(loose)) && !strings.Contains(string(packed), " refs/heads/"+w.Text+"\n")
}
