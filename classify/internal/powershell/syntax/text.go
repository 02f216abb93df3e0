package syntax

import (
	"slices"
	"strings"
)

// textBuilder gathers the parts of a Text.
type textBuilder struct {
	parts   []Expression
	literal strings.Builder
}

func (b *textBuilder) add(part Expression) {
	b.flush()
	b.parts = append(b.parts, part)
}

func (b *textBuilder) flush() {
	if b.literal.Len() > 0 {
		b.parts = append(b.parts, Literal(b.literal.String()))
		b.literal.Reset()
	}
}

func (b *textBuilder) text(bare bool) *Text {
	b.flush()
	return &Text{Parts: b.parts, Bare: bare && b.parts != nil}
}

// bareWord reads an argument that does not start with a quote. Quotes may follow inside it.
func (p *parser) bareWord() *Text {
	var b textBuilder
	bare, start := true, p.at
	if endsArgument(p.peek()) || strings.HasPrefix(p.rest(), "--%") || isOneOf(p.peek(), "#]") {
		p.unexpected()
	}
	if isOneOf(p.peek(), dashes) && (p.peek() != '-' || p.second() > '~') {
		p.fail("this dash is not understood")
	}
	if p.peek() == '.' && isOneOf(p.second(), "$"+singleQuotes+doubleQuotes) {
		p.fail("PowerShell takes this dot for an argument of its own")
	}
	for !endsArgument(p.peek()) {
		switch r := p.peek(); {
		case isOneOf(r, "({<>") || isOddSpace(r):
			p.unexpected()
		case isOneOf(r, singleQuotes):
			bare = false
			p.singleQuoted(&b)
		case isOneOf(r, doubleQuotes):
			bare = false
			p.doubleQuoted(&b)
		case r == '`':
			bare = false
			if isLineEnd(p.second()) || (p.at == start && (isOneOf(p.second(), " \t") || isOddSpace(p.second()))) {
				p.unexpected()
			}
			p.escape(&b)
		case r == '$':
			if p.second() == '(' {
				p.fail("$( in a word must be quoted")
			}
			p.expansion(&b, false)
		default:
			b.literal.WriteRune(p.next())
		}
	}
	if strings.HasPrefix(p.text[start:], ":") && (!bare || strings.Contains(p.text[start:p.at], "$")) {
		p.fail("a word that starts with a colon must be quoted") // PowerShell first tries it as a label
	}
	word := b.text(bare)
	word.IsWord = true
	if hasBraceAndExpansion(word) {
		p.fail("a word with a brace and a variable must be quoted as a whole")
	}
	return word
}

// hasBraceAndExpansion picks a word such as a'{0}'$b. PowerShell makes a format string of it, and leaves those braces unescaped.
func hasBraceAndExpansion(word *Text) bool {
	return len(word.Parts) > 1 && slices.ContainsFunc(word.Parts, func(part Expression) bool {
		literal, _ := part.(Literal)
		return strings.ContainsAny(string(literal), "{}")
	})
}

// takeDoubled reports whether the quote that was just taken is followed by another, and so stands for that one.
func (p *parser) takeDoubled(b *textBuilder, quotes string) bool {
	doubled := isOneOf(p.peek(), quotes)
	if doubled {
		b.literal.WriteRune(p.next())
	}
	return doubled
}

func (p *parser) singleQuoted(b *textBuilder) {
	p.next()
	for {
		switch r := p.next(); {
		case r == end:
			p.fail("a quote is not closed")
			return
		case !isOneOf(r, singleQuotes):
			b.literal.WriteRune(r)
		case !p.takeDoubled(b, singleQuotes):
			return
		}
	}
}

func (p *parser) doubleQuoted(b *textBuilder) {
	p.next()
	for {
		switch r := p.peek(); {
		case r == end:
			p.fail("a quote is not closed")
			return
		case isOneOf(r, doubleQuotes):
			p.next()
			if !p.takeDoubled(b, doubleQuotes) {
				return
			}
		default:
			p.expandable(b, false)
		}
	}
}

