package decide

import (
	"context"
	"errors"
	"fmt"
	"time"

	"permit-rpc/decide/internal/advice"
	"permit-rpc/decide/internal/eval"
	"permit-rpc/schema"
	"permit-rpc/store"
)

// pollInterval is how often a waiting call looks for what other processes have changed. A look is a stat of each file.
const pollInterval = 200 * time.Millisecond

// waiter sees one call through the judge, the queue and the prompt, on that call's own goroutine.
type waiter struct {
	engine  *Engine
	ticket  *ticket
	request *request
	outcome *eval.Outcome // the latest
	poll    *time.Ticker
	polled  store.State
}

func (w *waiter) wait(ctx context.Context) schema.CheckResult {
	if w.outcome.NeedsJudge {
		w.outcome = w.engine.consultJudge(ctx, w.request, w.outcome)
		if result, done := w.engine.withoutAsking(w.outcome); done && ctx.Err() == nil {
			return result
		}
	}
	w.poll = time.NewTicker(pollInterval)
	defer w.poll.Stop()
	for ctx.Err() == nil {
		myTurn := w.engine.queue.take(w.ticket)
		// Files and other processes' grants change unannounced, so a prompt always gets a fresh look.
		if myTurn || w.stale() {
			if result, done := w.engine.withoutAsking(w.reevaluate()); done {
				return result
			}
		}
		if myTurn {
			return w.askPerson(ctx)
		}
		select {
		case <-w.ticket.wake:
		case <-w.poll.C:
			w.noticeChanges()
		case <-ctx.Done():
		}
	}
	return w.unanswered(context.Canceled)
}

// noticeChanges has the waiting calls decided again if another process has changed a grant, a mode or a config.
// A change must last from one look to the next, since a file that is being saved may be gone or empty for a moment.
func (w *waiter) noticeChanges() {
	now := w.engine.store.State(w.request.params.Session)
	if now.SameAs(w.polled) && !now.SameAs(w.request.evaluatedIn) {
		w.engine.queue.reconsider()
	}
	w.polled = now
}

func (w *waiter) stale() bool { return w.ticket.seen != w.engine.queue.changes.Load() }

func (w *waiter) reevaluate() *eval.Outcome {
	w.ticket.seen = w.engine.queue.changes.Load()
	w.outcome = w.engine.evaluate(w.request)
	return w.outcome
}

type reply struct {
	answer schema.Answer
	err    error
}

// askPerson shows the prompt and keeps it up to date until it closes.
func (w *waiter) askPerson(ctx context.Context) schema.CheckResult {
	prompter := w.engine.currentPrompter()
	if prompter == nil {
		return w.engine.unattended(w.outcome)
	}
	open, closePrompt := context.WithCancelCause(ctx)
	defer closePrompt(nil)
	q := newOpenQuestion(w.engine, w.outcome)
	replies := make(chan reply, 1)
	go func() {
		var r reply
		if err := recovering(func() { r.answer, r.err = prompter.Ask(open, q) }); err != nil {
			r.err = err
		}
		replies <- r
	}()

	var timeout <-chan time.Time
	for {
		select {
		case <-q.shown:
			if limit := w.outcome.Policy.Config.Prompt.TimeoutMs; limit != nil && timeout == nil {
				timeout = time.After(time.Duration(*limit) * time.Millisecond)
			}
		case <-timeout:
			closePrompt(ErrTimeout)
		case <-w.poll.C:
			w.noticeChanges()
		case <-w.ticket.wake:
			switch {
			case open.Err() != nil:
			case !w.stale():
				q.recount()
			case w.reevaluate().Decision == eval.Ask:
				q.update(w.outcome)
			default:
				closePrompt(ErrSettled)
			}
		case r := <-replies:
			switch {
			case ctx.Err() != nil:
				return w.unanswered(context.Canceled)
			case r.err == nil:
				return w.answered(r.answer, q)
			case open.Err() != nil:
				return w.unanswered(context.Cause(open))
			}
			return w.unanswered(r.err)
		}
	}
}

func (w *waiter) unanswered(why error) schema.CheckResult {
	switch o := w.outcome; {
	case errors.Is(why, ErrSettled) && o.Decision != eval.Ask:
		return w.engine.decided(o)
	case errors.Is(why, ErrNobodyToAsk):
		return w.engine.unattended(o)
	case errors.Is(why, ErrTimeout):
		return w.engine.unapproved(o, schema.ByTimeout,
			w.engine.reader.Choose("Nobody answered in time; the person has not refused.", "The prompt timed out."))
	case errors.Is(why, context.Canceled):
		return denial(o, schema.ByCancelled, "The check was cancelled before anybody answered.")
	default:
		return denial(o, schema.ByCancelled,
			"The prompt closed without an answer"+advice.Because(advice.OneLine(why.Error(), advice.MaxExplanation)))
	}
}

func (w *waiter) answered(answer schema.Answer, q *openQuestion) (result schema.CheckResult) {
	refused := func(forModel, forPerson string) schema.CheckResult {
		return denial(w.outcome, schema.ByUser, w.engine.reader.Choose(forModel, forPerson))
	}
	switch {
	case answer.Interrupted:
		result = refused("The person interrupted the call. Stop, and wait for them.", "You interrupted it.")
		result.Interrupted = true
	case answer.Decision == schema.Deny && answer.Note != "":
		result = refused("The person denied the call, and left a note. Follow it instead.", "You denied it.")
	case answer.Decision == schema.Deny:
		result = refused("The person denied the call. Do not try it another way; ask them how to go on.", "You denied it.")
	case answer.Decision == schema.Allow:
		result = w.approved(answer, q)
	default:
		result = w.badAnswer(fmt.Errorf("its decision %s is not allow or deny", advice.Quote(string(answer.Decision))))
	}
	if answer.Note != "" {
		result.Note, result.NoteAs = answer.Note, w.outcome.Policy.Config.Notes
	}
	return result
}

func (w *waiter) approved(answer schema.Answer, q *openQuestion) schema.CheckResult {
	grants, err := chosenGrants(answer, q.offered)
	if err != nil {
		return w.badAnswer(err)
	}
	if w.reevaluate().Decision == eval.Deny { // a rule may have come while the prompt was open
		return w.engine.decided(w.outcome)
	}
	if w.outcome.Decision == eval.Ask && w.outcome.Confinement.IsWiderThan(q.profile) {
		return denial(w.outcome, schema.BySandbox, "It can no longer be confined as the prompt said. Send it again.")
	}
	if w.outcome.ReachesBeyond(q.first) {
		return denial(w.outcome, schema.ByCancelled, "What it reaches changed while the prompt was open. Send it again.")
	}
	result := approval(w.outcome, schema.ByUser, w.engine.reader.Choose("The person allowed it.", "You allowed it."))
	w.engine.rememberFor(&result, w.request.params.Session, grants)
	return result
}

func (w *waiter) badAnswer(err error) schema.CheckResult {
	return denial(w.outcome, schema.ByCancelled, "The prompt's answer was not valid"+advice.Because(err.Error()))
}
