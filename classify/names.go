package classify

import (
	"encoding/json"
	"slices"

	"permit-rpc/classify/internal/vocabulary"
)

// CommonName gives the name that a tool counts as, so that one config serves every agent: "find" for "Glob".
func CommonName(name string) string {
	if known := vocabulary.Lookup(name); known != nil && known.Common != "" {
		return known.Common
	}
	return name
}

// StandsFor is CommonName for a name in a config. A tool that does less than the common one stands for itself alone,
// so that allowing NotebookEdit does not allow every edit. So does one whose name a host may use for a tool of its own.
func StandsFor(name string) string {
	switch name {
	case "powershell", "PowerShell", "Monitor", "NotebookEdit", "NotebookRead", "view_image", "LSP", "lsp", "codesearch":
		return name
	}
	if known := vocabulary.Lookup(name); known != nil && known.Common != "" && known.Reserves(name) {
		return known.Common
	}
	return name
}

// IsKnownTool reports whether a tool of this name is built in.
func IsKnownTool(name string) bool { return vocabulary.Lookup(name) != nil }

// IsReservedTool reports whether a name has a meaning for grants and rules that no description can change.
func IsReservedTool(name string) bool {
	if known := vocabulary.Lookup(name); known != nil {
		return known.Reserves(name)
	}
	return name == "danger" || slices.ContainsFunc(vocabulary.BuiltIn, func(t vocabulary.Tool) bool { return t.Common == name })
}

// Steers reports whether an argument of a built-in tool changes where or how the call is read, and does not just add to it:
// a shell's folder or variables, or a search's start or filter. A host must not pass on one that its tool would ignore.
func Steers(tool, argument string) bool {
	known := vocabulary.Lookup(tool)
	return known != nil && input{aliases: known.Aliases}.spells(steeringField(known.Reader), argument)
}

func steeringField(reader vocabulary.Reader) field {
	switch reader {
	case vocabulary.Shell, vocabulary.ShellList, vocabulary.Monitor:
		return slices.Concat(workdirField, argsField, envField, shellField)
	case vocabulary.Search:
		return slices.Concat(folderField, includeField)
	case vocabulary.FindNames, vocabulary.ListFolder:
		return folderField
	default:
		return nil
	}
}

// Subjects says which of a rule's matchers the calls of a tool can meet.
type Subjects struct{ Path, Host, Command bool }

var anySubject = Subjects{true, true, true}

// SubjectsOf gives the subjects of the tools that a name in a config stands for, with that config's descriptions.
// A tool that is not described may have any.
func SubjectsOf(name string, descriptions map[string]json.RawMessage) Subjects {
	entry, described := findTool(name, nil, configure(descriptions))
	switch {
	case described != nil && described.CommandField == "" && described.PathFields != nil:
		return Subjects{Path: len(described.PathFields)+len(described.URLFields) > 0, Host: len(described.URLFields) > 0}
	case entry == nil:
		return anySubject
	}
	return subjectsOfEntry(entry)
}

func subjectsOfEntry(entry *vocabulary.Tool) Subjects {
	if entry.Only != "" { // it may be another tool of the same name
		return anySubject
	}
	switch entry.Reader {
	case vocabulary.Harmless, vocabulary.Report, vocabulary.Question, vocabulary.Variable, vocabulary.EndWorktree:
		return Subjects{}
	case vocabulary.ReadFile, vocabulary.ReadGlobs, vocabulary.Search, vocabulary.FindNames, vocabulary.ListFolder,
		vocabulary.WriteFile, vocabulary.Replace, vocabulary.ShowEdit, vocabulary.Patch, vocabulary.Delete:
		return Subjects{Path: true}
	case vocabulary.Fetch, vocabulary.WebSearch: // a file: URL is a path
		return Subjects{Path: true, Host: true}
	case vocabulary.Classed:
		return Subjects{Path: entry.Reads+entry.Writes+entry.Reaches != "", Host: entry.Reaches != ""}
	default:
		return anySubject
	}
}
