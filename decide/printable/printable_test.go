package printable

import "testing"

func TestText(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"plain", `git log --format='%h\n'`, `git log --format='%h\n'`},
		{"other scripts", "écho 日本語 🚀 שלום", "écho 日本語 🚀 שלום"},
		{"line ends and tabs", "a\r\nb\tc", `a\r\nb\tc`},
		{"escape sequence", "\x1b[2Jls", `\x1b[2Jls`},
		{"backspace and delete", "rm\b\bls\x7f", `rm\x08\x08ls\x7f`},
		{"one-byte CSI", "\u009b2J", `\u009b2J`},
		{"bidi marks", "a\u202eb\u2066c\u200f", `a\u202eb\u2066c\u200f`},
		{"zero width", "r\u200bm\ufeff\u00ad", `r\u200bm\ufeff\u00ad`},
		{"look-alike spaces", "a\u00a0b\u2800c\u3164", `a\u00a0b\u2800c\u3164`},
		{"line separator", "a\u2028b", `a\u2028b`},
		{"tags and selectors", "a\U000e0041\ufe0f", `a\U000e0041\ufe0f`},
		{"not UTF-8", "a\xff\xc3", `a\xff\xc3`},
	} {
		got := Text(c.text)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if again := Text(got); again != got {
			t.Errorf("%s: a second pass gave %q", c.name, again)
		}
	}
}
