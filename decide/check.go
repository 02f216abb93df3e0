package decide

import (
	"context"
	"sync"
	"time"

	"permit-rpc/schema"
)

// Check answers at once, or returns wait when the judge or the person is needed. The call then has
// its place in the queue, so wait must be run, once; ending its ctx cancels the call. Neither
// panics, and the decision is logged before it is returned.
func (e *Engine) Check(params schema.CheckParams) (result schema.CheckResult, wait func(context.Context) schema.CheckResult) {
	request := &request{params: params, arrived: time.Now(), attended: sync.OnceValue(e.reachable)}
	var r *review
	var t *ticket
	result = orRefuse(func() schema.CheckResult {
		seen := e.queue.changes.Load()
		r = e.review(request)
		if result, done := r.withoutAsking(); done {
			return result
		}
		if t = e.queue.join(!r.awaitsJudge(), seen); t == nil {
			return r.refusal(schema.ByLimit, "Too many calls are waiting for the person. Try again once those are answered.")
		}
		return schema.CheckResult{}
	})
	if t == nil {
		return e.record(request, r, result), nil
	}
	return result, func(ctx context.Context) schema.CheckResult {
		// The next prompt must see this answer's grants, and be logged after it.
		defer e.queue.leave(t)
		w := &waiter{engine: e, ticket: t, review: r}
		result := orRefuse(func() schema.CheckResult { return w.wait(ctx) })
		return e.record(request, w.review, result)
	}
}

// withoutAsking is the end of the pipeline. It answers unless the judge or the person is needed.
func (r *review) withoutAsking() (result schema.CheckResult, done bool) {
	switch {
	case r.answer != ask:
		return r.result(), true
	case r.awaitsJudge():
		return result, false
	case !r.attended():
		return r.nobodyToAsk(), true
	}
	return r.editCheck()
}

func (e *Engine) reachable() bool {
	prompter := e.currentPrompter()
	return prompter != nil && prompter.Reachable()
}

func (r *review) nobodyToAsk() schema.CheckResult {
	if !r.insists() && r.noUI(r.tool) == schema.Allow {
		return r.approval(schema.ByNoUI, "Nobody could be asked, and the noUI setting allows it.")
	}
	return r.refusal(schema.ByNoUI, join("This needs approval, and nobody could be asked.", r.reason(), r.remedy(true)))
}

// editCheck denies an edit that cannot apply, so that nobody approves a failure.
func (r *review) editCheck() (result schema.CheckResult, done bool) {
	if r.call.Change != nil {
		if err := r.call.Change.Check(); err != nil {
			return r.refusal(schema.ByEditCheck, "The edit cannot apply"+because(err.Error())), true
		}
	}
	return result, false
}

// result is the pipeline's own answer to a call that it allows or denies.
func (r *review) result() schema.CheckResult {
	if r.answer == allow {
		return r.approval(r.decisive().by, r.reason())
	}
	return r.refusal(r.decisive().by, join(r.reason(), r.remedy(false)))
}

func (r *review) approval(by schema.By, reason string) schema.CheckResult {
	return schema.CheckResult{Allowed: true, Decision: schema.Allow, By: by, Risk: r.risk, Reason: reason}
}

func (r *review) refusal(by schema.By, reason string) schema.CheckResult {
	return schema.CheckResult{Decision: schema.Deny, By: by, Risk: r.risk, Reason: reason}
}
