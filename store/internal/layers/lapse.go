package layers

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"permit-rpc/internal/lazy"
)

// Some settings need trust and yet restrict, such as a narrower workspace. An edit that ends the trust must not lift them.

// A keeper is a tightener for a key that a trusted version of the file has set to pinned.
type keeper func(entry Entry, current, pinned any) (safe []Entry, whole bool)

// tighten returns as much of an untrusted layer's entry as counts, and whether that is all of it.
func (l Layer) tighten(entry Entry, current any) (safe []Entry, whole bool) {
	safe, whole = tighten(entry, current)
	keep := keys[entry.Key].keep
	if whole || keep == nil {
		return safe, whole
	}
	for _, pinned := range l.Pinned {
		if pinned.Label() != entry.Label() {
			continue
		}
		if kept, all := keep(entry, current, pinned.Value); kept != nil {
			return kept, all
		}
	}
	return safe, false
}

// keepRoots narrows the workspace to the roots that both lists cover.
func keepRoots(entry Entry, current, _ any) ([]Entry, bool) {
	below, wanted := current.([]any), entry.Value.([]any)
	kept := rootsWithin(wanted, below)
	whole := len(kept) == len(wanted)
	for _, root := range rootsWithin(below, wanted) {
		if !slices.Contains(kept, root) {
			kept = append(kept, root)
		}
	}
	if len(kept) == 0 { // which would stand for the project's folder
		return nil, false
	}
	entry.Value = kept
	return []Entry{entry}, whole
}

// rootsWithin picks the roots that a list surely covers. Below any folder but the project's, a link may lead out of it.
func rootsWithin(roots, wider []any) []any {
	hasProject := len(wider) == 0 || slices.ContainsFunc(wider, func(root any) bool { return filepath.Clean(root.(string)) == "." })
	return slices.DeleteFunc(slices.Clone(roots), func(root any) bool {
		inProject := filepath.IsLocal(root.(string)) && !strings.HasPrefix(root.(string), "~")
		return (!hasProject || !inProject) && !slices.Contains(wider, root)
	})
}

// keepModeChosen keeps a hook from following a host in auto, as it does while no file sets a mode.
func keepModeChosen(entry Entry, current, _ any) ([]Entry, bool) {
	if entry.Value != "accept-edits" || current != "manual" {
		return nil, false
	}
	entry.Value = current
	return []Entry{entry}, false
}

// keepAsking keeps yolo from running a danger that the file asks about.
func keepAsking(entry Entry, current, pinned any) ([]Entry, bool) {
	dangers := current.(map[string]any)
	isUnset := cmp.Or(dangers[entry.Name], dangers["*"]) == nil
	return takeIf(entry.Value == "ask" && pinned == "ask" && isUnset, entry)
}

func keepOff(entry Entry, _, pinned any) ([]Entry, bool) {
	return takeIf(entry.Value == false && pinned == false, entry)
}

// askForProgram stands in for a description that no longer counts, and may have been stricter than the catalog's.
func askForProgram(entry Entry, _, _ any) ([]Entry, bool) {
	if strings.HasPrefix(entry.Name, "@") && !strings.Contains(entry.Name, "/") { // a fragment
		return nil, false
	}
	asRegex := strings.NewReplacer(`\|`, "|", `\*`, `\S*`)
	var words []string
	for word := range strings.FieldsSeq(entry.Name) {
		words = append(words, "("+asRegex.Replace(regexp.QuoteMeta(cmdletPrefix().ReplaceAllString(word, "$1")))+")")
	}
	// Flags may stand between the words.
	return askRule(entry, "commandRegex", `(?i)^(\S*/)?`+strings.Join(words, "( .*)? ")+"( |$)"), false
}

var cmdletPrefix = lazy.Regexp(`(^|\|)ps5?:`)

func askForTool(entry Entry, _, _ any) ([]Entry, bool) {
	return askRule(entry, "tool", entry.Name), false
}

func askRule(entry Entry, matcher, value string) []Entry {
	const reason = "The project's description of it does not count until its file is trusted again"
	entry.Key, entry.Name, entry.Value = "rules", "", map[string]any{"action": "ask", matcher: value, "reason": reason}
	return []Entry{entry}
}
