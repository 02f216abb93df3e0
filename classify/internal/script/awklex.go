package script

import "strings"

// awkLexer splits an awk program into tokens. Its one hard question is whether a slash divides
// or opens a regular expression, and it gives up wherever gawk, mawk and BSD awk may disagree.
type awkLexer struct {
	cursor
	tokens tokens
	// open holds the brackets not yet closed, with 'c' for the parenthesis of if, while or for.
	open []byte
	// afterCondition says that the last token closed a 'c'.
	afterCondition bool
}

func lexAwk(program string) (_ tokens, stoppedAt int, ok bool) {
	l := awkLexer{cursor: cursor{text: program}}
	for l.skip(" \t"); !l.done(); l.skip(" \t") {
		if start := l.at; !l.step() {
			return l.tokens, start, false
		}
	}
	return l.tokens, len(program), len(l.open) == 0
}

func (l *awkLexer) last() token { return l.tokens.at(len(l.tokens) - 1) }

func (l *awkLexer) emit(kind tokenKind, text string) bool {
	l.tokens, l.afterCondition = append(l.tokens, token{kind, text}), false
	return true
}

func (l *awkLexer) step() bool {
	switch b := l.peek(); {
	case b == '#':
		return !strings.ContainsAny(l.until("\n"), "\r\x00")
	case b == '\\':
		splitsWord := l.at > 0 && !oneOf(" \t,;{}()", l.text[l.at-1])
		return l.accept("\\\n") && (!splitsWord || oneOf(" \t", l.peek()))
	case b == '"':
		return l.quoted()
	case b == '/':
		return l.slash()
	case isLetter(b):
		return l.emit(name, l.while(isNameByte))
	case isDigit(b) || b == '.':
		return l.number()
	}
	return l.operator()
}

func (l *awkLexer) number() bool {
	text := l.skip("0123456789.")
	if oneOf("eE", l.peek()) {
		l.next()
		l.skip("+-")
		if l.while(isDigit) == "" {
			return false
		}
	}
	if oneOf("xX", l.peek()) { // a hexadecimal number in some, a name in others
		l.next()
		if l.skip("0123456789abcdefABCDEF"); isNameByte(l.peek()) {
			return false
		}
	}
	return l.emit(number, text)
}

func (l *awkLexer) quoted() bool {
	l.next()
	start, kind := l.at, literal
	for l.until("\"\\\n\x00"); l.accept(`\`); l.until("\"\\\n\x00") {
		l.next()
		kind = computed
	}
	return l.accept(`"`) && l.emit(kind, l.text[start:l.at-1])
}

// endsValue reports whether an operand may end with the token.
func endsValue(t token) bool {
	switch t.kind {
	case none:
		return false
	case symbol:
		return t.is(")", "]", "++", "--")
	case name:
		return !t.is("print", "printf", "return", "do", "else", "in", "exit")
	default:
		return true
	}
}

func (l *awkLexer) slash() bool {
	l.next()
	switch last := l.last(); {
	case l.afterCondition, last.is("++", "--", "$", "length", "getline", "case", "in"), last == token{computed, "/"}:
		return false
	case endsValue(last):
		return !l.mayOpenWithEquals() && l.emit(symbol, "/")
	}
	for !l.done() {
		switch l.next() {
		case '/':
			return l.emit(computed, "/")
		case '\n', 0:
			return false
		case '\\':
			l.next()
		case '[':
			if !l.bracket() {
				return false
			}
		}
	}
	return false
}

// mayOpenWithEquals reports whether gawk could take a /= for a regular expression, as it does after a value that it cannot assign.
func (l *awkLexer) mayOpenWithEquals() bool {
	ahead := l.cursor
	if !ahead.accept("=") {
		return false
	}
	ahead.until("/\n")
	return ahead.peek() == '/' || strings.HasSuffix(l.text[:ahead.at], `\`)
}

// bracket reads the rest of a [...]. An awk that ends the expression at a slash in it is left
// with an open bracket, and refuses the program; that holds only if the brackets are plain.
func (l *awkLexer) bracket() bool {
	l.accept("^")
	tricky, slash := l.accept("]"), false
	for !l.done() {
		switch l.next() {
		case ']':
			return !tricky || !slash
		case '\n', 0:
			return false
		case '/':
			slash = true
		case '\\':
			tricky = oneOf("[]", l.next()) || tricky
		case '[':
			tricky = true
			if oneOf(".=", l.peek()) || l.accept(":") && (l.while(isLetter) == "" || !l.accept(":]")) {
				return false
			}
		}
	}
	return false
}

func (l *awkLexer) operator() bool {
	for _, pair := range [...]string{"&&", "||", "|&", ">>", ">=", "<=", "==", "!=", "++", "--"} {
		if l.accept(pair) {
			return l.emit(symbol, pair)
		}
	}
	b := l.next()
	text := l.text[l.at-1 : l.at]
	switch b {
	case '(', '[', '{':
		if b == '(' && l.last().is("if", "while", "for", "switch") {
			b = 'c'
		}
		l.open = append(l.open, b)
	case ')', ']', '}':
		return l.closing(text)
	}
	return oneOf("c([{\n;,+-*%^!<>|?:~$=@", b) && l.emit(symbol, text)
}

func (l *awkLexer) closing(text string) bool {
	if len(l.open) == 0 {
		return false
	}
	opener := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	l.emit(symbol, text)
	l.afterCondition = opener == 'c'
	return among(" () c) [] {} ", string(opener)+text)
}
