package shell

import (
	"strings"

	"permit-rpc/classify/internal/word"
)

// spell writes words as a shell would read them back.
func spell(words []word.Word) string {
	var text strings.Builder
	length := 0
	for _, each := range words {
		length += len(each.Text) + len("'' ")
	}
	text.Grow(length)
	for i, each := range words {
		if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(spellWord(each))
	}
	return text.String()
}

func spellWord(w word.Word) string {
	if w.IsKnown() {
		return quote(w.Text)
	}
	return w.String()
}

func spellAssignments(assignments []assignment) (spelled []string) {
	for _, each := range assignments {
		spelled = append(spelled, each.name+"="+spellWord(each.value))
	}
	return spelled
}

// quote leaves more bare than syntax.Quote does, since people read and type these: --run=x, HEAD~1.
func quote(text string) string {
	if text != "" && !strings.ContainsAny(text, " \t\r\n'\"\\$`|&;<>()*?[]{}#") && text[0] != '~' {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func quoteAll(words []string) []string {
	quoted := make([]string, len(words))
	for i, each := range words {
		quoted[i] = quote(each)
	}
	return quoted
}

func texts(words []word.Word) []string {
	all := make([]string, len(words))
	for i, each := range words {
		all[i] = each.String()
	}
	return all
}
