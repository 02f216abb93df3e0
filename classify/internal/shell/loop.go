package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

const (
	// maxUnrolled is how many rounds of for loops one line may take one by one. Past it a loop's words are unknown.
	maxUnrolled = 1024
	maxRounds   = 16
)

// repeat interprets a round again and again, until one more would tell nothing new.
func (a *analysis) repeat(st state, round func(state) outcome) outcome {
	output := word.Word{}
	for rounds := 0; !a.halted; rounds++ {
		changes := len(a.ledger.changes)
		after := a.round(st, round)
		output = inTurn(inTurn(output, after.output), after.output)
		next := join(st, after.ok)
		if st.covers(next) && changes == len(a.ledger.changes) {
			break
		}
		if st = next; rounds == maxRounds {
			a.halt(effect.Failure, "a loop in it does not settle; split it into smaller commands")
		}
	}
	return outcome{st, st, output}
}

// round interprets one round of a loop, which a break or a continue may cut short.
func (a *analysis) round(st state, body func(state) outcome) outcome {
	outerJumps := a.jumps
	a.jumps = unreachable
	a.repeating++
	result := body(st)
	a.repeating--
	after := join(result.any(), a.jumps)
	a.jumps = join(outerJumps, a.jumps) // it may be bound for an outer loop
	return outcome{after, after, result.output}
}

func (a *analysis) while(loop *syntax.WhileClause, st state) outcome {
	return a.repeat(st, func(st state) outcome {
		condition := a.list(loop.Cond, st)
		if loop.Until {
			condition.ok, condition.failed = condition.failed, condition.ok
		}
		body := a.list(loop.Do, condition.ok)
		return outcome{body.any(), condition.failed, inTurn(condition.output, body.output)}
	})
}

func (a *analysis) forLoop(c *command, loop *syntax.ForClause, st state) outcome {
	if counting, ok := loop.Loop.(*syntax.CStyleLoop); ok {
		return a.repeat(a.arithmetic(c, counting.Init, st), func(st state) outcome {
			body := a.list(loop.Do, a.arithmetic(c, counting.Cond, st))
			return outcome{a.arithmetic(c, counting.Post, join(body.any(), a.jumps)), st, body.output}
		})
	}
	header, ok := loop.Loop.(*syntax.WordIter)
	if !ok || header.Name == nil || loop.Select {
		c.doubt(effect.Unknown, "this kind of loop is not understood")
		a.within(loop, st)
		return either(st)
	}
	items := arguments(st)
	if header.InPos.IsValid() {
		items = a.fields(c, header.Items, st)
	}
	if len(items) == 0 || a.unrolled+len(items) > maxUnrolled {
		items = []word.Word{manyOf(items)}
	}
	a.unrolled += len(items)
	result, left := silent(st), unreachable
	for _, item := range items {
		many := item.Many
		item.Many, item.AllOf = false, ""
		body := func(st state) outcome { return a.list(loop.Do, a.setFirst(c, st, header.Name.Value, item)) }
		var next outcome
		if many {
			next = a.repeat(result.ok, body)
		} else {
			next = a.round(result.ok, body)
		}
		next.output = inTurn(result.output, next.output)
		result, left = next, join(left, a.jumps)
	}
	st = join(result.ok, left)
	return outcome{st, st, result.output}
}

// manyOf is one word that stands for all of these.
func manyOf(words []word.Word) word.Word {
	all := anything
	if len(words) > 0 {
		all = words[0]
	}
	for _, each := range words {
		all = word.Either(all, each)
	}
	all.Many = true
	return all
}
