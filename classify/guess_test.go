package classify

import (
	"slices"
	"strings"
	"testing"

	"permit-rpc/classify/effect"
)

func TestAnUndescribedToolsArgumentsAreGuessedByName(t *testing.T) {
	s := newToolSite(t)
	for input, want := range map[string]string{
		`{"outputPath":"a"}`:                        "read P/a; write P/a",
		`{"edits":[{"file_name":".env"}]}`:          "read P/.env; write P/.env; danger secret",
		`{"directories":["~/a"],"path_count":"b"}`:  "read H/a; write H/a",
		`{"file":"a","cwd":"src"}`:                  "read P/src; write P/src; read P/a; write P/a; read P/src/a; write P/src/a",
		`{"PDFFile":"a","outfile":"b"}`:             "read P/a; write P/a; read P/b; write P/b",
		`{"paths":[["a"]],"URLs":["a.test"]}`:       "fetch a.test (network); read P/a; write P/a",
		`{"filename":"a","folder":"src"}`:           "read P/a; write P/a; read P/src/a; write P/src/a; read P/src; write P/src",
		`".env"`:                                    "read P/.env; write P/.env; danger secret",
		`{"uri":"file://$H/a"}`:                     "read H/a; write H/a",
		`{"imageURL":"https://a.test/b"}`:           "fetch a.test (network)",
		`{"source":"https://a.test"}`:               "fetch a.test (network)",
		`{"url":"https://a@b@c.test"}`:              "fetch https://a@b@c.test?",
		`{"command":"rm","args":["-r","src"]}`:      "delete P/src; danger rm-recursive",
		`{"cmd":["touch","a b"]}`:                   "write P/a b",
		`{"commands":[">a",">b"]}`:                  "write P/a; write P/b",
		`{"commands":[["touch","a b"],">c"]}`:       "write P/a b; write P/c",
		`{"command":"db.users.find({})"}`:           "",
		`{"endpoint":"/users","jsonPath":"$.key"}`:  "",
		`{"source":"a\nb","to":"the team","id":""}`: "",
	} {
		call := s.call(t, nil, `{"tool":"x","input":`+input+`}`)
		got := strings.TrimPrefix(strings.TrimPrefix(s.brief(call), "x: tool x (unknown)"), "; ")
		if got != want || slices.ContainsFunc(call.Effects[1:], func(e *effect.Effect) bool { return !e.Guessed }) {
			t.Errorf("%s\n got %s\nwant %s, all guessed", input, got, want)
		}
	}
}

func TestTheSummaryShowsGuessedArgumentsAndNoContents(t *testing.T) {
	s := newToolSite(t)
	for input, want := range map[string]string{
		`{"path":"a","content":"private"}`:          `x {"path":"a"}`,
		`{"edits":[{"path":"a"},{"path":"b"}]}`:     `x {"path":["a","b"]}`,
		`{"command":"cat >a <<EOF\nprivate\nEOF"}`:  `x {"command":"cat >a <<EOF…"}`,
		`{"input":"private words, and/or a slash"}`: `x`,
		`{"query":"private"}`:                       `x`,
	} {
		if got := s.call(t, nil, `{"tool":"x","input":`+input+`}`).Summary; got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}

func TestTooManyArgumentsToCheckIsNoYes(t *testing.T) {
	call := newToolSite(t).call(t, nil, `{"tool":"x","input":{"paths":[`+strings.Repeat(`"a",`, maxGuesses)+`".env"]}}`)
	if !slices.ContainsFunc(call.Effects, func(e *effect.Effect) bool { return e.Kind == effect.Failure }) {
		t.Error("the last path goes unchecked")
	}
}
