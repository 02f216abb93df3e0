package dialog

import (
	"strings"
	"testing"
	"time"

	"permit-rpc/decide/dialog/internal/form"
	"permit-rpc/decide/dialog/internal/keys"
	"permit-rpc/decide/dialog/internal/tty"
	"permit-rpc/schema"
)

func TestKeysCountOnlyAfterASilence(t *testing.T) {
	// A script is keys and silences, in turn.
	for _, c := range []struct {
		name, script string
		want         schema.Decision
	}{
		{"after a glance", "300ms y", schema.Allow},
		{"too soon", "250ms y", ""},
		{"steady typing", "100ms y 500ms y 500ms \r 500ms n", ""},
		{"typing that stops", "100ms y 600ms n", schema.Deny},
		{"a sentence that starts late", "2s why 200ms yes\r", ""},
		{"the rest of a paste", "2s \x1b[200~a\x1b[201~y\r", ""},
		{"a slip of the finger", "2s x 600ms y", schema.Allow},
		{"ctrl-c at once", "\x03", schema.Deny},
	} {
		face := boxFace{Box: form.NewBox(schema.Prompt{})}
		talk := conversation{face: face, silence: glance}
		var got schema.Decision
		for step := range strings.SplitSeq(c.script, " ") {
			var event tty.Event
			if event.Quiet, _ = time.ParseDuration(step); event.Quiet == 0 {
				event.Keys = new(keys.Decoder).Feed([]byte(step))
			}
			if talk.hear(t.Context(), event) {
				got = face.Answer().Decision
				break
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
