package shell

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
	"permit-rpc/classify/redact"
)

const (
	maxLevelWords  = 16
	maxLevelLength = 400
)

// naming is how grants and rules refer to a command. It implements effect.Names.
type naming struct {
	part      *effect.Part
	wholeLine *wholeLine
	// layers has the words as written, and then without each wrapper in turn; words is the last of them.
	layers [][]word.Word
	words  []word.Word
	// firstLayer spares most commands an allocation.
	firstLayer [1][]word.Word
	// runners are the wrappers that add something of their own: "uv run".
	runners     []string
	assignments []assignment
	// settings are the assignments that make it another action, as "NAME=*".
	settings []string
	// action is the program and its subcommands, and rest the words after them. Global options are in neither.
	action []string
	rest   []word.Word
	// heavier are the flags that make it another action. heavierEnd is the place of the last in words.
	heavier    []string
	heavierEnd int
	class      effect.Class
	// paths has the resolved paths by their place in words, and elsewhere a working directory that matters.
	paths     map[int]string
	elsewhere string
	redirects []string
	// aliases are the commands that it was found to hold or to stand for: "git push" for "git-push".
	aliases []string

	// unsure says that only the exact level covers it; bare, that its action alone could run anything.
	unsure, bare bool
	// unresolved says that it has an effect that could not be worked out.
	unresolved bool
	// needsLine says that what it does depends on the rest of the line.
	needsLine bool

	identity   string
	identified int

	exact, resolved           cached[string]
	covering, spelled, spared cached[[]string]
}

// wholeLine is shared by a line's commands, so that it is hashed once.
type wholeLine struct {
	text string
	sum  cached[string]
}

