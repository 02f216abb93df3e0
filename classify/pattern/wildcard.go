// Package pattern matches the two kinds of pattern that a config holds: wildcards and paths.
package pattern

import "unicode/utf8"

// Wildcard reports whether pattern matches the whole of text. In it, * stands for any run of
// characters and ? for one; all else is literal.
func Wildcard(pattern, text string) bool {
	// Only the latest star is ever retried, so no pattern takes exponential time.
	p, t := 0, 0
	afterStar, retry := -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			if p == len(pattern) {
				return true
			}
			afterStar, retry = p, t
		case p < len(pattern) && pattern[p] == '?':
			p, t = p+1, t+firstRuneLen(text[t:])
		case p < len(pattern) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterStar >= 0:
			retry += firstRuneLen(text[retry:])
			p, t = afterStar, retry
		default:
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

func firstRuneLen(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}
