package eval

import (
	"slices"

	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

// byJudge asks until the judge has been consulted, and then gives the judge's decision.
func (ev *evaluation) byJudge(*Result) (Verdict, bool) {
	if !ev.judged {
		return Verdict{}, false
	}
	judgment := ev.request.Judgment
	if judgment == nil && !ev.config.Judge.NoUI && !ev.request.Attended() {
		return Verdict{}, false
	}
	v := Verdict{Decision: Ask, By: schema.ByJudge, Cause: Judged, Grantable: true}
	// If the judge leaves it open, noUI must not allow what the config or the judge would otherwise deny.
	leansToDeny := ev.config.Unmatched == schema.Deny
	if judgment != nil && !judgment.DryRun {
		v.Decision = decisionOf(judgment.Outcome)
		leansToDeny = leansToDeny || judgment.Verdict == string(schema.Deny)
	}
	v.NeedsHuman = v.Decision == Ask && leansToDeny
	return v, true
}

// limitJudge takes the whole call from the judge if any of it is not a model's to approve.
func (ev *evaluation) limitJudge(results []Result) {
	if !ev.judged || ev.judgeMayApprove(results) {
		return
	}
	for i := range results {
		if v := &results[i].Verdict; v.By == schema.ByJudge && v.Decision != Deny {
			grantable := v.Grantable // not beside an effect that the managed file restricts
			*v = ev.askOrDeny()
			v.Grantable = grantable
		}
	}
}

func (ev *evaluation) judgeMayApprove(results []Result) bool {
	for _, r := range results {
		reachedJudge := r.Verdict.By == schema.ByJudge
		tooRisky := reachedJudge && (r.Outside || r.Effect.Unresolved || searchesSecret(r.Effect))
		stoppedEarlier := !reachedJudge && r.Verdict.Decision != Allow
		if tooRisky || stoppedEarlier || ev.matchesAlwaysAsk(r.Part) {
			return false
		}
	}
	return true
}

// matchesAlwaysAsk tests the patterns on each spelling of a command, or on another tool's name and subject.
func (ev *evaluation) matchesAlwaysAsk(p *Part) bool {
	if len(ev.policy.alwaysAsk) == 0 {
		return false
	}
	if p.alwaysAsk == nil {
		p.alwaysAsk = new(anyMatches(ev.policy.alwaysAsk, ev.textsOf(p)))
	}
	return *p.alwaysAsk
}

// isAlwaysAskCommand leaves the tool's name out of the test, since a grant for the tool answers for that.
func (ev *evaluation) isAlwaysAskCommand(r *Result) bool {
	return r.InShell && ev.matchesAlwaysAsk(r.Part) && anyMatches(ev.policy.alwaysAsk, rules.Spellings(r.Part.Source))
}

func (ev *evaluation) textsOf(p *Part) []string {
	tool := ev.request.Tool()
	return append(rules.Spellings(p.Source), tool.Given, tool.Common, p.Source.Text, p.Source.Target, ev.request.Call.Summary)
}

func anyMatches(wildcards, texts []string) bool {
	return slices.ContainsFunc(wildcards, func(wildcard string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return rules.MatchCommand(wildcard, text) })
	})
}
