package bash

import (
	"slices"
	"strings"
	"sync"

	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

// specialInBrackets negate a set or make a range, unless they are quoted.
const specialInBrackets = "!^-"

var globEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `!`, `\!`, `^`, `\^`, `-`, `\-`)
})

// appendMatches appends the paths that a field matches, or else the field itself.
func (c *command) appendMatches(words []word.Word, f field) []word.Word {
	style := record.UnixGlob
	if c.dialect() == zsh {
		style = record.RecursiveGlob
		if strings.Contains(f.pattern, "***") { // which follows symlinks
			style = record.UnknownGlob
		}
	}
	if c.dialect() == posix && strings.Contains(f.pattern, "[^") { // to dash, the ^ may be one of the set
		style = record.UnknownGlob
	}
	all := c.rec.Glob(words, f.Word, f.pattern, style)
	isUnmatched := func(w word.Word) bool { return !w.IsKnown() || w.Text == f.Text }
	if c.dialect() == zsh && f.pattern != "" && slices.ContainsFunc(all[len(words):], isUnmatched) { // which is an error there
		c.in.mayAbort(c.state)
	}
	return all
}
