package decide

import (
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"permit-rpc/classify/effect"
	"permit-rpc/schema"
)

// maxPromptReasons is how many sentences a prompt gives before it counts the rest.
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
}

func newOpenQuestion(engine *Engine, r *review) *openQuestion {
	q := &openQuestion{
		engine: engine, session: r.params.Session, typing: r.Typing,
		changed: make(chan struct{}, 1), shown: make(chan struct{}, 1), offered: map[schema.Choice]bool{},
	}
	q.update(r)
	return q
}

func (q *openQuestion) Prompt() schema.Prompt    { return *q.prompt.Load() }
func (q *openQuestion) Changed() <-chan struct{} { return q.changed }
func (q *openQuestion) Typing() schema.Typing    { return q.typing }
func (q *openQuestion) Shown()                   { signal(q.shown) }
func (q *openQuestion) CycleMode()               { q.engine.SetMode(q.session, "") }

func (q *openQuestion) update(r *review) {
	prompt := r.prompt()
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

func (r *review) prompt() schema.Prompt {
	offers, _ := r.offers()
	prompt := schema.Prompt{
		Request: r.params, Summary: r.call.Summary, Risk: r.risk, Mode: r.mode, Judge: r.judgment,
		Reasons: r.reasons(maxPromptReasons), Offers: offers, Highlights: r.highlights(), Links: r.links(),
		Confirm: r.params.Risk == schema.Critical || r.anyDeciding(func(f *finding) bool { return r.riskOf(f) == schema.Critical }),
	}
	if r.call.Change != nil {
		prompt.Diff = r.call.Change.Diff()
	}
	return prompt
}

// highlights gives the parts that need a yes, merged and in order, as ranges of code points.
func (r *review) highlights() (spans []schema.Span) {
	summary := r.call.Summary
	var parts []*effect.Part
	for f := range r.deciding() {
		if 0 <= f.Part.Start && f.Part.Start < f.Part.End && f.Part.End <= len(summary) {
			parts = append(parts, f.Part)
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

func (r *review) links() (links []schema.Link) {
	seen := map[string]bool{}
	for _, f := range r.findings {
		if f.Link != "" && !seen[f.Link] {
			seen[f.Link] = true
			links = append(links, schema.Link{Path: f.Link, Target: f.Subject})
		}
	}
	return links
}
