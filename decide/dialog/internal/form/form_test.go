package form

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"permit-rpc/decide/dialog/internal/keys"
	"permit-rpc/schema"
)

const (
	up, down = "\x1b[A", "\x1b[B"
	esc      = "\x1b[27u"
)

func install() schema.Prompt {
	return schema.Prompt{
		Request: schema.CheckParams{Tool: "bash", Description: "Add the dependency"},
		Summary: "cd api && npm install x && curl example.com", Risk: schema.High, Mode: schema.Manual,
		Reasons:    []string{"installs packages", "reaches example.com"},
		Highlights: []schema.Span{{Start: 10, End: 23}, {Start: 27, End: 43}},
		Offers: []schema.Offer{
			{Tool: "bash", Levels: []string{"npm", "npm install", "=npm install x"}, Suggested: "npm install"},
			{Tool: "fetch", Levels: []string{"example.com"}, Suggested: "example.com"},
		},
	}
}

func critical() schema.Prompt {
	prompt := install()
	prompt.Risk, prompt.Confirm = schema.Critical, true
	return prompt
}

func unoffered() schema.Prompt {
	prompt := install()
	prompt.Offers = nil
	return prompt
}

type answerer interface {
	Press(keys.Key) Action
	Answer() schema.Answer
}

// press types bytes, and returns the answer or nil. No key may be left over.
func press(t *testing.T, form answerer, bytes string) *schema.Answer {
	t.Helper()
	var decoder keys.Decoder
	var pressed []keys.Key
	for _, b := range []byte(bytes) {
		pressed = append(pressed, decoder.Feed([]byte{b})...)
	}
	for i, key := range append(pressed, decoder.Idle(time.Millisecond)...) {
		if form.Press(key) == Answered {
			if i < len(pressed)-1 {
				t.Errorf("%q was answered by key %d already", bytes, i+1)
			}
			return new(form.Answer())
		}
	}
	return nil
}

func once(note string) *schema.Answer   { return &schema.Answer{Decision: schema.Allow, Note: note} }
func denial(note string) *schema.Answer { return &schema.Answer{Decision: schema.Deny, Note: note} }

func grant(scope schema.Scope, level, note string) *schema.Answer {
	return &schema.Answer{Decision: schema.Allow, Note: note, Scope: scope,
		Remember: []schema.Choice{{Tool: "bash", Level: level}, {Tool: "fetch", Level: "example.com"}}}
}

type keyCase struct {
	name   string
	prompt schema.Prompt
	keys   string
	want   *schema.Answer
}

func TestBoxKeys(t *testing.T) {
	interrupted := &schema.Answer{Decision: schema.Deny, Interrupted: true}
	for _, c := range []keyCase{
		{"enter", install(), "\r", once("")},
		{"y from any row", install(), "3y", once("")},
		{"s", install(), "s", grant(schema.ScopeSession, "npm install", "")},
		{"a", install(), "a", grant(schema.ScopeProject, "npm install", "")},
		{"n", install(), "n", denial("")},
		{"esc", install(), "\x1b", denial("")},
		{"ctrl-c", install(), "\x03", interrupted},
		{"ctrl-c in a note", install(), "\thm\x03", interrupted},
		{"digits only move", install(), "321", nil},
		{"arrows do not wrap round to yes", install(), down + down + down + "\r", denial("")},
		{"e", install(), "euse yarn\r", denial("use yarn")},
		{"a note on yes", install(), "\tany day\r", once("any day")},
		{"a note moves with the row", install(), "\twhy" + down + down + "\r", denial("why")},
		{"tab keeps a note", install(), "\tok\ts", grant(schema.ScopeSession, "npm install", "ok")},
		{"esc drops a note", install(), "\tok" + esc + "y", once("")},
		{"a paste expands", install(), "esee \x1b[200~a\rb\x1b[201~\r", denial("see a\nb")},
		{"a paste never confirms", install(), "\x1b[200~y\r\x1b[201~\t\x1b[200~\r\x1b[201~", nil},
		{"the picker's defaults", install(), "2\r\r\r", grant(schema.ScopeSession, "npm install", "")},
		{"level and scope", install(), "2\r" + down + down + "\t\r\t\r", grant(schema.ScopeGlobal, "=npm install x", "")},
		{"back one offer", install(), "2\r\r" + esc + up + "\r\r", grant(schema.ScopeSession, "npm", "")},
		{"out of the picker", install(), "2\r" + esc + "y", once("")},
		{"nothing offered", unoffered(), "sa2\r", nil},
		{"critical: no first key is the second", critical(), "y\rysa1\r\x1b[200~!\x1b[201~", nil},
		{"critical: the second key is no first", critical(), "!!", nil},
		{"critical: confirmed", critical(), "\r!", once("")},
		{"critical: y after enter", critical(), "\ry", once("")},
		{"critical: enter twice", critical(), "\r\r", nil},
		{"critical: always", critical(), "a!", grant(schema.ScopeProject, "npm install", "")},
		{"critical: picked", critical(), "2\r\r\r!", grant(schema.ScopeSession, "npm install", "")},
		{"critical: going back forgets the grant", critical(), "a" + esc + "y!", once("")},
		{"critical: second thoughts", critical(), "yn", denial("")},
	} {
		if got := press(t, NewBox(c.prompt), c.keys); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestLineReplies(t *testing.T) {
	for _, c := range []keyCase{
		{"yes", install(), "Yes\r", once("")},
		{"a letter needs its enter", install(), "y", nil},
		{"an empty line", install(), "\r\r", nil},
		{"a sentence", install(), "a new idea\r", nil},
		{"backspace", install(), "y\x7fn\r", denial("")},
		{"a note", install(), "n: use yarn\r", denial("use yarn")},
		{"explain", install(), "e\ruse yarn\r", denial("use yarn")},
		{"session", install(), "s: ok\r", grant(schema.ScopeSession, "npm install", "ok")},
		{"project", install(), "a\r", grant(schema.ScopeProject, "npm install", "")},
		{"pick", install(), "p\r9\r1\r\r3\r", grant(schema.ScopeGlobal, "npm", "")},
		{"back", install(), "p\rb\rn\r", denial("")},
		{"end of input", install(), "\x04", denial("")},
		{"nothing offered", unoffered(), "s\ra\rp\r", nil},
		{"critical: y twice", critical(), "y\ry\r", nil},
		{"critical: confirmed", critical(), "y\r!\r", once("")},
	} {
		if got := press(t, NewLines(c.prompt), c.keys); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestChoicesAmongOldOffersAreDropped(t *testing.T) {
	box := NewBox(critical())
	press(t, box, "a")
	changed := critical()
	changed.Offers = changed.Offers[:1]
	box.SetPrompt(changed)
	if got := press(t, box, "!"); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestACallThatCannotBeSeenCannotBeAllowed(t *testing.T) {
	box := NewBox(install())
	if shown := screen(box.View(20, 6)); !strings.Contains(shown, "enlarge") {
		t.Errorf("the screen shows:\n%s", shown)
	}
	if got := press(t, box, "ysa\rn"); !reflect.DeepEqual(got, denial("")) {
		t.Errorf("got %+v", got)
	}
}
