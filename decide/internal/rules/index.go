package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/classify/pattern"
	"permit-rpc/internal/grant"
)

// fewRules is the number up to which trying every rule is quicker than looking any up.
const fewRules = 8

// A gram is a hash of three bytes in a row, whatever their letter case.
type gram uint16

func gramAt(text string, i int) gram {
	const lowerCase, spread = 0x202020, 0x9E3779B1
	bytes := uint32(text[i]) | uint32(text[i+1])<<8 | uint32(text[i+2])<<16
	return gram((bytes | lowerCase) * spread >> 16)
}

// index narrows many rules down to the few that could match a text. Each rule is filed under the
// rarest gram that a match must hold, so a search costs by the text's length, not the rules' number.
type index struct {
	always []*Rule
	filed  map[gram][]*Rule
	used   []uint64 // a bit for each key of filed, which spares nearly all look-ups
}

func newIndex(rules []*Rule) index {
	if len(rules) <= fewRules {
		return index{always: rules}
	}
	grams, count := make([][]gram, len(rules)), map[gram]int{}
	for i, rule := range rules {
		for _, fragment := range rule.fragments() {
			for at := range len(fragment) - 2 {
				g := gramAt(fragment, at)
				grams[i] = append(grams[i], g)
				count[g]++
			}
		}
	}
	x := index{filed: map[gram][]*Rule{}, used: make([]uint64, 1<<16/64)}
	for i, rule := range rules {
		if len(grams[i]) == 0 {
			x.always = append(x.always, rule)
			continue
		}
		rarest := slices.MinFunc(grams[i], func(a, b gram) int { return count[a] - count[b] })
		x.filed[rarest] = append(x.filed[rarest], rule)
		x.used[rarest/64] |= 1 << (rarest % 64)
	}
	return x
}

func (x *index) empty() bool { return len(x.always) == 0 && len(x.filed) == 0 }

// candidates returns, in the config's order, rules among which are all that match one of the texts.
// The caller must not change the result.
func (x *index) candidates(texts ...string) []*Rule {
	if len(x.filed) == 0 {
		return x.always
	}
	var hits []gram
	for _, text := range texts {
		for at := range len(text) - 2 {
			if g := gramAt(text, at); x.used[g/64]&(1<<(g%64)) != 0 && !slices.Contains(hits, g) {
				hits = append(hits, g)
			}
		}
	}
	if hits == nil {
		return x.always
	}
	found := slices.Clone(x.always)
	for _, g := range hits {
		found = append(found, x.filed[g]...)
	}
	slices.SortFunc(found, byOrder)
	return found
}

func byOrder(a, b *Rule) int { return a.order - b.order }

// fragments lists texts that the command, or else the path, host or tool name, of a match must hold.
func (r *Rule) fragments() []string {
	switch {
	case r.HasCommand():
		wildcardLiterals := func(command string) []string { return literals(strings.TrimSuffix(command, " *")) }
		return append(inEvery(r.commands, wildcardLiterals), regexLiterals(r.commandRegex)...)
	case r.paths != nil:
		return inEvery(r.paths, pattern.Path.Fragments)
	case r.pathRegex != nil:
		// The slashes of a path may be backslashes.
		return strings.Split(strings.Join(regexLiterals(r.pathRegex), "/"), "/")
	case r.Host != "":
		return literals(r.Host)
	case r.looseTool != "":
		return literals(r.looseTool)
	case grant.IsKind(r.Tool):
		return nil
	}
	return literals(classify.StandsFor(r.Tool))
}

// inEvery returns the fragments that all readings of a pattern have.
func inEvery[T any](readings []T, fragmentsOf func(T) []string) (common []string) {
	for i, reading := range readings {
		own := fragmentsOf(reading)
		if i > 0 {
			own = slices.DeleteFunc(own, func(fragment string) bool { return !slices.Contains(common, fragment) })
		}
		common = own
	}
	return common
}

func literals(wildcard string) []string {
	return strings.FieldsFunc(wildcard, func(r rune) bool { return r == '*' || r == '?' })
}

func regexLiterals(compiled *regexp.Regexp) (found []string) {
	if compiled == nil {
		return nil
	}
	tree, err := syntax.Parse(compiled.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	for pending := []*syntax.Regexp{tree}; len(pending) > 0; pending = pending[1:] {
		switch node := pending[0]; {
		case node.Op == syntax.OpConcat || node.Op == syntax.OpCapture:
			pending = append(pending, node.Sub...)
		case node.Op == syntax.OpLiteral && node.Flags&syntax.FoldCase == 0:
			found = append(found, string(node.Rune))
		}
	}
	return found
}