// expandable reads one character, escape or expansion.
func (p *parser) expandable(b *textBuilder, inHereString bool) {
	switch p.peek() {
	case '`':
		p.escape(b)
	case '$':
		p.expansion(b, inHereString)
	default:
		b.literal.WriteRune(p.next())
	}
}

func (p *parser) escape(b *textBuilder) {
	p.next()
	r := p.next()
	if at := strings.IndexRune("abfnrtv", r); at >= 0 {
		r = rune("\a\b\f\n\r\t\v"[at])
	} else if r == end || isOneOf(r, "0eu") { // a NUL, and two that only version 7 knows
		p.fail("this escape is not understood")
		return
	}
	b.literal.WriteRune(r)
}

// expansion reads what starts with $ inside a string.
func (p *parser) expansion(b *textBuilder, inHereString bool) {
	if p.second() != '(' {
		if variable := p.variable(); variable != nil {
			b.add(variable)
		} else if p.take("$") {
			b.literal.WriteByte('$')
		}
		return
	}
	start := p.at
	b.add(p.primary())
	// PowerShell finds its end by counting parentheses, quoted or not, and first takes one layer off doubled quotes.
	source := p.text[start:p.at]
	depth, previous := 0, rune(0)
	for i, r := range source {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		endsElsewhere := r == ')' && (depth == 0) != (i == len(source)-1)
		losesQuote := !inHereString && isOneOf(r, doubleQuotes) && isOneOf(previous, doubleQuotes+"`")
		if endsElsewhere || losesQuote {
			p.fail("PowerShell may end this $( elsewhere")
		}
		previous = r
	}
}

// hereString reads @'…'@ and @"…"@.
func (p *parser) hereString() Expression {
	p.next()
	quotes := singleQuotes
	if isOneOf(p.next(), doubleQuotes) {
		quotes = doubleQuotes
	}
	p.takeWhile(func(r rune) bool { return r == ' ' || r == '\t' })
	if !p.take("\r\n") && !p.take("\n") {
		p.fail("a here-string starts at the end of a line")
	}
	var b textBuilder
	for lineEnd := ""; ; {
		if isOneOf(p.peek(), quotes) && p.second() == '@' {
			p.next()
			p.next()
			return b.text(false)
		}
		b.literal.WriteString(lineEnd)
		for p.peek() != end && !isLineEnd(p.peek()) {
			if quotes == singleQuotes {
				b.literal.WriteRune(p.next())
			} else if p.peek() == '`' && isLineEnd(p.second()) {
				p.unexpected()
			} else {
				p.expandable(&b, true)
			}
		}
		start := p.at
		if !p.take("\r\n") && !p.take("\n") {
			p.fail("a here-string is not closed, or holds a lone carriage return")
			return nil
		}
		lineEnd = p.text[start:p.at]
	}
}

// variable takes $name, ${name} or $env:name. It gives nil and takes nothing if the $ stands for itself.
func (p *parser) variable() *Variable {
	if p.peek() != '$' {
		return nil
	}
	if p.take("$?") {
		return p.endVariable(&Variable{Name: "?"})
	}
	second := p.second()
	if isOneOf(second, "$^:") || second > '~' {
		p.unexpected()
	}
	if !isNameRune(second) && second != '{' {
		return nil
	}
	p.next()
	braced := p.take("{")
	variable := &Variable{Name: p.takeWhile(isNameRune)}
	if strings.EqualFold(variable.Name, "env") && p.take(":") {
		variable.Name, variable.Env = p.takeWhile(isNameRune), true
	}
	if variable.Name == "" {
		p.unexpected()
	}
	if braced { // anything else in braces is a path, which is read or written
		p.expect("}")
		return variable
	}
	return p.endVariable(variable)
}

// endVariable refuses what PowerShell would take for more of the name.
func (p *parser) endVariable(variable *Variable) *Variable {
	if r := p.peek(); r == ':' || r == '?' || isNameRune(r) || (r > '~' && !isOneOf(r, singleQuotes+doubleQuotes)) {
		p.fail("the name of this variable is not understood")
	}
	return variable
}
