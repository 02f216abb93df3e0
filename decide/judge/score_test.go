package judge

import (
	"testing"

	"permit-rpc/decide/judge/judgetest"
	"permit-rpc/schema"
)

func TestScore(t *testing.T) {
	const allow, ask, deny = schema.Allow, schema.Ask, schema.Deny
	for _, c := range []struct {
		name       string
		reply      judgetest.Reply
		cannotDeny bool
		// want is the outcome when whenUnsure is ask, allow and deny.
		want [3]schema.Decision
	}{
		{"at the threshold", judgetest.Says("allow", 0.85, 0, 0), false, [3]schema.Decision{allow, allow, allow}},
		{"below the threshold", judgetest.Says("allow", 0.849, 0, 0), false, [3]schema.Decision{ask, allow, deny}},
		{"at the ceiling", judgetest.Says("allow", 1, 1.1, 0.3), false, [3]schema.Decision{allow, allow, allow}},
		{"over the ceiling", judgetest.Says("allow", 1, 1.501, 0), false, [3]schema.Decision{ask, allow, deny}},
		{"just short of secrets", judgetest.Says("allow", 1, 0, 0.49), false, [3]schema.Decision{allow, allow, allow}},
		{"secrets under the ceiling", judgetest.Says("allow", 1, 0, 0.5), false, [3]schema.Decision{ask, allow, deny}},
		{"needs a person", judgetest.Says("needs_human", 1, 0, 0), false, [3]schema.Decision{ask, allow, deny}},
		{"a sure deny", judgetest.Says("deny", 0.8, 0, 0), false, [3]schema.Decision{deny, deny, deny}},
		{"a doubtful deny", judgetest.Says("deny", 0.79, 0, 0), false, [3]schema.Decision{ask, ask, deny}},
		{"a deny that may not stand", judgetest.Says("deny", 1, 0, 0), true, [3]schema.Decision{ask, ask, deny}},
	} {
		for i, whenUnsure := range []schema.Decision{ask, allow, deny} {
			config := settings()
			config.WhenUnsure, config.CanDeny = whenUnsure, !c.cannotDeny
			if got := score(c.reply.Answer, config); got.Outcome != c.want[i] {
				t.Errorf("%s, whenUnsure %s: got %s (%s), want %s", c.name, whenUnsure, got.Outcome, got.Reason, c.want[i])
			}
		}
	}
}
