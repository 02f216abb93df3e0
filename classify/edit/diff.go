package edit

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const noFile = "/dev/null"

func (c *Change) unified(s step, before file, after string) string {
	from := s.path
	if before.state == missing {
		from = noFile
	}
	if diff := udiff.Unified(c.label(from), c.label(s.destination()), before.text, after); diff != "" || from == s.destination() {
		return diff
	}
	return header(c.label(from), c.label(s.destination()))
}

// sketch compares the old and new text that the call quotes, for want of the file.
func (c *Change) sketch(s step) string {
	var diff strings.Builder
	diff.WriteString(header(c.label(s.path), c.label(s.destination())))
	for _, r := range s.quoted() {
		hunks := udiff.Unified("", "", endLine(r.Old), endLine(r.New))
		diff.WriteString(strings.TrimPrefix(hunks, header("", "")))
	}
	return diff.String()
}

func header(from, to string) string { return "--- " + from + "\n+++ " + to + "\n" }

// label names a file, in a way that cannot pass for lines of the diff.
func (c *Change) label(path string) string {
	if c.Root != "" && path != noFile {
		path = strings.TrimPrefix(path, c.Root+string(filepath.Separator))
	}
	if strings.ContainsAny(path, "\r\n") {
		return fmt.Sprintf("%q", path)
	}
	return path
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
