package form

import (
	"slices"

	"permit-rpc/decide/dialog/internal/keys"
	"permit-rpc/decide/dialog/internal/text"
	"permit-rpc/schema"
)

// pager shows as much of the call as fits, and scrolls through the rest.
type pager struct {
	width            int // that the rows were laid out for; 0 makes them be laid out again
	subject, context []text.Line
	offset           int
	page, last       int // of the latest view: its height, and the greatest offset
}

func (p *pager) layOut(prompt schema.Prompt, width int) {
	if width != p.width {
		p.width, p.subject, p.context = width, subjectRows(prompt, width), contextRows(prompt, width)
		if len(p.context) > 0 {
			p.context = slices.Insert(p.context, 0, nil)
		}
	}
}

func (p *pager) height() int { return len(p.subject) + len(p.context) }

// press reports whether the key scrolls. While a note is edited, the editor's keys do not.
func (p *pager) press(key keys.Key, editing bool) bool {
	switch {
	case key.Name == keys.PageUp, key.Name == "ctrl-u" && !editing:
		p.offset -= p.page
	case key.Name == keys.PageDown, key.Name == "ctrl-d" && !editing:
		p.offset += p.page
	case key.Name == "shift-up":
		p.offset--
	case key.Name == "shift-down":
		p.offset++
	case key.Name == keys.Home && !editing:
		p.offset = 0
	case key.Name == keys.End && !editing:
		p.offset = p.last
	default:
		return false
	}
	p.offset = max(min(p.offset, p.last), 0)
	return true
}

// view returns at most room rows, which must be two or more. The context stays in sight unless it
// would crowd out the subject: a long description must not hide the command.
func (p *pager) view(room int) []text.Line {
	if p.height() <= room {
		p.offset, p.last = 0, 0
		return slices.Concat(p.subject, p.context)
	}
	scrolled, pinned := p.subject, p.context
	if len(pinned) > room/2 || room-len(pinned) < 2 {
		scrolled, pinned = slices.Concat(p.subject, p.context), nil
	}
	p.page = room - len(pinned) - 1
	p.last = len(scrolled) - p.page
	p.offset = min(p.offset, p.last)
	end := p.offset + p.page
	return slices.Concat(scrolled[p.offset:end], []text.Line{p.position(scrolled[end:])}, pinned)
}

func (p *pager) position(below []text.Line) text.Line {
	if len(below) == 0 {
		return text.Spread(text.New(text.Dim, "↑ "+count(p.offset, "line")+" above"), text.Hints(p.width, "pgup scroll"), p.width)
	}
	more := text.New(text.Yellow|text.Bold, "↓ "+count(len(below), "more line"))
	if warned := text.Join(more, text.New(text.Yellow, ", with parts to approve")); hasMark(below) && warned.Width() <= p.width {
		more = warned
	}
	return text.Spread(more, text.Hints(p.width, "pgdn scroll"), p.width)
}
