package powershell

import (
	"slices"
	"testing"
)

func TestACommandLineIsSplitAsWindowsDoes(t *testing.T) {
	for line, want := range map[string][]string{
		`"a b c" d e`:     {"a b c", "d", "e"},
		`"ab\"c" "\\" d`:  {`ab"c`, `\`, "d"},
		`a\\\b d"e f"g h`: {`a\\\b`, "de fg", "h"},
		`a\\\"b c`:        {`a\"b`, "c"},
		`a\\\\"b c" d`:    {`a\\b c`, "d"},
		`"" a`:            {"", "a"},
	} {
		if got, certain := splitCommandLine(line); !certain || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
	if _, certain := splitCommandLine(`"dir with blank\"`); certain {
		t.Error("a backslash before the last quote should leave it open")
	}
}
