package powershell

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/set"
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

// namesakes is for ls, which on Linux and macOS prints bare names. A later cmdlet looks for those in the working directory.
// It knows no filter, and takes one for more to list.
func (c *command) namesakes(listed value, b *binding) value {
	view, dir := c.in.rec.View, c.program.Record.Dir.Real
	if len(listed.items) != 1 || listed.items[0].Listing == nil || c.lsPrintsNoNames() {
		return value{}
	}
	if c.lsMayListAll() {
		return value{unknownValue().items, files}
	}
	listing, isHere := listed.items[0].Listing, map[string]bool{}
	entries, complete := view.List(dir)
	for _, entry := range entries {
		isHere[strings.ToLower(entry.Name())] = true
	}
	var names []string
	for _, operand := range c.extraOperands(b) {
		complete = complete && isHere[strings.ToLower(operand.Text)] && !view.IsFolder(filepath.Join(dir, operand.Text))
		names = set.Add(names, operand.Text)
	}
	if complete && names == nil && slices.Equal(listing.Folders, []string{dir}) && !b.has("-Filter") && !b.has("-Include") {
		return value{} // the cmdlet lists them all
	}
	for _, folder := range listing.Folders {
		complete = complete && view.Walk(folder, place.Filter{SkipHidden: true, OpenLinks: true, Depth: c.depthOfLs()}, func(path string, _ bool) bool {
			if name := filepath.Base(path); isHere[strings.ToLower(name)] {
				names = set.Add(names, name)
			}
			return true
		})
	}
	switch {
	case !complete:
		return value{unknownValue().items, files}
	case names == nil:
		return value{}
	}
	found := &word.Listing{Dir: dir, Folders: []string{dir}, Filter: place.Filter{Include: names, OpenLinks: true, Depth: 1}}
	return value{[]word.Word{{Text: word.Hole, Shape: word.Names, Many: true, Listing: found}}, files}
}

// lsPrintsNoNames picks the parameters that the program refuses, or takes for a long format. On macOS they must come first.
func (c *command) lsPrintsNoNames() bool {
	return len(c.arguments) > 0 && slices.Contains([]string{"-Recurse", "-recurse", "-Filter", "-filter"}, c.arguments[0].parameter)
}

// lsMayListAll picks -pa, -Path and their like, in which the program finds -a. It then prints hidden names, and .. too.
// With -l it prints no bare names. Linux refuses -e, and macOS takes no flag after an operand.
func (c *command) lsMayListAll() bool {
	followsOperand := false
	for _, each := range c.arguments {
		has := func(letter rune) bool { return strings.ContainsRune(each.parameter, letter) }
		if has('a') && !has('l') && (!followsOperand || !has('e')) {
			return true
		}
		followsOperand = followsOperand || each.parameter == ""
	}
	return false
}

// depthOfLs is how deep the program lists. It refuses -Recurse, but takes -R.
func (c *command) depthOfLs() int {
	if slices.ContainsFunc(c.arguments, func(a argument) bool { return a.parameter == "-R" }) {
		return 0
	}
	return 1
}
