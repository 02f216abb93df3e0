package record

import (
	"path/filepath"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/level"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// filesBelow gives the walk over the files alone, so that no rule meets a folder that is only passed through.
func (c *Command) filesBelow(folder string, filter place.Filter) func(visit func(string, bool) bool) bool {
	walk := c.Recorder.View.Below(folder, filter)
	return func(visit func(string, bool) bool) bool {
		return walk(func(path string, isFolder bool) bool { return isFolder || visit(path, false) })
	}
}

// writeWalked records the writes that the folder does not stand for: to protected files, to secrets, and through symlinks.
func (c *Command) writeWalked(folder string, use Use) {
	view := c.Recorder.View
	if c.holdsNewLink(folder) {
		c.Add(&effect.Effect{
			Kind: effect.Write, Class: effect.Edit, Subject: filepath.Join(folder, "**"), Unresolved: true,
			Why: linkedInto,
		})
		c.Facts.Restrict(level.BoundToLine)
	}
	if !view.IsFolder(folder) {
		return
	}
	complete := view.Walk(folder, use.Filter, func(path string, isFolder bool) bool {
		if !isFolder && (view.IsLink(path) || view.Guard(path) != "" || view.IsSecret(path, false)) {
			c.Touch(word.Literal(path), Use{Kind: effect.Write, AlsoRead: use.AlsoRead})
		}
		return !c.Recorder.Halted()
	})
	if !complete {
		c.Unchecked(effect.Unknown, "it writes in a folder that is too large to check for protected files")
	}
}
