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

// orRefuse denies a call whose handling panics so badly that not even the person can be asked.
func orRefuse(handle func() schema.CheckResult) (result schema.CheckResult) {
	if err := recovering(func() { result = handle() }); err != nil {
		return schema.CheckResult{Decision: schema.Deny, By: schema.ByUnmatched, Risk: schema.High, Reason: internalError(err)}
	}
	return result
}

func internalError(err error) string { return "permit-rpc could not decide" + because(err.Error()) }

// record remembers the judge's approval if so configured, logs the decision and tells the listener.
// r is nil if the call's review never ended.
func (e *Engine) record(request *request, r *review, result schema.CheckResult) schema.CheckResult {
	params := request.params
	entry := schema.AuditEntry{
		Time: time.Now(), Session: params.Session, CallID: params.CallID, Tool: params.Tool, Mode: schema.Manual,
		Decision: result.Decision, By: result.By, Risk: result.Risk, Reason: result.Reason, Note: result.Note, Judge: request.judgment,
	}
	entry.DurationMs = float64(entry.Time.Sub(request.arrived).Microseconds()) / 1000
	err := recovering(func() {
		if r != nil {
			entry.Summary, entry.Cwd, entry.Mode = r.call.Summary, r.call.Cwd, r.mode
			if hit := r.decisive().hit; hit != nil {
				entry.Rule = hit.Source
			}
			if result.Allowed && result.By == schema.ByJudge {
				e.rememberFor(&result, params.Session, r.approvalsToRemember())
			}
			result.Warnings = append(r.warnings(), result.Warnings...)
		}
		entry.Project = e.store.Root()
		if err := e.store.Audit(&entry); err != nil {
			result.Warnings = append(result.Warnings, "the decision was not logged: "+err.Error())
		}
		if listener := e.onDecided.Load(); listener != nil && *listener != nil {
			(*listener)(entry)
		}
	})
	if err != nil {
		result.Warnings = append(result.Warnings, "while recording the decision: "+err.Error())
	}
	return result
}

// rememberFor stores grants, and notes in the result what came of it.
func (e *Engine) rememberFor(result *schema.CheckResult, session string, grants []schema.Grant) {
	if len(grants) == 0 {
		return
	}
	warnings, err := e.remember(session, grants)
	if err != nil {
		result.Warnings = append(result.Warnings, "nothing was remembered: "+err.Error())
		return
	}
	result.Remembered, result.Warnings = grants, append(result.Warnings, warnings...)
}
