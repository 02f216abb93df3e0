package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

func (a *analysis) heredoc(c *command, redirect *syntax.Redirect, st state) word.Word {
	if redirect.Hdoc == nil {
		return word.Word{}
	}
	end, quoted := delimiter(redirect.Word)
	raw := a.source(redirect.Hdoc)
	if endsElsewhere(raw, end, quoted) {
		a.refuse(effect.Failure, "a shell could end its here-document at another line than we do")
	}
	if quoted {
		return word.Literal(strings.ReplaceAll(redirect.Hdoc.Lit(), word.Hole, ""))
	}
	x := expansion{analysis: a, command: c, state: st, escapable: "$`\\"}
	x.parts(redirect.Hdoc.Parts, true)
	return x.current.Word()
}

// delimiter is the text that ends a here-document, and whether any of it is quoted.
func delimiter(end *syntax.Word) (text string, quoted bool) {
	syntax.Walk(end, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(node.Value, `\`, "")
			quoted = quoted || strings.Contains(node.Value, `\`)
		case *syntax.SglQuoted:
			text, quoted = text+node.Value, true
		case *syntax.DblQuoted:
			quoted = true
		}
		return true
	})
	return text, quoted
}

// endsElsewhere looks for the lines that bash, but not the parser, takes for the end: the delimiter
// before the ")" of a substitution, one that a backslash joins together, or one inside an expansion.
func endsElsewhere(body, end string, quoted bool) bool {
	if !quoted {
		body = strings.ReplaceAll(body, "\\\n", "")
	}
	for line := range strings.Lines(body) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "\t"), end)
		if found && (rest == "\n" && !quoted || strings.Contains(rest, ")")) {
			return true
		}
	}
	return false
}
