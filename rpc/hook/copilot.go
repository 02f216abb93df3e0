package hook

import "cmp"

func readCopilot(c *call, in *input, getenv func(string) string) {
	if in.has("tool_name") { // the hook is registered under Claude Code's name for the event
		in.event(preToolUse)
		c.Tool, c.Input, c.Session = in.required("tool_name"), in.encodedArguments("tool_input"), in.text("session_id")
	} else {
		c.Tool, c.Input, c.Session = in.required("toolName"), in.encodedArguments("toolArgs"), in.text("sessionId")
	}
	c.Cwd = in.text("cwd")
	c.project = cmp.Or(getenv("COPILOT_PROJECT_DIR"), c.Cwd)
}

func replyCopilot(_ *call, a answer) object {
	if a.decision == "" {
		return nil
	}
	return object{"permissionDecision": a.decision, "permissionDecisionReason": a.reason}
}
