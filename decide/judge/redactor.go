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
	// minKeyLength exempts the placeholders that keyless servers are given, such as "ollama".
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

// redactor takes secrets out of what goes to the model and out of what comes back.
type redactor struct {
	key string // the judge's own API key, whatever it looks like
}

func (r redactor) text(s string) string {
	if len(r.key) >= minKeyLength {
		s = strings.ReplaceAll(s, r.key, redact.Mask)
	}
	return redact.Text(s)
}

// message makes a service's message safe for a log and a terminal.
func (r redactor) message(s string) string {
	return printable.Text(truncate(r.text(s), maxMessageRunes))
}

// call returns a redacted copy.
func (r redactor) call(call schema.JudgeCase) schema.JudgeCase {
	effects := make([]schema.ExplainedEffect, len(call.Effects))
	for i, effect := range call.Effects {
		if effect.Part == effect.Subject {
			effect.Part = ""
		}
		effect.Subject, effect.Part, effect.Reason = r.text(effect.Subject), r.text(effect.Part), r.text(effect.Reason)
		effects[i] = effect
	}
	return schema.JudgeCase{
		Tool: r.text(call.Tool), Input: r.value("", call.Input), Cwd: r.text(call.Cwd), Root: r.text(call.Root),
		Effects: effects, Goal: truncate(r.text(call.Goal), maxGoalRunes),
	}
}

// value redacts generic JSON found under the given field name.
func (r redactor) value(field string, value any) any {
	switch value := value.(type) {
	case string:
		if isSecretName(field) && value != "" {
			return redact.Mask
		}
		return r.text(value)
	case []any:
		return r.list(field, value)
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, item := range value {
			object[r.text(name)] = r.value(name, item)
		}
		return object
	}
	return value
}

// list also finds a secret that is the word after its option, as in ["--password", "…"].
func (r redactor) list(field string, items []any) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = r.value(field, item)
		if i > 0 {
			if option, ok := items[i-1].(string); ok && strings.HasPrefix(option, "--") && !strings.Contains(option, "=") {
				list[i] = r.value(option, list[i])
			}
		}
	}
	return list
}

// isSecretName asks package redact whether it would hide a value given under this name.
func isSecretName(field string) bool {
	const probe = "x7Qp2vLk9Zr4"
	return field != "" && !strings.Contains(redact.Text(field+"="+probe), probe)
}

// bound takes back a yes, the model's or a setting's, to a call that the model cannot be shown in full.
func (r redactor) bound(verdict schema.JudgeVerdict, call schema.JudgeCase) schema.JudgeVerdict {
	if verdict.Outcome == schema.Allow && r.hidesCode(call.Input) {
		verdict.Outcome = schema.Ask
		verdict.Reason = "the judge did not see all of it: what was redacted as a secret may hold code"
	}
	return verdict
}

// hidesCode reports whether redaction takes away characters that start or join commands, as in
// TOKEN="$(…)". The model would then have judged another call than the one that runs.
func (r redactor) hidesCode(input any) bool {
	whole, sent := string(schema.Encode(input)), string(schema.Encode(r.value("", input)))
	for _, mark := range []string{"(", "`", ";", "|", "&", "<", ">", `\n`} {
		if strings.Count(whole, mark) != strings.Count(sent, mark) {
			return true
		}
	}
	return false
}

func truncate(s string, limit int) string {
	for offset := range s {
		limit--
		if limit < 0 {
			return s[:offset] + "…"
		}
	}
	return s
}