func (l *wholeLine) digest() string { return l.sum.get(func() string { return digest(l.text) }) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

type cached[T any] struct{ value atomic.Pointer[T] }

func (c *cached[T]) get(compute func() T) T {
	if c.value.Load() == nil {
		c.value.Store(new(compute()))
	}
	return *c.value.Load()
}

// identity tells apart the rounds of a loop over one piece of text.
func identity(part *effect.Part) string {
	n := part.Names.(*naming)
	if n.identified != len(n.layers) || n.identity == "" {
		n.identified, n.identity = len(n.layers), part.Text+spell(n.words)+strings.Join(spellAssignments(n.assignments), " ")
		if len(n.identity) > maxLevelLength { // it is hashed once for each effect
			n.identity = digest(n.identity)
		}
	}
	return n.identity
}

func (n *naming) Spellings() []string {
	return n.spelled.get(func() []string {
		spellings := slices.Concat(n.allowSpellings(true), n.aliases)
		for _, layer := range n.layers {
			if len(layer) > 0 {
				words := texts(layer)
				spellings = append(spellings, strings.Join(words, " "))
				words[0] = path.Base(words[0])
				spellings = append(spellings, strings.Join(words, " "))
			}
		}
		slices.Sort(spellings)
		return slices.Compact(spellings)
	})
}

func (n *naming) AllowSpellings() []string {
	return n.spared.get(func() []string { return n.allowSpellings(false) })
}

// allowSpellings leaves out only what is harmless, unless everything is wanted.
func (n *naming) allowSpellings(everything bool) (spellings []string) {
	if len(n.words) == 0 {
		return []string{n.part.Text}
	}
	var assigned []string
	for _, each := range n.assignments {
		assigned = append(assigned, each.name+"="+each.value.String())
	}
	spellings = append(spellings, strings.Join(append(assigned, texts(n.layers[0])...), " "))
	if !everything && (len(n.settings) > 0 || n.unsure && n.class <= effect.Unknown && n.hidesCode()) {
		return spellings
	}
	for _, layer := range n.layers {
		spellings = append(spellings, strings.Join(texts(layer), " "))
	}
	if len(n.action) > 0 && (everything || len(n.heavier) == 0 || n.heavierEnd >= len(n.words)-len(n.rest) && n.class != effect.Inline) {
		spellings = append(spellings, strings.Join(slices.Concat(n.action, texts(n.rest)), " "))
	}
	return slices.Compact(spellings)
}

func (n *naming) hidesCode() bool {
	return slices.ContainsFunc(n.assignments, func(each assignment) bool { return each.sway() == steering })
}

func (n *naming) Covering() []string {
	return n.covering.get(func() []string {
		var levels []string
		if !n.unsure && len(n.words) > 0 {
			levels = n.prefixes()
		}
		if !n.dependsOnLine() { // the forms that a person would type
			if levels = append(levels, "="+n.part.Text); !n.isSpelledAsWritten() {
				levels = append(levels, "="+n.spelling(nil))
			}
		}
		return append(levels, n.Exact())
	})
}

func (n *naming) prefixes() []string {
	levels := n.actionLevels(nil)
	if len(n.runners) > 0 {
		levels = append(levels, n.actionLevels(n.runners)...)
		if n.class >= effect.Project && len(n.settings) == 0 {
			levels = append(levels, leadingWords(n.runners, 1)...)
		}
	}
	if len(n.settings) > 0 {
		return levels
	}
	if len(n.heavier) == 0 {
		levels = append(levels, leadingWords(slices.Concat(n.action, knownPrefix(n.rest)), len(n.action)+1)...)
	}
	for _, layer := range n.layers {
		levels = append(levels, leadingWords(knownPrefix(layer), len(layer)-len(n.words)+n.heavierEnd+1)...)
	}
	return levels
}

// actionLevels runs from the program to the action itself, which comes last.
func (n *naming) actionLevels(runners []string) (levels []string) {
	words := slices.Concat(runners, n.action)
	switch {
	case len(n.heavier) == 0:
		levels = leadingWords(words, len(runners)+1)
	case n.class != effect.Inline:
		levels = leadingWords(words[:len(words)-1], len(runners)+1)
		fallthrough
	default:
		levels = append(levels, strings.Join(quoteAll(words), " ")+" "+strings.Join(n.heavier, " "))
	}
	if len(n.settings) > 0 {
		for i, level := range levels {
			levels[i] = strings.Join(n.settings, " ") + " " + level
		}
	}
	return levels
}

func leadingWords(words []string, atLeast int) (levels []string) {
	level := ""
	for i, each := range words[:min(len(words), maxLevelWords)] {
		if level += quote(each); i+1 >= atLeast {
			levels = append(levels, level)
		}
		level += " "
	}
	return levels
}

func knownPrefix(words []word.Word) (known []string) {
	for _, each := range words[:min(len(words), maxLevelWords)] {
		if !each.IsKnown() || len(each.Text) > maxLevelLength {
			break
		}
		known = append(known, each.Text)
	}
	return known
}

func (n *naming) Offered() (levels []string, suggested string) {
	if suggested = n.Exact(); n.unsure || len(n.action) == 0 {
		return []string{suggested}, suggested
	}
	levels = slices.DeleteFunc(n.actionLevels(nil), func(level string) bool { return presentable(level, "") != level })
	if len(levels) > 0 && !n.bare && n.class != effect.Inline {
		suggested = levels[len(levels)-1]
	}
	return append(levels, n.Exact()), suggested
}

func (n *naming) Exact() string {
	return n.exact.get(func() string { return "=" + n.level(nil, nil) })
}

func (n *naming) Resolved() string {
	return n.resolved.get(func() string {
		context := n.redirects
		if n.elsewhere != "" {
			context = append(slices.Clip(context), "(in "+n.elsewhere+")")
		}
		return n.level(n.paths, context)
	})
}

// level is the exact command. Where that does not say all that it does, a digest binds it to the whole line.
func (n *naming) level(paths map[int]string, context []string) string {
	text := n.spelling(paths)
	if n.isSpelledAsWritten() {
		text = n.part.Text
		for _, index := range slices.Sorted(maps.Keys(paths)) {
			context = append(slices.Clip(context), quote(paths[index]))
		}
	}
	text = strings.Join(append([]string{text}, context...), " ")
	if n.dependsOnLine() {
		return presentable(text, n.wholeLine.digest()+strings.Join(spellAssignments(n.assignments), " "))
	}
	return presentable(text, "")
}

// isSpelledAsWritten reports whether the words alone would leave out something that matters, such as a here-string.
func (n *naming) isSpelledAsWritten() bool {
	return n.unsure || n.unresolved || n.needsLine && n.class == effect.Inline
}

func (n *naming) spelling(paths map[int]string) string {
	if len(n.words) == 0 {
		return n.part.Text
	}
	significant := slices.DeleteFunc(slices.Clone(n.assignments), func(each assignment) bool { return each.sway() == harmless })
	words := slices.Concat(spellAssignments(significant), n.runners)
	for i, each := range n.words {
		if resolved, found := paths[i]; found {
			each = word.Literal(resolved)
		}
		words = append(words, spellWord(each))
	}
	return strings.Join(words, " ")
}

func (n *naming) dependsOnLine() bool {
	opaque := n.unsure || n.unresolved || slices.ContainsFunc(n.words, func(each word.Word) bool { return !each.IsKnown() })
	if !opaque && !n.needsLine {
		return false
	}
	if len(n.assignments) > 0 && opaque && !strings.Contains(n.part.Text, n.assignments[0].name+"=") {
		return true
	}
	if n.part.Text == strings.TrimSpace(n.wholeLine.text) {
		return false
	}
	if n.needsLine && n.part.Outer != nil && !opaque && n.class != effect.Inline {
		return false
	}
	return n.needsLine || strings.Count(n.part.Text, "$") != strings.Count(n.part.Text, "$(") || strings.Contains(n.part.Text, "<<")
}

// presentable makes a level one short line with no secret in it. A digest stands for what is left out.
func presentable(text, context string) string {
	shown, _, _ := strings.Cut(redact.Text(text), "\n")
	if end := strings.IndexFunc(shown, func(r rune) bool { return r < ' ' || r == 0x7f }); end >= 0 {
		shown = shown[:end]
	}
	if shown == text && len(text) <= maxLevelLength && context == "" {
		return text
	}
	return strings.TrimSpace(strings.ToValidUTF8(shown[:min(len(shown), maxLevelLength/2)], "")) + " #" + digest(text+"\x00"+context)
}
