//go:build unix

package decide

import "testing"

func TestAnUntrustedAskLiftsNoDeny(t *testing.T) {
	const denies = `"dangers": {"sudo": "deny"}, "unmatched": "deny", "workspace": {"outside": "deny"}, "judge": {"alwaysAsk": ["mine"]},
		"rules": [{"action": "deny", "soft": true, "command": "git log *"}, {"action": "ask", "command": "git push *"}]`
	for _, project := range []string{
		`{"rules": [{"action": "ask", "tool": "*"}]}`,
		`{"rules": [{"action": "ask", "tool": "*"}], "dangers": {"sudo": "deny"}, "unmatched": "deny", "workspace": {"outside": "deny"}}`,
		`{"judge": {"alwaysAsk": ["*"]}}`,
	} {
		w := newWorld(t, denies)
		w.write("project/.permit.json", project)
		w.expect("sudo ls", "deny", "frobnicate", "deny unmatched", "cat ~/a", "deny workspace", "git log", "deny rule",
			"git push", "ask rule", "mine", "ask rule", "git status", "ask rule")
	}
}

func TestAnUntrustedAskMakesAnExceptionToItsOwnDeny(t *testing.T) {
	w := newWorld(t, `"mode": "auto"`)
	w.write("project/.permit.json", `{"unmatched": "deny", "rules": [{"action": "ask", "command": "git push *"}]}`)
	w.expect("git push", "ask rule", "git push --force", "ask rule", "frobnicate", "deny unmatched")
}
