package judge

import (
	"fmt"
	"strings"

	"permit-rpc/classify/redact"
	"permit-rpc/decide/printable"
	"permit-rpc/schema"
)

const (
	maxCallBytes = 16 << 10
	// maxEffectsBytes bounds a short call that expands to a great many effects.
	maxEffectsBytes = 64 << 10
	maxGoalRunes    = 1000
	maxMessageRunes = 300
	// minKeyLength spares the placeholders that keyless servers are given, such as "ollama".
	minKeyLength = 8
)

// checkSize refuses a call that would have to be cut, since its tail could hold anything.
func checkSize(call schema.JudgeCase) error {
	if size := len(call.Tool) + len(schema.Encode(call.Input)); size > maxCallBytes {
		return fmt.Errorf("the call is too large to send: %d bytes, over the limit of 16 KiB", size)
	}
	if len(schema.Encode(call.Effects)) > maxEffectsBytes {
		return fmt.Errorf("the call is too large to send: it has %d effects", len(call.Effects))
	}
	return nil
}

// censor takes secrets out of what goes to the model and out of what comes back.
type censor struct {
	key string // the judge's own API key, whatever it looks like
}

func (c censor) text(s string) string {
	if len(c.key) >= minKeyLength {
		s = strings.ReplaceAll(s, c.key, redact.Mask)
	}
	return redact.Text(s)
}

// message makes a service's words fit for a log and a terminal.
func (c censor) message(s string) string {
	return printable.Text(clip(c.text(s), maxMessageRunes))
}

// call returns a redacted copy.
func (c censor) call(call schema.JudgeCase) schema.JudgeCase {
	effects := make([]schema.ExplainedEffect, len(call.Effects))
	for i, effect := range call.Effects {
		if effect.Part == effect.Subject {
			effect.Part = ""
		}
		effect.Subject, effect.Part, effect.Reason = c.text(effect.Subject), c.text(effect.Part), c.text(effect.Reason)
		effects[i] = effect
	}
	return schema.JudgeCase{
		Tool: c.text(call.Tool), Input: c.value("", call.Input), Cwd: c.text(call.Cwd), Root: c.text(call.Root),
		Effects: effects, Goal: clip(c.text(call.Goal), maxGoalRunes),
	}
}

// value redacts generic JSON that stands under the given field name.
func (c censor) value(field string, value any) any {
	switch value := value.(type) {
	case string:
		if namesSecret(field) && value != "" {
			return redact.Mask
		}
		return c.text(value)
	case []any:
		return c.list(field, value)
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, item := range value {
			object[c.text(name)] = c.value(name, item)
		}
		return object
	}
	return value
}

// list also finds a secret that is the word after its option, as in ["--password", "…"].
func (c censor) list(field string, items []any) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = c.value(field, item)
		if i > 0 {
			if option, ok := items[i-1].(string); ok && strings.HasPrefix(option, "--") && !strings.Contains(option, "=") {
				list[i] = c.value(option, list[i])
			}
		}
	}
	return list
}

// namesSecret asks the redactor whether it would hide a value given under this name.
func namesSecret(field string) bool {
	const probe = "x7Qp2vLk9Zr4"
	return field != "" && !strings.Contains(redact.Text(field+"="+probe), probe)
}

// hidesCode reports whether redaction takes away characters that start or join commands, as in
// TOKEN="$(…)". The model would then have judged another call than the one that runs.
func (c censor) hidesCode(input any) bool {
	whole, sent := string(schema.Encode(input)), string(schema.Encode(c.value("", input)))
	for _, mark := range []string{"(", "`", ";", "|", "&", "<", ">", `\n`} {
		if strings.Count(whole, mark) != strings.Count(sent, mark) {
			return true
		}
	}
	return false
}

func clip(s string, limit int) string {
	for offset := range s {
		if limit--; limit < 0 {
			return s[:offset] + "…"
		}
	}
	return s
}
