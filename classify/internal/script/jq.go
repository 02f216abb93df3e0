package script

import "strings"

// Jq inspects a filter for jq, gojq, jaq or gh's --jq.
func Jq(program string) Findings {
	var f Findings
	ts, ok := lexJq(program)
	if !ok {
		f.doubt("its jq filter is not understood")
	}
	var open []string
	for i, t := range ts {
		switch {
		case t.is("(", "[", "{"):
			open = append(open, t.text)
		case t.is(")", "]", "}") && len(open) > 0:
			open = open[:len(open)-1]
		case t.kind != name, len(open) > 0 && open[len(open)-1] == "{" && isObjectKey(ts, i):
		case t.is("env", "ENV"): // "$ ENV" is $ENV too
			if variable, named := ts.subscript(i + 1); named {
				f.note(&f.Variables, variable)
			} else if next := ts.at(i + 1); next.kind == member {
				f.note(&f.Variables, next.text)
			} else {
				f.AllVariables = true
			}
		case t.is("import", "include", "modulemeta"):
			f.doubt("its jq filter uses %s, which reads other files", t.text)
		}
	}
	return f
}

func isObjectKey(ts tokens, i int) bool {
	return ts.at(i-1).is("{") || ts.at(i-1).is(",") && ts.at(i+1).is(":", "}")
}

type jqLexer struct {
	cursor
	tokens tokens
	// open holds the parentheses not yet closed: true for the \( in a string.
	open []bool
}

func lexJq(program string) (tokens, bool) {
	l := jqLexer{cursor: cursor{text: program}}
	for l.skip(" \t\r\n"); !l.done(); l.skip(" \t\r\n") {
		if !l.step() {
			return l.tokens, false
		}
	}
	return l.tokens, len(l.open) == 0
}

func (l *jqLexer) emit(kind tokenKind, text string) bool {
	l.tokens = append(l.tokens, token{kind, text})
	return true
}

func (l *jqLexer) step() bool {
	start := l.at
	switch b := l.next(); {
	case b == '#': // versions differ on what continues a comment, and what ends it
		comment := l.until("\n")
		return !strings.HasSuffix(comment, `\`) && !strings.ContainsAny(comment, "\r\x00")
	case b == '"':
		return l.quoted(literal)
	case b == '.' && l.accept("."):
	case b == '.' && isLetter(l.peek()):
		return l.emit(member, l.while(isNameByte))
	case isLetter(b):
		l.while(isNameByte)
		return l.emit(name, l.text[start:l.at])
	case isDigit(b):
		l.skip("0123456789.")
	case b == '(':
		l.open = append(l.open, false)
	case b == ')':
		if len(l.open) == 0 {
			return false
		}
		inString := l.open[len(l.open)-1]
		l.open = l.open[:len(l.open)-1]
		return l.emit(symbol, ")") && (!inString || l.quoted(computed))
	case !oneOf(".[]{}|,:;=!<>+-*/%?$@", b):
		return false
	}
	return l.emit(symbol, l.text[start:l.at])
}

// quoted reads a string up to its end or to the next \(.
func (l *jqLexer) quoted(kind tokenKind) bool {
	start := l.at
	for l.until("\"\\\x00"); l.accept(`\`); l.until("\"\\\x00") {
		if kind = computed; l.next() == '(' {
			l.open = append(l.open, true)
			return l.emit(computed, "") && l.emit(symbol, "(")
		}
	}
	return l.accept(`"`) && l.emit(kind, l.text[start:l.at-1])
}
