package evidence

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

// example is a line that the catalog calls a read, with the flags of the entry that it stands in.
type example struct {
	line  string
	flags []string
}

// entry is what the tests use of a catalog entry. Each value is a string or an array of them.
type entry struct {
	Like, Flags any
	Info        string
	Examples    map[string]any
}

// loadEntries reads the files of the catalog that a pattern matches.
func loadEntries(t *testing.T, pattern string) map[string]entry {
	t.Helper()
	files, _ := filepath.Glob("../../classify/internal/catalog/programs/" + pattern + ".jsonc")
	entries := map[string]entry{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			data, err = hujson.Standardize(data)
		}
		if err == nil {
			err = json.Unmarshal(data, &entries)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
	}
	return entries
}

// loadExamples gives those of the cmdlets for PowerShell, and those of the programs for any other tool.
func loadExamples(t *testing.T, tool string) (examples []example) {
	t.Helper()
	entries := loadEntries(t, "*")
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if isCmdlet(key) != (tool == powerShell) {
			continue
		}
		for _, line := range texts(entries[key].Examples["read"]) {
			examples = append(examples, example{line, flagsOf(entries[key], entries)})
		}
	}
	if len(examples) == 0 {
		t.Fatal("the catalog has no examples of reads")
	}
	return examples
}

// infoLines asks every spelling of every key for its help and version, in each way that the entry or its program lists.
func infoLines(t *testing.T) (lines []string) {
	t.Helper()
	entries := loadEntries(t, "*")
	ofProgram := map[string]string{}
	for key, e := range entries {
		if !strings.Contains(key, " ") {
			for program := range strings.SplitSeq(key, "|") {
				ofProgram[program] = e.Info
			}
		}
	}
	for key, e := range entries {
		for _, action := range actionsOf(strings.Fields(key)) {
			program, _, _ := strings.Cut(action, " ")
			for info := range strings.FieldsSeq("--help --version " + e.Info + " " + ofProgram[program]) {
				lines = append(lines, action+" "+strings.TrimPrefix(info, "*"))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// actionsOf multiplies out the alternatives of a key, leaving out its wildcards.
func actionsOf(words []string) (all []string) {
	if len(words) == 0 {
		return []string{""}
	}
	for _, rest := range actionsOf(words[1:]) {
		for first := range strings.SplitSeq(words[0], "|") {
			if !strings.Contains(first, "*") {
				all = append(all, strings.TrimSpace(first+" "+rest))
			}
		}
	}
	return all
}

func isCmdlet(key string) bool {
	return strings.HasPrefix(key, "ps:") || strings.HasPrefix(key, "ps5:")
}

// flagsOf gathers the flags of an entry and of those that it is like.
func flagsOf(e entry, entries map[string]entry) []string {
	flags := strings.Fields(strings.Join(texts(e.Flags), " "))
	for _, like := range texts(e.Like) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if answersTo(key, like) {
				flags = append(flags, flagsOf(entries[key], entries)...)
			}
		}
	}
	return flags
}

// answersTo reports whether a key such as "git log|show" covers a name such as "git show".
func answersTo(key, name string) bool {
	return slices.EqualFunc(strings.Fields(key), strings.Fields(name), func(aliases, word string) bool {
		return slices.Contains(strings.Split(aliases, "|"), word)
	})
}

func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	}
	return all
}

// baits are the values that show when a flag opens, writes or runs what it is given.
var baits = []string{".env", "out", "canary", "escape/other/file.txt", "odd/list.txt", "1"}

// withFlags adds one flag or two, since a second may undo the first.
func (e example) withFlags(random *rand.Rand) string {
	if random.IntN(2) == 0 {
		e.line = e.withFlag(random)
	}
	return e.withFlag(random)
}

// writingFlags are what many programs take for an output file, if they find them where the catalog sees none.
var writingFlags = []string{"--output=out", "-oout", "-o out"}

// withOddFlags spells flags in the ways in which programs differ: joined, as another's value, or after --.
func (e example) withOddFlags(random *rand.Rand) string {
	first, second, bait := flagName(pick(random, e.flags)), flagName(pick(random, e.flags)), pick(random, baits)
	letters, writing := strings.TrimLeft(second, "-"), pick(random, writingFlags)
	return e.with(random, pick(random, []string{
		first + bait, first + "=" + bait, first + letters + " " + bait, first + "1" + letters + " " + bait, first + "1o out",
		first + " " + second + " " + bait, first + " " + writing, first + " -- " + second + " " + bait, "-- " + writing,
		first + " '' " + bait, first + " '1 " + bait + "'",
	}))
}

func flagName(flag string) string {
	name, _, _ := strings.Cut(strings.Replace(flag, "NUM", "1", 1), "=")
	return strings.TrimSuffix(name, "[")
}

// withFlag adds one of its entry's flags to an example. A flag said to take no value gets a bait too, in case it does.
func (e example) withFlag(random *rand.Rand) string {
	flag := pick(random, e.flags)
	name, takesValue, attached := flagName(flag), strings.Contains(flag, "="), strings.Contains(flag, "[=")
	switch bait := pick(random, baits); {
	case attached && strings.HasPrefix(name, "--"):
		name += "=" + bait
	case attached:
		name += bait
	case takesValue || random.IntN(3) == 0:
		name += " " + bait
	}
	return e.with(random, name)
}

// with adds words after the program's name, or at the end.
func (e example) with(random *rand.Rand, words string) string {
	if program, rest, _ := strings.Cut(e.line, " "); random.IntN(2) == 0 {
		return program + " " + words + " " + rest
	}
	return e.line + " " + words
}
