package catalog

import "strings"

// usesNopt reports whether the program has npm's parser, which reads the words of all its subcommands.
func (r *reader) usesNopt() bool { return r.levels[0].style == "nopt" }

// checkNoptWord is for the words that nopt reads otherwise. It makes two words of --flag=value whether or not the flag
// takes a value, and a flag that takes none still takes a true or a false.
func (r *reader) checkNoptWord() {
	current, before := r.words[r.at], r.words[r.at-1]
	switch {
	case current.StartsWithDash() && strings.Contains(current.Filled(""), "=-"):
		r.noteUncertain("it may take the value in " + current.String() + " for a flag")
	case len(r.given.operands) == 0 && before.StartsWithDash() && current.IsOneOf("true", "false", "null", "always"):
		r.noteUncertain(current.Text + " may be an operand, or the value of " + before.String())
	}
}
