package text

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestLayoutLosesNothingAndFits(t *testing.T) {
	pieces := []string{"a", "word", " ", "  ", "日本", "🚀", "🇳🇱", "e\u0301", "\x1b[2J", "\u202e", "\xff", "/a/long/path/"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var line Line
		for range random.IntN(20) {
			line = Join(line, Safe(Style(random.IntN(7)), pieces[random.IntN(len(pieces))]))
		}
		width := 2 + random.IntN(30)
		rows := line.Wrap(width)
		if got := Join(rows...).String(); got != line.String() {
			t.Fatalf("wrapping %q to %d left %q", line, width, got)
		}
		for _, row := range append(rows, line.Truncate(width), line.Shorten(width)) {
			if row.Width() > width || row.Width() != ansi.StringWidthWc(row.Render(true)) {
				t.Fatalf("%q takes %d cells, measured as %d, of %d", row, ansi.StringWidthWc(row.String()), row.Width(), width)
			}
		}
	}
}

func TestWrapPrefersSpaces(t *testing.T) {
	var rows []string
	for _, row := range New(Plain, "go test ./a/very/long/path -v").Wrap(12) {
		rows = append(rows, row.String())
	}
	if got := strings.Join(rows, "|"); got != "go test |./a/very/lon|g/path -v" {
		t.Errorf("got %q", got)
	}
}

func TestRender(t *testing.T) {
	line := Join(New(Red|Bold|Marked, "rm"), Safe(Plain, "\r"), New(Green, "ok"))
	for colour, want := range map[bool]string{
		true:  "\x1b[1;31mrm\x1b[m\x1b[7;35m\\r\x1b[m\x1b[32mok\x1b[m",
		false: "\x1b[1;4mrm\x1b[m\x1b[7m\\r\x1b[mok",
	} {
		if got := line.Render(colour); got != want {
			t.Errorf("colour %v: got %q, want %q", colour, got, want)
		}
	}
}
