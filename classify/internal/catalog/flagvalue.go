package catalog

import (
	"cmp"
	"slices"
	"strings"

	"permit-rpc/classify/internal/word"
)

// takeValues records a flag. Its first value starts at valueAt in the word at hand, or is the next word if that is 0.
func (r *reader) takeValues(name string, spec flag, valueAt int) {
	if len(spec.values) == 0 || (spec.optional && valueAt == 0) {
		value := r.words[r.at].Text[min(valueAt, len(r.words[r.at].Text)):]
		isBoolean := value == "true" || value == "false"
		if valueAt > 0 && (!isBoolean || r.isTested(name)) { // --dry-run=false means the opposite
			r.takeUnknownFlag(r.words[r.at].String(), valueAt)
		} else if spec.optional && name == r.leaf().emptyValue && r.at+1 < len(r.words) && r.words[r.at+1].Is("") {
			r.at++
		}
		r.noteFlag(name, word.Word{})
		return
	}
	for i, role := range spec.values {
		if i > 0 || valueAt == 0 {
			valueAt = 0
			if r.at+1 == len(r.words) {
				r.noteFlag(name, word.Word{})
				return
			}
			r.at++
		}
		value := r.words[r.at].From(valueAt)
		if i == 0 {
			r.noteFlag(name, value)
		}
		if role.takesRest() {
			if role == EachCommand && valueAt > 0 {
				r.noteUncertain("a command that is joined to " + name + " ends there; write it as a word of its own")
			}
			r.result.Inner, r.result.InnerRole = slices.Concat([]word.Word{value}, r.words[r.at+1:]), role
			return
		}
		if valueAt == 0 {
			r.checkOrder(value)
			if spec.isList && len(r.given.operands) == 0 {
				r.noteUncertain("the list after " + name + " may take the words that seem to be its operands; put it last")
			}
			if r.mayTakeForSubcommand(value) {
				r.noteUncertain("it may take " + value.String() + " for its subcommand; join the value to " + name)
			}
			if r.rescans() != "" && (mayLookLikeFlag(value) || value.Shape == word.Names) {
				r.noteUncertain("it may take " + value.String() + " for a flag; join the value to " + name)
			}
		}
		// Tools that share an entry differ in which flags take a value, and many take no flag for one.
		if valueAt == 0 && r.leaf().open && looksLikeLongFlag(value.Text) {
			r.noteUncertain(value.String() + " may be a flag, or the value of " + name)
		}
		if value.Many && (!value.EndsInToken() || (valueAt == 0 && r.at+1 < len(r.words))) {
			r.noteUncertain(value.String() + " could expand to zero or several words; put it in double quotes")
		}
		if role == Text && valueAt == 0 && r.mayTakeFlagsForFiles() {
			role = Path
		}
		if role != Text {
			r.result.Uses = append(r.result.Uses, Use{Role: role, Word: value, Index: r.at, Flag: name})
		}
	}
}

// checkAttached is for a one-letter flag's value. If that turns out empty, as in -e"$x", the flag takes the next word.
func (r *reader) checkAttached(name string, spec flag, valueAt int) {
	current, rest := r.words[r.at], r.words[r.at+1:]
	if len(rest) == 0 || spec.optional || current.From(valueAt).Filled("") != "" {
		return
	}
	if spec.values[0] != Text || r.isTested(name) || r.minds(&rest[0]) {
		r.noteUncertain(current.String() + " takes the next word if its value is empty; write the value as a word of its own")
	}
}

// skipEquals gives the start of the value in -o=x. Most newer parsers drop the sign, and getopt keeps it.
func (r *reader) skipEquals(name string, spec flag, valueAt int) int {
	current := r.words[r.at]
	value := current.From(valueAt)
	isData := spec.values[0] == Text && (value.Is("=") || !r.isTested(name))
	if isData || !strings.HasPrefix(value.Filled(""), "=") {
		return valueAt
	}
	r.noteUncertain("programs differ on whether the = in " + current.String() + " is a part of the value; write the value as a word of its own")
	if len(value.Text) > 1 && value.Text[0] == '=' && spec.values[0] != Exclude { // an exclusion must be sure
		valueAt++
	}
	return valueAt
}

// mayTakeForSubcommand is for programs that pick their subcommand before they know which flags have a value.
func (r *reader) mayTakeForSubcommand(value word.Word) bool {
	if r.leaf().style != "eager" || len(r.given.operands) > 0 {
		return false
	}
	if !value.IsKnown() {
		return !strings.ContainsAny(value.Text, "./=")
	}
	return len(narrow(r.below, len(r.levels), value.Text)) > 0
}

func (r *reader) rescans() string { return cmp.Or(r.leaf().traits.Rescans, r.result.Traits.Rescans) }

func mayLookLikeFlag(w word.Word) bool { return !w.Is("-") && (w.StartsWithDash() || w.MayBeFlag()) }

func looksLikeLongFlag(text string) bool {
	name, _, _ := strings.Cut(text, "=")
	return len(name) > 2 && name[:2] == "--" && name[2] != '-' && !strings.Contains(name, " ")
}
