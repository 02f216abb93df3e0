package eval

import (
	"slices"

	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

// keepDeny gives the deny that an untrusted file's ask has got in front of, or else the verdict as it is.
// An ask rule makes an exception to the denies of later steps, and such a file may make none.
func (ev *evaluation) keepDeny(r *Result, v Verdict) Verdict {
	isUntrusted := func(hit rules.Hit) bool { return ev.policy.Layout.IsUntrusted(hit.Rule.Source) }
	if v.Decision != Ask || (v.Cause != AlwaysAsk && !slices.ContainsFunc(r.hits, isUntrusted)) {
		return v
	}
	trusted := *r
	trusted.hits = slices.DeleteFunc(slices.Clone(r.hits), isUntrusted)
	for _, step := range steps {
		without, answered := step(ev, &trusted)
		switch {
		case !answered, without.Cause == AlwaysAsk && !anyMatches(ev.policy.trustedAlwaysAsk, ev.textsOf(r.Part)):
		case without.Decision == Deny && ev.isChosenDeny(r, without):
			without.Grantable = false // the call would still ask
			return without
		default:
			return v
		}
	}
	return v
}

// isChosenDeny leaves out a mode's deny, which a stricter mode would also turn into an ask, and the untrusted file's own.
func (ev *evaluation) isChosenDeny(r *Result, v Verdict) bool {
	isTrusted := func(key string) bool {
		return !slices.ContainsFunc(ev.policy.Layout.Sources(key), ev.policy.Layout.IsUntrusted)
	}
	switch v.Cause {
	case MatchesRule:
		return true
	case Dangerous: // whoever set it, since a file's deny replaces the same one below it
		return ev.policy.dangerSetting(r.Effect.Subject) == schema.Deny
	case OutsideWorkspace:
		return isTrusted("workspace.outside")
	case Unmatched, Unchecked:
		return ev.config.Unmatched == schema.Deny && isTrusted("unmatched")
	default:
		return false
	}
}
