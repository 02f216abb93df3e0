package decide

import (
	"context"
	"errors"
	"fmt"
	"time"

	"permit-rpc/schema"
)

// waiter sees one call through the judge, the queue and the prompt, on that call's own goroutine.
type waiter struct {
	engine *Engine
	ticket *ticket
	review *review // the latest
}

func (w *waiter) wait(ctx context.Context) schema.CheckResult {
	if w.review.awaitsJudge() {
		w.review = w.engine.hearJudge(ctx, w.review)
		if result, done := w.review.withoutAsking(); done && ctx.Err() == nil {
			return result
		}
	}
	for ctx.Err() == nil {
		myTurn := w.engine.queue.take(w.ticket)
		// Files and other processes' grants change unannounced, so a prompt always gets a fresh look.
		if myTurn || w.stale() {
			if result, done := w.reviewAgain().withoutAsking(); done {
				return result
			}
		}
		if myTurn {
			return w.askPerson(ctx)
		}
		select {
		case <-w.ticket.wake:
		case <-ctx.Done():
		}
	}
	return w.unanswered(context.Canceled)
}

func (w *waiter) stale() bool { return w.ticket.seen != w.engine.queue.changes.Load() }

func (w *waiter) reviewAgain() *review {
	w.ticket.seen = w.engine.queue.changes.Load()
	w.review = w.engine.review(w.review.request)
	return w.review
}

type reply struct {
	answer schema.Answer
	err    error
}

// askPerson shows the prompt and keeps it up to date until it closes.
func (w *waiter) askPerson(ctx context.Context) schema.CheckResult {
	prompter := w.engine.currentPrompter()
	if prompter == nil {
		return w.review.nobodyToAsk()
	}
	open, closePrompt := context.WithCancelCause(ctx)
	defer closePrompt(nil)
	q := newOpenQuestion(w.engine, w.review)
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
			if limit := w.review.Prompt.TimeoutMs; limit != nil && timeout == nil {
				timeout = time.After(time.Duration(*limit) * time.Millisecond)
			}
		case <-timeout:
			closePrompt(ErrTimeout)
		case <-w.ticket.wake:
			switch {
			case open.Err() != nil:
			case !w.stale():
				q.recount()
			case w.reviewAgain().answer == ask:
				q.update(w.review)
			default:
				closePrompt(ErrSettled)
			}
		case r := <-replies:
			switch {
			case ctx.Err() != nil:
				return w.unanswered(context.Canceled)
			case r.err == nil:
				return w.answered(r.answer, q.offered)
			case open.Err() != nil:
				return w.unanswered(context.Cause(open))
			}
			return w.unanswered(r.err)
		}
	}
}

func (w *waiter) unanswered(why error) schema.CheckResult {
	switch r := w.review; {
	case errors.Is(why, ErrSettled) && r.answer != ask:
		return r.result()
	case errors.Is(why, ErrNobodyToAsk):
		return r.nobodyToAsk()
	case errors.Is(why, ErrTimeout):
		return r.refusal(schema.ByTimeout, join("Nobody answered in time; the person has not refused.", r.reason(), r.remedy(false)))
	case errors.Is(why, context.Canceled):
		return r.refusal(schema.ByCancelled, "The check was cancelled before anybody answered.")
	default:
		return r.refusal(schema.ByCancelled, "The prompt closed without an answer"+because(oneLine(why.Error(), 2*maxQuoted)))
	}
}

func (w *waiter) answered(answer schema.Answer, offered map[schema.Choice]bool) (result schema.CheckResult) {
	switch {
	case answer.Interrupted:
		result = w.review.refusal(schema.ByUser, "The person interrupted the call. Stop, and wait for them.")
		result.Interrupted = true
	case answer.Decision == schema.Deny && answer.Note != "":
		result = w.review.refusal(schema.ByUser, "The person denied the call, and left a note. Follow it instead.")
	case answer.Decision == schema.Deny:
		result = w.review.refusal(schema.ByUser, "The person denied the call. Do not try it another way; ask them how to go on.")
	case answer.Decision == schema.Allow:
		result = w.approved(answer, offered)
	default:
		result = w.badAnswer(fmt.Errorf("its decision %s is not allow or deny", quote(string(answer.Decision))))
	}
	if answer.Note != "" {
		result.Note, result.NoteAs = answer.Note, w.review.Notes
	}
	return result
}

func (w *waiter) approved(answer schema.Answer, offered map[schema.Choice]bool) schema.CheckResult {
	grants, err := chosenGrants(answer, offered)
	if err != nil {
		return w.badAnswer(err)
	}
	if w.reviewAgain().answer == deny { // a rule may have come while the prompt was open
		return w.review.result()
	}
	result := w.review.approval(schema.ByUser, "The person allowed it.")
	w.engine.rememberFor(&result, w.review.params.Session, grants)
	return result
}

func (w *waiter) badAnswer(err error) schema.CheckResult {
	return w.review.refusal(schema.ByCancelled, "The prompt's answer was not valid"+because(err.Error()))
}
