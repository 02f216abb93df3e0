package decide

import (
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"permit-rpc/classify/effect"
	"permit-rpc/decide/internal/advice"
	"permit-rpc/decide/internal/eval"
	"permit-rpc/schema"
)

// maxPromptReasons is how many commands a prompt explains before it counts the rest.
const maxPromptReasons = 20

// openQuestion is the Question that a Prompter is handed.
type openQuestion struct {
	engine         *Engine
	session        string
	typing         schema.Typing
	prompt         atomic.Pointer[schema.Prompt]
	changed, shown chan struct{}
	// offered holds every level that any state of the prompt had, since a host sees only the first.
	offered map[schema.Choice]bool
	// first is the outcome that the prompt opened with.
	first *eval.Outcome
	// profile is how the first state said that the command would run.
	profile schema.Profile
}

func newOpenQuestion(engine *Engine, o *eval.Outcome) *openQuestion {
	q := &openQuestion{
		engine: engine, session: o.Request.Params.Session, typing: o.Policy.Config.Typing, first: o,
		changed: make(chan struct{}, 1), shown: make(chan struct{}, 1), offered: map[schema.Choice]bool{},
	}
	q.update(o)
	q.profile = q.Prompt().Sandbox
	return q
}

func (q *openQuestion) Prompt() schema.Prompt    { return *q.prompt.Load() }
func (q *openQuestion) Changed() <-chan struct{} { return q.changed }
func (q *openQuestion) Typing() schema.Typing    { return q.typing }
func (q *openQuestion) Shown()                   { signal(q.shown) }
func (q *openQuestion) CycleMode()               { q.engine.SetMode(q.session, "") }

func (q *openQuestion) update(o *eval.Outcome) {
	prompt := newPrompt(o)
	for _, offer := range prompt.Offers {
		for _, level := range offer.Levels {
			q.offered[schema.Choice{Tool: offer.Tool, Level: level}] = true
		}
	}
	prompt.Waiting = q.engine.queue.behind()
	if q.prompt.Swap(&prompt) != nil {
		signal(q.changed)
	}
}

func (q *openQuestion) recount() {
	if prompt, waiting := q.Prompt(), q.engine.queue.behind(); waiting != prompt.Waiting {
		prompt.Waiting = waiting
		q.prompt.Store(&prompt)
		signal(q.changed)
	}
}

func newPrompt(o *eval.Outcome) schema.Prompt {
	request := o.Request
	offers, _ := advice.Offers(o)
	prompt := schema.Prompt{
		Request: request.Params, Summary: request.Call.Summary, Mode: request.Mode, Judge: request.Judgment,
		Risk: o.Risk, Confirm: o.NeedsConfirmation(), Offers: offers,
		Reasons:    advice.Reasons(o, advice.Person, maxPromptReasons),
		Highlights: highlights(o), Links: links(request.Call.Effects),
	}
	if o.Confinement != nil {
		prompt.Sandbox, prompt.Reasons = o.Confinement.Profile, append(prompt.Reasons, advice.HowItRuns(o))
	}
	if request.Call.Change != nil {
		prompt.Diff = request.Call.Change.Diff()
	}
	return prompt
}

// highlights gives the parts that need a yes, merged and in order, as ranges of code points.
func highlights(o *eval.Outcome) (spans []schema.Span) {
	summary := o.Request.Call.Summary
	var parts []*effect.Part
	for r := range o.Deciding() {
		// A guessed command is not in the summary as it stands.
		if p := r.Effect.Part; !r.Effect.Guessed && 0 <= p.Start && p.Start < p.End && p.End <= len(summary) {
			parts = append(parts, p)
		}
	}
	slices.SortFunc(parts, func(a, b *effect.Part) int { return a.Start - b.Start })
	bytes, points := 0, 0
	pointAt := func(offset int) int {
		points += utf8.RuneCountInString(summary[bytes:offset])
		bytes = offset
		return points
	}
	for _, p := range parts {
		if len(spans) == 0 || p.Start > bytes {
			spans = append(spans, schema.Span{Start: pointAt(p.Start)})
		}
		spans[len(spans)-1].End = pointAt(max(p.End, bytes))
	}
	return spans
}

func links(effects []*effect.Effect) (links []schema.Link) {
	seen := map[string]bool{}
	for _, e := range effects {
		if e.Link != "" && !seen[e.Link] {
			seen[e.Link] = true
			links = append(links, schema.Link{Path: e.Link, Target: e.Subject})
		}
	}
	return links
}
