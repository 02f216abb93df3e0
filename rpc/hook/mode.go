package hook

import (
	"permit-rpc/schema"
	"permit-rpc/store"
)

// modeFor maps the host's mode to ours. "" leaves the session's own in force.
//
// The host can always tighten. It loosens only where the user has chosen nothing that the looser mode
// would skip, and never to yolo: Codex reports bypassPermissions for every run that does not prompt,
// and dangers must still be stopped there. Not to follow costs no prompt, since an ordinary ask abstains.
func modeFor(c *call, files *store.Store) schema.Mode {
	if c.hostNotes { // in plan, the host could not write its plan
		return schema.Manual
	}
	var looser schema.Mode
	switch own := c.ownMode(); {
	case own == schema.Plan:
		return schema.Plan
	case own == schema.AcceptEdits:
		looser = schema.AcceptEdits
	case c.hostMode == "auto":
		looser = schema.Auto
	default:
		return ""
	}
	config := files.Config()
	if files.ModeChosen(c.Session) || config.Unmatched == schema.Deny || config.Judge.Enabled {
		return ""
	}
	return looser
}

// ownMode gives the strictest of our modes that allows all that the host's would run unasked, or "" if none is known to.
// A host's auto is not among them: there a model approves calls of any kind.
func (c *call) ownMode() schema.Mode {
	if c.host == "codex" && c.hostMode == "default" { // which it also reports when it runs anything in its sandbox unasked
		return ""
	}
	switch c.hostMode {
	case "plan":
		return schema.Plan
	case "default", "dontAsk":
		return schema.Manual
	case "acceptEdits", "auto_edit", "auto-edit":
		return schema.AcceptEdits
	}
	return ""
}
