package redact

import "strings"

// shortestToken is the least length of a token that is known by its prefix.
const shortestToken = 20

// tokenPrefixes are how services start the tokens they issue.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-", "gsk_",
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "shpat_", "sntrys_", "sbp_",
	"xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "xai-",
	"AKIA", "ASIA", "AIza", "AGE-SECRET-KEY-", "npm_", "pypi-", "hf_", "dop_v1_", "dckr_pat_", "lin_api_", "tskey-",
}

// issuedToken recognises a word that is a token by its shape alone.
func (sc *scanner) issuedToken(start, end int) span {
	word := sc.text[start:end]
	if sc.peek(end) == '.' && (strings.HasPrefix(word, "eyJ") || word == "ya29" || word == "SG" || word == "hvs") {
		for sc.peek(end) == '.' && isWordByte(sc.peek(end+1)) {
			end = sc.wordEnd(end + 1)
		}
		if end-start >= shortestToken && looksRandom(sc.text[start:end]) {
			return span{start, end, end}
		}
		return span{}
	}
	if len(word) < shortestToken {
		return span{}
	}
	for _, prefix := range tokenPrefixes {
		if word[0] == prefix[0] && strings.HasPrefix(word, prefix) && hasLongRun(word[len(prefix):]) {
			return span{start, end, end}
		}
	}
	return span{}
}

// hasLongRun tells a token's body from a name made of words, such as npm_config_registry.
func hasLongRun(body string) bool {
	for run := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(run) >= 16 || len(run) >= 8 && looksRandom(run) {
			return true
		}
	}
	return false
}

// looksRandom tells a generated value from a word of prose or code.
func looksRandom(value string) bool {
	if len(value) >= 24 {
		return true
	}
	digits, capitals := 0, 0
	for i := range len(value) {
		switch c := value[i]; {
		case isDigit(c):
			digits++
		case c-'A' < 26:
			capitals++
		}
	}
	return len(value) >= 6 && digits > 0 || len(value) >= 12 && capitals >= 4
}

// inURL finds the password, or the lone token, before the host that starts at or after at.
func (sc *scanner) inURL(at int) span {
	authority := sc.text[at:]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'`;|()<>"); end >= 0 {
		authority = authority[:end]
	}
	host := strings.LastIndexByte(authority, '@')
	if host < 0 {
		return span{}
	}
	user, password, paired := strings.Cut(authority[:host], ":")
	switch {
	case len(user) >= shortestToken && looksRandom(user):
		return span{at, at + host, at + host}
	case paired && !isReference(password):
		return span{at + len(user) + 1, at + host, at + host}
	}
	return span{}
}

// privateKey finds the body of a PEM block whose header goes on at at.
func (sc *scanner) privateKey(at int) span {
	header := sc.text[at:min(at+48, len(sc.text))]
	kind, _, closed := strings.Cut(header, "-----")
	if !closed || !strings.Contains(kind, "PRIVATE KEY") {
		return span{}
	}
	var body span
	for at += len(kind) + len("-----"); ; {
		for isKeySeparator(sc.peek(at)) {
			if at++; sc.text[at-1] == '\\' && (sc.peek(at) == 'n' || sc.peek(at) == 'r') {
				at++
			}
		}
		end := at
		for c := sc.peek(end); isLetter(c) || isDigit(c) || c == '+' || c == '/' || c == '='; c = sc.peek(end) {
			end++
		}
		// Only the last line of a key is short.
		last := strings.HasPrefix(strings.TrimLeft(sc.text[end:min(end+16, len(sc.text))], " \t\r\n\\nr"), "-----END")
		if end == at || end-at < 16 && !last {
			return body
		}
		if !body.found() {
			body.start = at
		}
		body.end, body.resume, at = end, end, end
	}
}

func isKeySeparator(c byte) bool { return c == '\n' || c == '\r' || c == ' ' || c == '\t' || c == '\\' }
