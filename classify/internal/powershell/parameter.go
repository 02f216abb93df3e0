package powershell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

func opensPath(role catalog.Role) bool {
	return role == catalog.Read || role == catalog.Write || role == catalog.Delete || role == catalog.Move
}

// makesHardLink is for New-Item, whose type may be abbreviated.
func makesHardLink(b *binding) bool {
	return strings.HasPrefix(strings.ToLower(b.get("-ItemType", "-Type").joined().Text), "h")
}

// cmdletWords spells the binding as the catalog reads it: each value after its parameter's full name.
func (c *command) cmdletWords(b *binding) []word.Word {
	words := []word.Word{word.Literal(b.cmdlet.Name)}
	for _, each := range b.values {
		name := word.Literal(each.parameter.Name)
		if each.value == nil {
			words = append(words, name)
			continue
		}
		values := each.value.words()
		if len(values) == 0 && isPathRole(each.parameter.Role) { // some take $null for the working directory
			values = []word.Word{word.Any()}
		}
		for _, given := range each.value.words() {
			if paths, found := listedBy(given); found && opensPath(each.parameter.Role) { // however they are spelled, they may be those files
				values = append(slices.Clip(values), paths)
			}
		}
		for _, given := range values {
			for _, spelled := range c.parameterValues(b, each.parameter, given) {
				spelled.Many = false // no value is ever split, or taken for a parameter
				words = append(words, name, spelled)
			}
		}
	}
	return words
}

func (c *command) parameterValues(b *binding, parameter catalog.Parameter, given word.Word) []word.Word {
	rec := c.program.Record
	if parameter.Name == "-Filter" && (!given.IsKnown() || strings.ContainsAny(given.Text, `/\`)) { // it can lead to another folder
		rec.Touch(word.Any(given), record.Use{Kind: effect.Read})
	}
	switch {
	case parameter.Role == catalog.Include && !isPlainFilter(given.Text),
		parameter.Name == "-Include" && b.has("-LiteralPath"): // Windows PowerShell then ignores it
		return []word.Word{word.Literal("*")}
	case parameter.Name == "-OutFile" && given.IsKnown() && rec.Recorder.View.IsFolder(rec.Resolve(slashed(given).Text)):
		return []word.Word{given.Then(word.Literal("/")).Then(word.Any())} // the server chooses the name
	case parameter.Role == catalog.Include && strings.HasSuffix(given.Text, ".*"): // to Windows, *.* is every file
		given.Text = strings.TrimSuffix(given.Text, ".*") + "*"
		return []word.Word{given}
	case parameter.Name == "-NewName":
		return filePaths(rec, renamed(b.get("-Path", "-LiteralPath").words(), given), true)
	case parameter.Name == "-Name" && parameter.Role == catalog.Write && b.has("-Path"): // New-Item makes it in each of those
		var paths []word.Word
		for _, folder := range b.get("-Path").words() {
			paths = append(paths, filePaths(rec, folder.Then(word.Literal("/")).Then(given), false)...)
		}
		return paths
	case (parameter.Name == "-Value" || parameter.Name == "-Target") && makesHardLink(b):
		for _, target := range filePaths(rec, given, false) { // a write through the link would not show it
			rec.Touch(target, record.Use{Kind: effect.Read, Linked: true, Amend: func(e *effect.Effect) { e.MayBeWritten = true }})
		}
		return []word.Word{given}
	case parameter.Role == catalog.Path || parameter.Role == catalog.Code:
		return []word.Word{slashed(given)}
	case !isPathRole(parameter.Role):
		return []word.Word{given}
	case useProvider(rec, b.cmdlet.Name, parameter.Role, given):
		if name, found := strings.CutPrefix(strings.ToLower(given.Text), "env:"); found && parameter.Role == catalog.Delete {
			c.in.forgetFolder(strings.TrimLeft(name, `\/`))
		}
		return nil
	case b.has("-Recurse") || b.has("-Depth"):
		if folder, found := searchedFolder(rec, parameter.Role, slashed(given)); found {
			isNoLink := func(w word.Word) bool {
				return w.IsKnown() && !rec.Recorder.View.IsLink(filepath.Join(rec.Resolve(path.Dir(w.Text)), path.Base(w.Text)))
			}
			links := slices.DeleteFunc(filePaths(rec, given, false), isNoLink) // it enters those that the name matches
			return append(filePaths(rec, folder, false), links...)
		}
	}
	paths := filePaths(rec, given, parameter.Name == "-LiteralPath")
	if parameter.Role == catalog.Delete && !b.has("-Recurse") && slices.ContainsFunc(paths, c.isFilledFolder) {
		rec.Opaque(effect.Unknown, "it offers to delete all that is in the folder, and takes an empty answer for a yes")
	}
	return paths
}

func (c *command) isFilledFolder(given word.Word) bool {
	view, folder := c.in.rec.View, c.program.Record.Resolve(given.Text)
	if !given.IsKnown() || !view.IsFolder(folder) || view.Disposable(folder) {
		return false
	}
	entries, complete := view.List(folder)
	return len(entries) > 0 || !complete
}

// searchedFolder is for Get-ChildItem -Recurse with a last name that is no folder, which it then looks for at any depth.
func searchedFolder(rec *record.Command, role catalog.Role, given word.Word) (word.Word, bool) {
	if role != catalog.List || !given.IsKnown() || strings.HasPrefix(given.Text, "~") {
		return given, false
	}
	folder, _ := path.Split(strings.TrimRight(given.Text, "/"))
	return word.Literal(folder + "."), !rec.Recorder.View.IsFolder(rec.Resolve(given.Text))
}
