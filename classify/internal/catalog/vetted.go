package catalog

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"permit-rpc/classify/pattern"
)

//go:embed programs/vetted.txt
var vettedText string

// vettedNames has the names and the wildcards of the programs that are trusted to only read when their entries say so.
var vettedNames = sync.OnceValue(func() (names []string) {
	for line := range strings.Lines(vettedText) {
		if line[0] != '#' {
			names = slices.AppendSeq(names, strings.FieldsSeq(line))
		}
	}
	return names
})

func isVetted(program string) bool {
	names := vettedNames()
	return slices.Contains(names, program) || slices.ContainsFunc(names, func(name string) bool {
		return strings.HasSuffix(name, "*") && pattern.Wildcard(name, program)
	})
}
