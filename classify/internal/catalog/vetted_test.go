package catalog

import (
	"encoding/json"
	"strings"
	"testing"

	"permit-rpc/classify/internal/word"
)

func TestEveryVettedProgramHasAnEntry(t *testing.T) {
	for _, name := range vettedNames() {
		if !New(nil).Knows(strings.ReplaceAll(name, "*", "1")) {
			t.Errorf("%s is vetted, but has no entry", name)
		}
	}
}

func TestOnlyTheUsersOwnEntryVetsAnAction(t *testing.T) {
	c := New(map[string]json.RawMessage{"eza": []byte(`{"like": "eza"}`), "terraform": []byte(`{}`)})
	for line, want := range map[string]bool{"eza src": false, "lsd src": true, "terraform version": true} {
		program, arg, _ := strings.Cut(line, " ")
		if got := c.Read(program, []word.Word{word.Literal(program), word.Literal(arg)}, false).Unvetted; got != want {
			t.Errorf("%q: Unvetted is %t, want %t", line, got, want)
		}
	}
}
