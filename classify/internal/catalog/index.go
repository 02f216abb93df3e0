package catalog

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"permit-rpc/classify/pattern"
)

//go:embed programs/*.jsonc
var families embed.FS

// index finds entries by their program.
type index struct {
	byName    map[string][]*source
	wildcards []wildcard
}

type wildcard struct {
	pattern string
	source  *source
}

// builtIn finds where each entry starts and parses none, so that a larger catalog does not slow start-up.
var builtIn = sync.OnceValue(func() *index {
	all := &index{byName: make(map[string][]*source, 1024)}
	for _, text := range familyTexts() {
		for _, entry := range splitEntries(text) {
			all.add(entry)
		}
	}
	return all
})

func familyTexts() (texts []string) {
	files, _ := fs.ReadDir(families, "programs") // embedded, so it cannot fail
	for _, file := range files {
		text, _ := families.ReadFile("programs/" + file.Name())
		texts = append(texts, string(text))
	}
	return texts
}

// splitEntries relies on the files' layout: a key, and nothing else, opens a line with two spaces and a quote.
func splitEntries(family string) (entries []*source) {
	const keyStart = "\n  \""
	_, rest, more := strings.Cut(family[:strings.LastIndexByte(family, '}')], keyStart)
	for more {
		var text string
		text, rest, more = strings.Cut(rest, keyStart)
		key, body, _ := strings.Cut(text, `":`)
		entries = append(entries, &source{key: key, text: body})
	}
	return entries
}

func (x *index) add(entry *source) {
	if x.byName == nil {
		x.byName = map[string][]*source{}
	}
	programs, _, _ := strings.Cut(strings.TrimSpace(entry.key), " ")
	for program := range strings.SplitSeq(programs, "|") {
		if strings.Contains(program, "*") {
			x.wildcards = append(x.wildcards, wildcard{program, entry})
		} else {
			x.byName[program] = append(x.byName[program], entry)
		}
	}
}

func (x *index) find(program string) (found []*source) {
	if named, ok := x.byName[program]; ok {
		return named
	}
	for _, candidate := range x.wildcards {
		if pattern.Wildcard(candidate.pattern, program) {
			found = append(found, candidate.source)
		}
	}
	return found
}
