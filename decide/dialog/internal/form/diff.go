package form

import (
	"fmt"
	"strconv"
	"strings"

	"permit-rpc/decide/dialog/internal/text"
	"permit-rpc/schema"
)

// diffLine is one line of a unified diff. Only a line inside a hunk has a sign.
type diffLine struct {
	sign   byte
	number int
	text   string
}

// diffRows colours and numbers the lines of the prompt's diff.
func diffRows(prompt schema.Prompt, width int) []text.Line {
	lines := parseDiff(prompt.Diff)
	highest, files := 0, 0
	for _, line := range lines {
		highest = max(highest, line.number)
		if line.sign == 0 && strings.HasPrefix(line.text, "+++ ") {
			files++
		}
	}
	digits := len(strconv.Itoa(highest))
	var rows []text.Line
	for _, line := range lines {
		header := strings.HasPrefix(line.text, "--- ") || strings.HasPrefix(line.text, "+++ ")
		switch {
		case line.sign != 0:
			style := signStyle(line.sign)
			gutter := text.Join(text.New(text.Dim, fmt.Sprintf("%*d ", digits, line.number)), text.New(style, string(line.sign)+" "))
			rows = append(rows, codeRows(gutter, code(style, line.text), width)...)
		case header && files == 1 && highest > 0 && strings.Contains(prompt.Summary, baseName(line.text)):
			// The summary names the file already.
		case header:
			rows = append(rows, code(text.Bold, line.text).Wrap(width)...)
		case line.number > 0:
			if len(rows) > 0 {
				rows = append(rows, text.New(text.Dim, fmt.Sprintf("%*s", digits, "⋮")))
			}
		case line.text != "":
			rows = append(rows, code(signStyle(line.text[0]), line.text).Wrap(width)...)
		}
	}
	return rows
}

func signStyle(sign byte) text.Style {
	switch sign {
	case '+':
		return text.Green
	case '-':
		return text.Red
	}
	return text.Plain
}

func baseName(header string) string { return header[strings.LastIndexAny(header, `/\ `)+1:] }

// parseDiff follows each hunk by its counts, so that no added or removed line can pass for a header.
func parseDiff(diff string) []diffLine {
	var lines []diffLine
	var before, after hunkSide
	for line := range strings.SplitSeq(strings.TrimSuffix(diff, "\n"), "\n") {
		parsed := diffLine{text: line}
		switch {
		case strings.HasPrefix(line, "-") && before.left > 0:
			parsed = diffLine{'-', before.take(), line[1:]}
		case strings.HasPrefix(line, "+") && after.left > 0:
			parsed = diffLine{'+', after.take(), line[1:]}
		case strings.HasPrefix(line, " ") && after.left > 0:
			before.take()
			parsed = diffLine{' ', after.take(), line[1:]}
		case strings.HasPrefix(line, "@@ -"):
			if fields := strings.Fields(line); len(fields) > 2 {
				before, after = parseHunkSide(fields[1]), parseHunkSide(fields[2])
				parsed.number = max(before.next, after.next)
			}
		}
		lines = append(lines, parsed)
	}
	return lines
}

// hunkSide counts through the old or the new lines of a hunk.
type hunkSide struct{ next, left int }

func parseHunkSide(field string) hunkSide {
	start, length, hasLength := strings.Cut(field[1:], ",")
	side := hunkSide{left: 1}
	side.next, _ = strconv.Atoi(start)
	if hasLength {
		side.left, _ = strconv.Atoi(length)
	}
	return side
}

func (s *hunkSide) take() int {
	s.next, s.left = s.next+1, s.left-1
	return s.next - 1
}
