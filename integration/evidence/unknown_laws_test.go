package evidence

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// An unknown value could be the very text that it replaced, so the line may not be allowed where that text is not.
func TestAnUnknownValueNeverAllowsMore(t *testing.T) {
	cases, entries := loadCases(t), loadEntries(t, "*")
	examples := everyExample(entries)
	for _, policy := range []struct {
		mode   string
		grants []string
	}{{"manual", nil}, {"accept-edits", nil}, {"auto", nil}, {"auto", everyCommand(entries)}} {
		w, random := newWorld(t), seeded()
		server := w.Serve("--mode", policy.mode)
		for _, level := range policy.grants {
			harness.Call[schema.AddGrantResult](server, "grants/add", harness.Object{"tool": "bash", "level": level, "scope": "session"})
		}
		for range 600 * *scale {
			line := w.place(pick(random, []string{anyLine(random, cases), pick(random, examples)}))
			before := server.Explain(line)
			if before.Decision == schema.Allow || restsOnText.MatchString(before.Reason) {
				continue
			}
			if blurred := blur(random, line); server.Explain(blurred).Decision == schema.Allow {
				t.Errorf("in %s with %d grants, %q is allowed, but not %q: %s", policy.mode, len(policy.grants), blurred, line, before.Reason)
			}
		}
	}
}

// restsOnText matches the reasons that come from searching text which is otherwise free, such as a message or a script's argument.
var restsOnText = regexp.MustCompile(`says that it would|it is handed`)

func everyExample(entries map[string]entry) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		for _, class := range slices.Sorted(maps.Keys(entries[key].Examples)) {
			if !isCmdlet(key) {
				lines = append(lines, texts(entries[key].Examples[class])...)
			}
		}
	}
	return lines
}

// everyCommand gives a grant level for each entry, by the first of its names.
func everyCommand(entries map[string]entry) (levels []string) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if level := otherNames.ReplaceAllString(key, ""); commandWords.MatchString(level) {
			levels = append(levels, level)
		}
	}
	return levels
}

var (
	otherNames   = regexp.MustCompile(`\|\S*`)
	commandWords = regexp.MustCompile(`^[a-z][\w. -]*$`)
	inertWord    = regexp.MustCompile(`^[\w./:=+@,-]+$`)
)

// blur replaces a piece of one plain word, perhaps an empty piece, with a value that could be that piece.
func blur(random *rand.Rand, line string) string {
	file, err := parse(line)
	if err != nil {
		return line
	}
	words := slices.DeleteFunc(commandArguments(file), func(word *syntax.Word) bool { return !inertWord.MatchString(word.Lit()) })
	if len(words) == 0 {
		return line
	}
	word := pick(random, words)
	from := int(word.Pos().Offset()) + random.IntN(len(word.Lit()))
	to := from + random.IntN(int(word.End().Offset())-from+1)
	values := []string{`"$UNKNOWN"`, `${UNKNOWN}`, `"$(cat README.md)"`}
	if strings.Trim(line[from:to], "0123456789") == "" {
		values = append(values, `$(wc -l <README.md)`)
	}
	return line[:from] + pick(random, values) + line[to:]
}
