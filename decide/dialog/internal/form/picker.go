package form

import (
	"fmt"
	"slices"

	"permit-rpc/decide/dialog/internal/keys"
	"permit-rpc/decide/dialog/internal/text"
	"permit-rpc/schema"
)

var scopes = [...]schema.Scope{schema.ScopeSession, schema.ScopeProject, schema.ScopeGlobal}

type pickerState int

const (
	stillPicking pickerState = iota
	picked
	left
)

// picker chooses a level for each offer in turn, and one scope for all of them.
type picker struct {
	offers  []schema.Offer
	levels  []int
	current int
	scope   int
}

func newPicker(offers []schema.Offer, scope schema.Scope) picker {
	p := picker{offers: offers, scope: slices.Index(scopes[:], scope)}
	for _, offer := range offers {
		level := slices.Index(offer.Levels, offer.Suggested)
		if level < 0 {
			level = len(offer.Levels) - 1 // the narrowest
		}
		p.levels = append(p.levels, level)
	}
	return p
}

func (p *picker) press(key keys.Key) pickerState {
	level := &p.levels[p.current]
	switch key.Name {
	case keys.Up, "ctrl-p":
		*level = max(*level-1, 0)
	case keys.Down, "ctrl-n":
		*level = min(*level+1, len(p.offers[p.current].Levels)-1)
	case keys.Tab, keys.Right:
		p.scope = (p.scope + 1) % len(scopes)
	case keys.BackTab, keys.Left:
		p.scope = (p.scope + len(scopes) - 1) % len(scopes)
	case keys.Enter:
		if p.current == len(p.offers)-1 {
			return picked
		}
		p.current++
	case keys.Esc:
		if p.current == 0 {
			return left
		}
		p.current--
	}
	return stillPicking
}

func (p picker) answer() schema.Answer {
	answer := schema.Answer{Decision: schema.Allow, Scope: scopes[p.scope]}
	for i, offer := range p.offers {
		if len(offer.Levels) > 0 {
			answer.Remember = append(answer.Remember, schema.Choice{Tool: offer.Tool, Level: offer.Levels[p.levels[i]]})
		}
	}
	return answer
}

// view shows the current offer with at most mostLevels of its levels.
func (p picker) view(width, mostLevels int, airy bool) []text.Line {
	offer, chosen := p.offers[p.current], p.levels[p.current]
	var progress text.Line
	if len(p.offers) > 1 {
		progress = text.New(text.Dim, fmt.Sprintf("%d of %d", p.current+1, len(p.offers)))
	}
	rows := []text.Line{text.Spread(text.Safe(text.Bold, offerTitle(offer)), progress, width)}
	widest := 0
	for _, level := range offer.Levels {
		widest = max(widest, text.Safe(text.Plain, levelName(offer.Tool, level)).Width())
	}
	from, to := text.Window(len(offer.Levels), mostLevels, chosen)
	for i := from; i < to; i++ {
		style, pointer := text.Plain, text.Pointer(i == chosen)
		switch {
		case i == chosen:
			style = text.Cyan | text.Bold
		case i == from && from > 0:
			pointer = text.New(text.Dim, "↑ ")
		case i == to-1 && to < len(offer.Levels):
			pointer = text.New(text.Dim, "↓ ")
		}
		name := text.Safe(style, levelName(offer.Tool, offer.Levels[i])).Shorten(width - pointer.Width())
		row, reach := text.Join(pointer, name), text.New(text.Dim, "  "+levelReach(offer, i))
		if column := min(pointer.Width()+widest, width-len("  all of its tools")); row.Width()+reach.Width() <= width {
			row = text.Join(row.Pad(column), reach)
		}
		rows = append(rows, row)
	}
	if airy {
		rows = append(rows, nil)
	}
	return append(rows, p.scopeRow(width))
}

func (p picker) scopeRow(width int) text.Line {
	var all text.Line
	for i, scope := range scopes {
		choice := text.New(text.Dim, "○ "+scopeName(scope))
		if i == p.scope {
			choice = text.New(text.Cyan|text.Bold, "● "+scopeName(scope))
		}
		all = text.Join(all, text.Spaces(2), choice)
	}
	if all.Width() <= width {
		return all
	}
	return text.New(text.Cyan|text.Bold, "  ● "+scopeName(scopes[p.scope]))
}
