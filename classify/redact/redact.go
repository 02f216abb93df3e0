// Package redact hides tokens, passwords and keys in text that is about to be stored or sent.
//
// It hides values and never code: a mask does not reach over a command substitution or into
// the next command, so whoever reads the result still sees all that would run.
package redact

import (
	"strings"
	"unicode/utf8"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Text replaces each secret in s by Mask. If there is none it returns s, without allocating.
func Text(s string) string {
	sc := scanner{text: s}
	for at := 0; at < len(s); {
		if !isWordByte(s[at]) {
			at = sc.punctuation(at)
			continue
		}
		end := sc.wordEnd(at)
		if secret := sc.secretAt(at, end); secret.found() {
			sc.hide(secret)
			end = max(end, secret.resume)
		}
		at = end
	}
	if sc.copied == 0 {
		return s
	}
	return string(sc.out) + s[sc.copied:]
}

// Clip is Text cut to at most limit bytes, between characters, with the count of bytes left out.
// It redacts before it cuts, since half of a token is no longer recognised.
func Clip(s string, limit int) (head string, omitted int) {
	s = Text(s)
	if len(s) <= limit {
		return s, 0
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit], len(s) - limit
}

// span is where a secret lies, and where scanning goes on after it. The zero value is no secret.
type span struct{ start, end, resume int }

func (s span) found() bool { return s.end > s.start }

type scanner struct {
	text   string
	out    []byte
	copied int  // text[:copied] is in out
	quote  byte // the quote that is open
	// flag is the short flag by which the current command takes a password.
	flag passwordFlag
	// settingEnd is the end of the word after "set": a name whose value is the next word.
	settingEnd int
	lastBare   span
}

func (sc *scanner) hide(secret span) {
	sc.out = append(append(sc.out, sc.text[sc.copied:secret.start]...), Mask...)
	sc.copied = secret.end
}

// punctuation keeps track of quotes and command ends, and returns where to go on.
func (sc *scanner) punctuation(at int) int {
	switch c := sc.text[at]; c {
	case '"', '\'':
		switch sc.quote {
		case 0:
			sc.quote = c
		case c:
			sc.quote = 0
		}
	case '\\':
		if next := sc.peek(at + 1); next == '\n' || next == '"' {
			return at + 2
		}
	case ';', '|', '&', '\n':
		if sc.quote == 0 {
			sc.flag = passwordFlag{}
		}
	}
	return at + 1
}

// secretAt finds the secret that the word text[start:end] is, or announces.
func (sc *scanner) secretAt(start, end int) span {
	word := sc.text[start:end]
	if token := sc.issuedToken(start, end); token.found() {
		return token
	}
	switch {
	case word == "-----BEGIN":
		return sc.privateKey(end)
	case word[0] == '-':
		return sc.afterFlag(start, end)
	case strings.HasPrefix(sc.text[end:], "://"):
		return sc.inURL(end + len("://"))
	case word == "Bearer" || word == "bearer":
		return sc.ifRandom(sc.value(sc.skipBlanks(end)))
	}
	if start > 0 && isVariableUse(sc.text[:start], sc.text[end:]) {
		return span{}
	}
	sc.noteProgram(word, end)
	return sc.afterName(word, end)
}

// isVariableUse tells $TOKEN and ${TOKEN:0:4} from ${TOKEN:-value}, by what is around the name.
func isVariableUse(before, after string) bool {
	if strings.HasSuffix(before, "${") {
		return !strings.HasPrefix(after, ":-") && !strings.HasPrefix(after, ":=")
	}
	return before[len(before)-1] == '$' && !strings.HasPrefix(strings.TrimLeft(after, " "), "=")
}

func (sc *scanner) peek(at int) byte {
	if at < len(sc.text) {
		return sc.text[at]
	}
	return 0
}

func (sc *scanner) wordEnd(at int) int {
	for at < len(sc.text) && isWordByte(sc.text[at]) {
		at++
	}
	return at
}

func (sc *scanner) skipBlanks(at int) int {
	for sc.peek(at) == ' ' || sc.peek(at) == '\t' {
		at++
	}
	return at
}

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool    { return c-'0' < 10 }
