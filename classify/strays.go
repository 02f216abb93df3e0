package classify

import (
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/vocabulary"
)

// Many agents have a tool called grep or write_file, and each spells its arguments in its own way. One that is named like
// a path, and that the tool's reader has no spelling for, is a stray: a further file, or the folder that the call works in.

// readStrayPaths adds the effects of the strays, in the input and in the calls that it stands for.
func readStrayPaths(r *reading, calls []any) {
	use, folders := place.Access{Kind: r.pathKind, NamesOnly: r.namesOnly()}, 0
	if r.Tool == "bash" {
		use.Kind = effect.Write
	}
	for _, path := range strayPaths(r, calls) {
		expanded, _ := r.expand(path)
		resolved := r.view.Resolve(r.start, expanded)
		if !r.view.IsFolder(resolved) {
			use.Path = path
			r.touch(use)
			if r.view.Exists(resolved) {
				continue
			}
		}
		if folders++; folders > maxRuns {
			r.fail("its input spells its folder in too many ways")
			return
		}
		readAgainIn(r, resolved, calls)
	}
}

func readAgainIn(r *reading, folder string, calls []any) {
	again := *r
	again.Call, again.start, again.parts = Call{Tool: r.Tool, Cwd: folder}, folder, nil
	again.readCalls(calls)
	r.add(again.Effects...)
	for _, each := range append(again.OtherCwds, again.Cwd) {
		r.mayStartIn(each)
	}
	r.parts, r.argv = append(r.parts, again.parts...), nil
}

func strayPaths(r *reading, calls []any) (paths []string) {
	known := knownArguments(r)
	if known == nil {
		return nil
	}
	if r.tool.Batch != "" {
		calls = append([]any{r.input.value}, calls...)
	}
	for _, call := range calls {
		for _, each := range findGuesses(otherArguments(r, known, call), nil) {
			if each.role == pathRole && len(paths) <= maxEffects && !slices.Contains(paths, each.text) {
				paths = append(paths, each.text)
			}
		}
	}
	return paths
}

func otherArguments(r *reading, known []field, call any) (others map[string]any) {
	arguments, _ := call.(map[string]any)
	for name, value := range arguments {
		switch value.(type) {
		case string, []any, map[string]any:
			if isKnownArgument(r, known, name) {
				continue
			}
			if others == nil {
				others = map[string]any{}
			}
			others[name] = value
		}
	}
	return others
}

func isKnownArgument(r *reading, known []field, name string) bool {
	isSpelled := func(f field) bool { return r.input.spells(f, name) }
	leavesOut := strings.HasPrefix(name, "exclude") || strings.HasPrefix(name, "ignore")
	return slices.ContainsFunc(known, isSpelled) || name == "description" || leavesOut || field(strings.Fields(r.tool.Batch)).matches(name)
}

var (
	shellArguments  = []field{commandField, workdirField, linesField, argsField, envField}
	fileArguments   = []field{fileField, oldField, newField, contentField}
	patchArguments  = []field{fileField, patchField, movedToField}
	folderArguments = []field{folderField, globField, includeField}
)

// knownArguments gives those that a reader checks or knows to be no path, or nil if the reader has nothing to do with files.
func knownArguments(r *reading) []field {
	if r.Tool == "bash" {
		return shellArguments
	}
	switch r.tool.Reader {
	case vocabulary.ReadFile, vocabulary.WriteFile, vocabulary.Replace, vocabulary.ShowEdit, vocabulary.Delete:
		return fileArguments
	case vocabulary.Patch:
		return patchArguments
	case vocabulary.Search, vocabulary.FindNames, vocabulary.ListFolder:
		return folderArguments
	case vocabulary.ReadGlobs:
		return []field{manyFilesField}
	default:
		return nil
	}
}

var commandWordsField = slices.Concat(commandField, argsField)

// refuseStrayCommand fails a file tool's call that has a command or its words: a host's tool of the same name may run or
// obey them. Some hosts repeat the tool's name there.
func refuseStrayCommand(r *reading, calls []any) {
	if r.Tool == "bash" || r.tool.Reader == vocabulary.Patch || knownArguments(r) == nil {
		return
	}
	for _, call := range append([]any{r.input.value}, calls...) {
		for _, arg := range r.input.with(call).all(commandWordsField) {
			if slices.ContainsFunc(itemsOf(arg.value), func(word any) bool { return word != "" && word != r.name }) {
				r.fail("its input has a %q, which a file tool does not take", arg.key)
				return
			}
		}
	}
}

// readForeignArguments is for a tool that is taken to run nothing, and to have no arguments of these roles. A host may have
// one of the same name that does what its arguments say.
func readForeignArguments(r *reading, roles ...role) {
	arguments, _ := r.input.value.(map[string]any)
	foreign := map[string]any{}
	for name, value := range arguments {
		switch named := roleOf(name); {
		case value == nil || value == "":
		case named == commandRole || (field{"code", "script"}).matches(name):
			readUnknown(r)
			return
		case slices.Contains(roles, named):
			foreign[name] = value
		}
	}
	whole := r.input
	r.input = whole.with(foreign) // a prompt or a list of tasks may name anything
	guessEffects(r, nil, effect.Read, effect.Write)
	r.input = whole
}
