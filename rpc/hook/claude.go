package hook

import (
	"cmp"
	"path/filepath"

	"permit-rpc/classify"
	"permit-rpc/schema"
)

const (
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
)

// readClaudeStyle reads the fields that Codex took over from Claude Code.
func readClaudeStyle(c *call, in *input) {
	c.prompting = in.event(preToolUse, permissionRequest) == permissionRequest
	c.Tool, c.Input = in.required("tool_name"), in.arguments("tool_input")
	c.Session, c.CallID, c.Cwd = in.text("session_id"), in.text("tool_use_id"), in.text("cwd")
	c.hostMode = in.text("permission_mode")
}

func readClaude(c *call, in *input, getenv func(string) string) {
	readClaudeStyle(c, in)
	// Its cwd follows each cd, so it must not choose the project.
	c.project = cmp.Or(getenv("CLAUDE_PROJECT_DIR"), c.Cwd)
	c.hostsToGrant = member[bool](c.Input, "dangerouslyDisableSandbox")
	if c.hostMode == "dontAsk" {
		c.cannotAsk = "Claude Code is set not to ask"
	}
	if c.Tool == "Write" || c.Tool == "Edit" || c.Tool == "Read" {
		home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
		c.untouched = isPlanFile(c.Input, filepath.Join(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "plans"))
	}
}

// isPlanFile spots the host keeping its plan. The file lies outside the workspace, and to deny
// writing it would break the host's plan mode.
func isPlanFile(arguments any, plans string) bool {
	path := member[string](arguments, "file_path")
	if filepath.Ext(path) != ".md" || !filepath.IsAbs(path) || !filepath.IsAbs(plans) {
		return false
	}
	// Only the folder above is resolved, so a plans folder that is a link to elsewhere does not count.
	plans = filepath.Join(classify.Resolve("", filepath.Dir(plans)), filepath.Base(plans))
	return filepath.Dir(classify.Resolve("", path)) == plans
}

func replyClaude(c *call, a answer) object {
	switch {
	case a.decision == "":
		return nil
	case c.prompting:
		decision := object{"behavior": a.decision}
		if a.decision == schema.Deny {
			decision["message"] = a.reason
		}
		return object{"hookSpecificOutput": object{"hookEventName": permissionRequest, "decision": decision}}
	}
	return object{"hookSpecificOutput": object{
		"hookEventName": preToolUse, "permissionDecision": a.decision, "permissionDecisionReason": a.reason,
	}}
}
