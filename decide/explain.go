package decide

import (
	"slices"

	"permit-rpc/classify/effect"
	"permit-rpc/schema"
)

// Explain says how the pipeline sees a call. It never prompts, judges, logs or stores.
func (e *Engine) Explain(params schema.CheckParams) schema.ExplainResult {
	return e.Rehearse(params).ExplainResult
}

// Rehearsal is an explanation, with what it would take to save the prompt.
type Rehearsal struct {
	schema.ExplainResult
	// Summary is the call as the audit log would have it.
	Summary string
	// Rules are allow rules under which the call would run unasked. There are none for a danger.
	Rules []schema.Rule
}

// Rehearse is Explain for a replay.
func (e *Engine) Rehearse(params schema.CheckParams) (rehearsal Rehearsal) {
	err := recovering(func() {
		r := e.review(&request{params: params, attended: hostAsks})
		offers, complete := r.offers()
		rehearsal = Rehearsal{Summary: r.call.Summary, ExplainResult: schema.ExplainResult{
			Decision: r.answer.decision(), By: r.decisive().by, Risk: r.risk, Reason: r.reason(),
			Effects: r.explained(), Dangers: r.dangerKeys(), Offers: offers, Warnings: r.warnings(),
		}}
		if r.answer == deny {
			rehearsal.Reason = r.result().Reason
		} else if complete && len(rehearsal.Dangers) == 0 {
			rehearsal.Rules = r.allowingRules()
		}
	})
	if err != nil {
		return Rehearsal{ExplainResult: schema.ExplainResult{
			Decision: schema.Deny, By: schema.ByUnmatched, Risk: schema.High, Reason: internalError(err),
			Effects: []schema.ExplainedEffect{}, Dangers: []string{}, Offers: []schema.Offer{},
		}}
	}
	return rehearsal
}

// hostAsks is request.attended where the asking is not ours to do.
func hostAsks() bool { return true }

func (r *review) explained() []schema.ExplainedEffect {
	effects := make([]schema.ExplainedEffect, 0, len(r.call.Effects))
	for i := range r.call.Effects {
		f := &r.findings[i]
		effects = append(effects, schema.ExplainedEffect{
			Kind: f.Kind.String(), Subject: f.Subject, Decision: f.answer.decision(), By: f.by,
			Part: r.partText(f), Reason: r.sentence(f),
		})
	}
	return effects
}

// partText is the effect's command, whole unless repeating it for every effect would be too much.
func (r *review) partText(f *finding) string {
	const budget = 1 << 20
	if len(f.Part.Text)*len(r.findings) > budget {
		return f.part.short()
	}
	return f.Part.Text
}

func (r *review) dangerKeys() []string {
	keys := []string{}
	for _, f := range r.findings {
		if f.Kind == effect.Danger && !slices.Contains(keys, f.Subject) {
			keys = append(keys, f.Subject)
		}
	}
	return keys
}
