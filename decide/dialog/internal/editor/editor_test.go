package editor

import (
	"strings"
	"testing"

	"permit-rpc/decide/dialog/internal/keys"
)

func typed(bytes string) *Editor {
	var e Editor
	for _, key := range new(keys.Decoder).Feed([]byte(bytes)) {
		e.Press(key)
	}
	return &e
}

func TestEditing(t *testing.T) {
	for _, c := range []struct{ name, keys, want string }{
		{"arrows", "ac\x1b[Db\x1b[C\x1b[Cd", "abcd"},
		{"ends", "b\x01a\x05c", "abc"},
		{"backspace takes an accent with its letter", "cafe\u0301\x7f", "caf"},
		{"delete", "abc\x01\x1b[3~\x04", "c"},
		{"deleting at the edges", "\x7fa\x04", "a"},
		{"words", "one two\x1bb\x1bb>\x1bf<", ">one< two"},
		{"delete words", "one two  \x17three\x01\x1bd", " three"},
		{"kill and yank", "one two\x1bb\x0b\x01\x19", "twoone "},
		{"kill to the start", "one two\x1bb\x15", "two"},
		{"a paste goes with one backspace", "a\x1b[200~1\n2\x1b[201~\x7f", "a"},
	} {
		if got := typed(c.keys).Value(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPastes(t *testing.T) {
	long := strings.Repeat("x", 300)
	for _, c := range []struct{ pasted, shown, value string }{
		{"word\n", "word", "word"},
		{"a\x1b[2J", `a\x1b[2J`, "a\x1b[2J"},
		{"1\n2\n3\n", "[pasted 3 lines]", "1\n2\n3\n"},
		{long, "[pasted 1 line, 300 characters]", long},
	} {
		e := typed("\x1b[200~" + c.pasted + "\x1b[201~")
		if shown := e.View(80, 1, true)[0].String(); shown != c.shown+" " || e.Value() != c.value {
			t.Errorf("%q shows as %q and holds %q", c.pasted, shown, e.Value())
		}
	}
}

func TestViewFollowsTheCursor(t *testing.T) {
	for bytes, want := range map[string]string{"first middle last": "last ", "first middle last\x01": "first "} {
		if got := typed(bytes).View(8, 1, true)[0].String(); got != want {
			t.Errorf("%q: got %q, want %q", bytes, got, want)
		}
	}
}
