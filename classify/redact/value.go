package redact

import "strings"

// value finds the value, bare or quoted, that starts at at.
func (sc *scanner) value(at int) span {
	if sc.peek(at) == '\\' && sc.peek(at+1) == '"' { // JSON inside a double-quoted word
		return sc.bare(at + 2)
	}
	quote := sc.peek(at)
	if quote != '"' && quote != '\'' {
		return sc.bare(at)
	}
	if quote == sc.quote { // it closes a string, so what follows is not quoted
		return sc.bare(at + 1)
	}
	length := strings.IndexAny(sc.text[at+1:], "\"'\n`")
	if length < 0 || sc.text[at+1+length] != quote {
		return sc.bare(at + 1)
	}
	text := sc.text[at+1 : at+1+length]
	if isReference(text) || strings.Contains(text, "$(") {
		return span{}
	}
	return span{at + 1, at + 1 + length, at + 2 + length}
}

// bare finds an unquoted value, which ends where a shell word or a JSON string would.
func (sc *scanner) bare(at int) span {
	end := at
	if sc.lastBare.start <= at { // going on from the last value keeps a=a=a=… linear
		end = max(at, sc.lastBare.end)
	}
	for end < len(sc.text) && !endsValue(sc.text[end]) {
		end++
	}
	sc.lastBare = span{start: at, end: end}
	if sc.peek(end) == '(' || isReference(sc.text[at:end]) {
		return span{}
	}
	if sc.text[end-1] == '}' && !strings.Contains(sc.text[at:min(end, at+64)], "{") { // it closes what the value stands in
		end--
	}
	return span{at, end, end}
}

func endsValue(c byte) bool {
	switch c {
	case '"', '\'', '`', ';', '|', '&', '<', '>', '(', ')', '\\':
		return true
	}
	return c <= ' '
}

// isReference reports whether a value only says where the secret is, or that there is none.
func isReference(value string) bool {
	switch value {
	case "", "true", "false", "null", "None", "string", "str", "{", "[":
		return true
	}
	if value[0] == '$' {
		// $TOKEN and ${TOKEN} are references; a hash such as $2b$10$… is not.
		return len(value) == 1 || !isDigit(value[1]) || len(value) == 2
	}
	return strings.HasPrefix(value, Mask) || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") ||
		strings.HasPrefix(value, "process.env") || strings.HasPrefix(value, "os.environ")
}

func (sc *scanner) ifRandom(value span) span {
	text := sc.text[value.start:value.end]
	if !looksRandom(text) || text[0] == '/' || strings.ContainsAny(text[:min(len(text), 64)], " []") {
		return span{}
	}
	return value
}
