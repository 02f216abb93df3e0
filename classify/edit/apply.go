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
		if patch.elsewhere {
			c.Withhold(next.path)
		}
		c.steps = append(c.steps, next)
	}
}

func (s section) quoted() []Replacement {
	replacements := make([]Replacement, len(s.chunks))
	for i, c := range s.chunks {
		replacements[i] = Replacement{Old: joinLines(c.old), New: joinLines(c.new)}
	}
	return replacements
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s section) apply(before file) (string, error) {
	switch {
	case s.odd:
		return "", errUnsure
	case s.action == add:
		return joinLines(s.last().new), nil
	case before.state == missing:
		return "", errMissing
	case s.action == remove:
		return "", nil
	case len(before.text)*len(s.chunks) > maxScanBytes:
		return "", errUnsure
	}
	return applyChunks(before.text, s.chunks)
}

func applyChunks(text string, chunks []chunk) (string, error) {
	var lines, out, appended []string
	if text != "" {
		lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	done := 0
	for i, c := range chunks {
		if len(c.old) == 0 {
			appended = append(appended, c.new...)
			continue
		}
		if len(lines)*len(c.old) > maxScanBytes/len(chunks) {
			return "", errUnsure
		}
		start := c.find(lines, done)
		if start < 0 && c.old[len(c.old)-1] == "" && len(c.old) > 1 {
			// A last empty line may stand for the file's final newline.
			c.old = c.old[:len(c.old)-1]
			if len(c.new) > 0 && c.new[len(c.new)-1] == "" {
				c.new = c.new[:len(c.new)-1]
			}
			start = c.find(lines, done)
		}
		if start < 0 {
			return "", numbered(c.missed(text), i, len(chunks))
		}
		out = append(append(out, lines[done:start]...), c.new...)
		done = start + len(c.old)
	}
	return joinLines(slices.Concat(out, lines[done:], appended)), nil
}

// missed says whether a chunk that does not match exactly is beyond loose matching too.
func (c chunk) missed(text string) error {
	if strings.Contains(skeleton(text), skeleton(joinLines(c.old))) {
		return errUnsure
	}
	return errNoPlace
}

// find gives the line, at or after from, where the chunk's old lines stand exactly; else -1.
func (c chunk) find(lines []string, from int) int {
	for _, context := range c.after {
		at := slices.IndexFunc(lines[from:], func(line string) bool { return strings.TrimSpace(line) == context })
		if at < 0 {
			return -1
		}
		from += at + 1
	}
	last := len(lines) - len(c.old)
	if c.atEnd {
		from = max(from, last)
	}
	for start := from; start <= last; start++ {
		if slices.Equal(lines[start:start+len(c.old)], c.old) {
			return start
		}
	}
	return -1
}
