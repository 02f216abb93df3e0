package edit

import (
	"errors"
	"slices"
	"strings"
)

var errNoPlace = errors.New("its context and removed lines are not in the file; read the file again and copy them exactly")

// Patch adds all that a patch does. resolve makes one of its paths absolute.
func (c *Change) Patch(patch *Patch, resolve func(path string) string) {
	for _, s := range patch.sections {
		next := step{path: resolve(s.path), deletes: s.action == remove, apply: s.apply, quoted: s.quoted}
		if s.moveTo != "" {
			next.moveTo = resolve(s.moveTo)
		}
		if len(patch.Environments) > 0 {
			c.Withhold(next.path)
		}
		c.steps = append(c.steps, next)
	}
}

func (s section) quoted() []Replacement {
	replacements := make([]Replacement, len(s.chunks))
	for i, c := range s.chunks {
		replacements[i] = Replacement{Old: c.old.String(), New: c.new.String()}
	}
	return replacements
}

func (s section) apply(before file) (string, error) {
	switch {
	case s.odd:
		return "", errUnsure
	case s.action == add:
		return s.last().new.String(), nil
	case before.state == missing:
		return "", errMissing
	case s.action == remove:
		return "", nil
	case len(before.text)*len(s.chunks) > maxScanBytes:
		return "", errUnsure
	}
	return applyChunks(before.text, s.chunks)
}

func applyChunks(text string, chunks []*chunk) (string, error) {
	// With a line end before the first line too, one search finds whole lines.
	padded := "\n" + endLine(text)
	var pieces, appended []string
	done := 1
	for i, c := range chunks {
		old, updated := c.old.String(), c.new.String()
		if old == "" {
			appended = append(appended, updated)
			continue
		}
		start := c.find(padded, old, done)
		if start < 0 && strings.HasSuffix(old, "\n\n") {
			// A last empty line may stand for the file's final newline.
			old, updated = withoutEmptyLastLine(old), withoutEmptyLastLine(updated)
			start = c.find(padded, old, done)
		}
		if start < 0 {
			return "", numbered(missed(text, old), i, len(chunks))
		}
		pieces = append(pieces, padded[done:start], updated)
		done = start + len(old)
	}
	return strings.Join(slices.Concat(pieces, []string{padded[done:]}, appended), ""), nil
}

func withoutEmptyLastLine(lines string) string {
	if lines == "\n" || strings.HasSuffix(lines, "\n\n") {
		return lines[:len(lines)-1]
	}
	return lines
}

// missed says whether lines that do not match exactly are beyond loose matching too.
func missed(text, old string) error {
	if len(old) > maxLooseBytes || strings.Contains(skeleton(text), skeleton(old)) {
		return errUnsure
	}
	return errNoPlace
}

// find gives the offset, at or after from, where the old lines stand exactly; else -1. A line end comes before from.
func (c *chunk) find(text, old string, from int) int {
	for context := range strings.Lines(c.after.String()) {
		length := throughLine(text[from:], strings.TrimSpace(context))
		if length < 0 {
			return -1
		}
		from += length
	}
	if c.atEnd {
		from = max(from, len(text)-len(old))
	}
	if at := strings.Index(text[from-1:], "\n"+old); at >= 0 {
		return from + at
	}
	return -1
}

// throughLine gives the length of text up to the end of the first line that is wanted, blanks aside; else -1.
func throughLine(text, wanted string) int {
	length := 0
	for line := range strings.Lines(text) {
		if length += len(line); strings.TrimSpace(line) == wanted {
			return length
		}
	}
	return -1
}
