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

// readStrayPaths adds the effects of the strays. start is the folder that the call began in.
func readStrayPaths(r *reading, start string) {
	use, folders := place.Access{Kind: r.pathKind, NamesOnly: r.namesOnly()}, 0
	if r.Tool == "bash" {
		use.Kind = effect.Write
	}
	for _, path := range strayPaths(r) {
		expanded, _ := r.expand(path)
		resolved := r.view.Resolve(start, expanded)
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
		readAgainIn(r, resolved)
	}
}

func readAgainIn(r *reading, folder string) {
	again := *r
	again.Call, again.parts = Call{Tool: r.Tool, Cwd: folder}, nil
	again.readCalls()
	r.add(again.Effects...)
	for _, each := range append(again.OtherCwds, again.Cwd) {
		r.mayStartIn(each)
	}
	r.parts, r.argv = append(r.parts, again.parts...), nil
}

func strayPaths(r *reading) (paths []string) {
	known := knownArguments(r.tool.Reader)
	if known == nil {
		return nil
	}
	var others map[string]any
	arguments, _ := r.input.value.(map[string]any)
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
	for _, each := range findGuesses(others, nil) {
		if each.role == pathRole && len(paths) <= maxEffects && !slices.Contains(paths, each.text) {
			paths = append(paths, each.text)
		}
	}
	return paths
}

func isKnownArgument(r *reading, known []field, name string) bool {
	isSpelled := func(f field) bool { return r.input.spells(f, name) }
	leavesOut := strings.HasPrefix(name, "exclude") || strings.HasPrefix(name, "ignore")
	return slices.ContainsFunc(known, isSpelled) || name == "description" || leavesOut || field(strings.Fields(r.tool.Batch)).matches(name)
}

var (
	shellArguments  = []field{commandField, workdirField, linesField, argsField, envField}
	fileArguments   = []field{fileField, oldField, newField, contentField, patchField, {"moveTo", "move_to"}}
	folderArguments = []field{folderField, globField, includeField}
)

// knownArguments gives those that a reader checks or knows to be no path, or nil if the reader has nothing to do with files.
func knownArguments(reader vocabulary.Reader) []field {
	switch reader {
	case vocabulary.Shell, vocabulary.ShellList:
		return shellArguments
	case vocabulary.ReadFile, vocabulary.WriteFile, vocabulary.Replace, vocabulary.ShowEdit, vocabulary.Patch, vocabulary.Delete:
		return fileArguments
	case vocabulary.Search, vocabulary.FindNames, vocabulary.ListFolder:
		return folderArguments
	case vocabulary.ReadGlobs:
		return []field{manyFilesField}
	default:
		return nil
	}
}
