package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var units = []string{"", "kb", "mb", "gb", "tb"}

func isHexDigit(r rune) bool { return isOneOf(r, "0123456789abcdefABCDEF") }

// number reads one in an expression.
func (p *parser) number() Expression {
	start := p.at
	if strings.HasPrefix(p.rest(), "0x") && isHexDigit(firstRune(p.rest()[len("0x"):])) {
		p.take("0x")
		p.takeWhile(isHexDigit)
	} else {
		p.takeWhile(isDigit)
		if p.peek() == '.' && isDigit(p.second()) {
			p.next()
			p.takeWhile(isDigit)
		}
	}
	unit := strings.ToLower(p.takeWhile(isLetter))
	// At the start of a statement, 7z is the name of a command.
	endsPlainly := endsArgument(p.peek()) || isOneOf(p.peek(), "]+-*/%=") || startsRange(p.rest())
	if !endsPlainly || !slices.Contains(units, unit) {
		p.fail("this number is not understood")
		return nil
	}
	return &Text{Parts: []Expression{Literal(p.text[start:p.at])}, IsNumber: true}
}

func startsRange(text string) bool {
	rest, found := strings.CutPrefix(text, "..")
	return found && isOneOf(firstRune(rest), "0123456789-$(")
}

// numberPattern matches what either version takes for a number among a command's arguments.
var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	const sign = `[-+–—―]?`
	return regexp.MustCompile(`(?i)^` + sign + `(0x[0-9a-f]*|0b[01]*|(\d+\.?\d*|\.\d+)(e` + sign + `\d+)?)(u?[lsy]?|[dn])([kmgtp]b)?$`)
})

// IsRespelled reports whether the text is a number in an expression that PowerShell may print otherwise, as 1024 for 1kb.
func (t *Text) IsRespelled() bool {
	if !t.IsNumber {
		return false
	}
	literal, _ := t.Parts[0].(Literal)
	return isRespelled(string(literal))
}

// isRespelled reports whether a word is a number, and may not be spelled as PowerShell would print it.
func isRespelled(word string) bool {
	if number, err := strconv.Atoi(word); err == nil && strconv.Itoa(number) == word {
		return false
	}
	return isOneOf(firstRune(word), "0123456789.+-") && numberPattern().MatchString(word)
}
