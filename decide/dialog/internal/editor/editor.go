// Package editor edits one line of text with the keys that a shell has.
package editor

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"permit-rpc/decide/dialog/internal/keys"
	"permit-rpc/decide/dialog/internal/text"
)

// longPaste is the length from which even a paste of one line collapses.
const longPaste = 200

// Editor is a line being edited. Its zero value is an empty one.
type Editor struct {
	cells  []cell
	cursor int
	killed []cell
}

// cell is what the cursor steps over: a character with its accents, or a collapsed paste.
type cell struct{ value, marker string }

// Value returns the text, with pastes expanded.
func (e *Editor) Value() string {
	var out strings.Builder
	for _, c := range e.cells {
		out.WriteString(c.value)
	}
	return out.String()
}

// Insert types s at the cursor.
func (e *Editor) Insert(s string) {
	for _, r := range s {
		if e.cursor > 0 && unicode.Is(unicode.Mn, r) {
			e.cells[e.cursor-1].value += string(r)
		} else {
			e.insert(cell{value: string(r)})
		}
	}
}

// InsertWord types s at the cursor, set off by spaces.
func (e *Editor) InsertWord(s string) {
	if e.cursor > 0 && !e.blank(e.cursor-1) {
		e.Insert(" ")
	}
	e.Insert(s + " ")
}

// Press applies a key. One that has no meaning here is ignored.
func (e *Editor) Press(key keys.Key) {
	switch key.Name {
	case keys.Left, "ctrl-b":
		e.cursor = max(e.cursor-1, 0)
	case keys.Right, "ctrl-f":
		e.cursor = min(e.cursor+1, len(e.cells))
	case keys.Home, "ctrl-a":
		e.cursor = 0
	case keys.End, "ctrl-e":
		e.cursor = len(e.cells)
	case "alt-b", "alt-left", "ctrl-left":
		e.cursor = e.wordStart()
	case "alt-f", "alt-right", "ctrl-right":
		e.cursor = e.wordEnd()
	case keys.Backspace:
		e.remove(max(e.cursor-1, 0), e.cursor)
	case keys.Delete, "ctrl-d":
		e.remove(e.cursor, min(e.cursor+1, len(e.cells)))
	case "ctrl-w", "alt-backspace":
		e.killed = e.remove(e.wordStart(), e.cursor)
	case "alt-d":
		e.killed = e.remove(e.cursor, e.wordEnd())
	case "ctrl-u":
		e.killed = e.remove(0, e.cursor)
	case "ctrl-k":
		e.killed = e.remove(e.cursor, len(e.cells))
	case "ctrl-y":
		e.insert(e.killed...)
	case keys.Paste:
		e.paste(key.Text)
	default:
		e.Insert(key.Text)
	}
}

// View wraps the line and returns at most height rows around the cursor, which it draws if focused.
func (e *Editor) View(width, height int, focused bool) []text.Line {
	const cursorStyle = text.Reverse
	var line text.Line
	for i, c := range slices.Concat(e.cells, []cell{{value: " "}}) {
		shown := text.Safe(text.Plain, c.value)
		if c.marker != "" {
			shown = text.New(text.Cyan, c.marker)
		}
		if focused && i == e.cursor {
			shown = text.New(cursorStyle, shown.String())
		}
		line = append(line, shown...)
	}
	rows := line.Wrap(width)
	focus := slices.IndexFunc(rows, func(row text.Line) bool {
		return slices.ContainsFunc(row, func(span text.Span) bool { return span.Style == cursorStyle })
	})
	from, to := text.Window(len(rows), height, focus)
	return rows[from:to]
}

func (e *Editor) paste(s string) {
	trimmed := strings.TrimRight(s, "\n")
	lines, length := strings.Count(trimmed, "\n")+1, utf8.RuneCountInString(trimmed)
	switch {
	case lines > 1:
		e.insert(cell{s, fmt.Sprintf("[pasted %d lines]", lines)})
	case length >= longPaste:
		e.insert(cell{s, fmt.Sprintf("[pasted 1 line, %d characters]", length)})
	default:
		e.Insert(trimmed)
	}
}

func (e *Editor) insert(cells ...cell) {
	e.cells = slices.Insert(e.cells, e.cursor, cells...)
	e.cursor += len(cells)
}

func (e *Editor) remove(from, to int) []cell {
	removed := slices.Clone(e.cells[from:to])
	e.cells, e.cursor = slices.Delete(e.cells, from, to), from
	return removed
}

func (e *Editor) blank(i int) bool { return e.cells[i].value == " " }

func (e *Editor) wordStart() int {
	i := e.cursor
	for i > 0 && e.blank(i-1) {
		i--
	}
	for i > 0 && !e.blank(i-1) {
		i--
	}
	return i
}

func (e *Editor) wordEnd() int {
	i := e.cursor
	for i < len(e.cells) && e.blank(i) {
		i++
	}
	for i < len(e.cells) && !e.blank(i) {
		i++
	}
	return i
}
