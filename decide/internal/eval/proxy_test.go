package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"permit-rpc/decide/internal/eval"
	"permit-rpc/decide/internal/evaltest"
	"permit-rpc/schema"
)

func TestARestrictionOfAnMCPToolHoldsThroughAProxy(t *testing.T) {
	type arguments = map[string]any
	p := evaltest.NewProject(t)
	others := strings.Repeat(`{"action": "deny", "tool": "other"},`, 10) // enough for rules to be looked up
	for _, row := range []struct {
		action, rule string
		input        arguments
		want         eval.Decision
	}{
		{"deny", "mcp__db__*", arguments{"tool": "db_drop"}, eval.Deny},
		{"deny", "mcp__db", arguments{"tool": "db_drop"}, eval.Deny},
		{"deny", "mcp__db__drop", arguments{"server": "db", "tool": "db_drop"}, eval.Deny},
		{"deny", "mcp__my-db__drop_all", arguments{"tool": "my_db_drop-all"}, eval.Deny},
		{"deny", "mcp__db__drop", arguments{"server": "db", "tool": "drop", "args": "{}", "arguments": "{}"}, eval.Deny},
		{"deny", "mcp__db__drop", arguments{"tool": "db_query"}, eval.Ask},
		{"deny", "mcp__db", arguments{"tool": "dbx_drop"}, eval.Ask},
		{"allow", "mcp__db__*", arguments{"tool": "db_drop"}, eval.Ask},
	} {
		policy := p.Policy(fmt.Sprintf(`"rules": [%s {"action": %q, "tool": %q}]`, others, row.action, row.rule))
		params := schema.CheckParams{Tool: "mcp", Input: row.input}
		request := &eval.Request{Params: params, Call: p.Classifier(policy).Classify(params, nil), Mode: schema.Manual}
		if got := eval.Evaluate(policy, request, evaltest.Grants{}).Decision; got != row.want {
			t.Errorf("%s %s, %v: got %v, want %v", row.action, row.rule, row.input, got, row.want)
		}
	}
}
