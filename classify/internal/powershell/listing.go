package powershell

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

// A listing stands for its files only while they are objects. As text, a name may lead elsewhere.

// withListedPaths puts the paths of listed files in place of the words that may spell them, so that rules meet those files.
func withListedPaths(words []word.Word) []word.Word {
	words = slices.Clone(words)
	for i := range words {
		words[i], _ = listedBy(words[i])
	}
	return words
}

// checkListedNames is for listed paths that PowerShell takes for patterns: a file named serve[r].pem stands for another.
func (c *command) checkListedNames(words []word.Word) {
	rec := c.program.Record
	for _, each := range words {
		if each.Shape != word.Names || each.Listing == nil {
			continue
		}
		for _, folder := range each.Listing.Folders {
			misleads := leadsElsewhere(rec, folder)
			complete := rec.Recorder.View.Walk(folder, each.Listing.Filter, func(path string, _ bool) bool {
				misleads = misleads || leadsElsewhere(rec, path)
				return !misleads
			})
			if misleads || !complete {
				rec.Touch(word.Any(each), record.Use{Kind: effect.Read})
			}
		}
	}
}

// leadsElsewhere reports whether a file's full path may be taken for another's.
func leadsElsewhere(rec *record.Command, file string) bool {
	spelled := filepath.ToSlash(file)
	if !strings.ContainsAny(spelled, "*?[`\\") {
		return false
	}
	return slices.ContainsFunc(filePaths(rec, word.Literal(spelled), false), func(w word.Word) bool { return !w.Is(spelled) })
}
