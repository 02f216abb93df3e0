package decide

import (
	"slices"
	"strings"

	"permit-rpc/classify/redact"
)

func quote(text string) string { return "`" + oneLine(text, maxQuoted) + "`" }

// oneLine shortens an agent's text to its first line and limit bytes, without its secrets.
func oneLine(text string, limit int) string {
	line, rest, _ := strings.Cut(text, "\n")
	line, omitted := redact.Clip(line, limit)
	if omitted == 0 && rest == "" {
		return line
	}
	return line + "…"
}

// because ends a sentence, with the explanation if there is one.
func because(explanation string) string {
	if explanation == "" {
		return "."
	}
	return ": " + fullStop(explanation)
}

func fullStop(text string) string {
	if text = strings.TrimSpace(text); text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

func join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
