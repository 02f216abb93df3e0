package catalog

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"permit-rpc/classify/internal/wildcard"
)

//go:embed programs/vetted.txt
var vettedText string

// vettedNames has the names and the wildcards of the programs that are trusted to only read when their entries say so.
var vettedNames = sync.OnceValue(func() (names wildcard.List) {
	for line := range strings.Lines(vettedText) {
		if line[0] != '#' {
			names = slices.AppendSeq(names, strings.FieldsSeq(line))
		}
	}
	return names
})
