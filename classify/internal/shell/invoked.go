package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// invoked is a command together with the catalog's reading of it.
type invoked struct {
	*command
	*catalog.Invocation
	name   string
	filter place.Filter
	// reads are the effects on the paths that it reads.
	reads []*effect.Effect
	// changed says that it names a path to change, whether or not that could be worked out.
	changed bool
	// ranScript says that it handed a line to a shell, which printed scriptOutput.
	ranScript    bool
	scriptOutput word.Word
	fetches      bool
}

func (v *invoked) nameAction() {
	last := v.Action[len(v.Action)-1]
	for _, at := range v.Action[1:] {
		v.action = append(v.action, v.words[at].Text)
	}
	v.rest = v.words[last+1:]
	// An unknown subcommand is still the action; git alone would cover all of git.
	if v.HasSubcommands && v.Class <= effect.Unknown && v.Inner == nil {
		if len(v.rest) > 0 && looksLikeSubcommand(v.rest[0]) {
			v.extendAction(last + 1)
		} else {
			v.bare = len(v.rest) > 0 && len(v.Heavier) == 0 && v.catalog.Knows(v.name)
		}
	}
}

// extendAction adds the task, script or file that a runner is given to the action.
func (v *invoked) extendAction(index int) {
	if index >= len(v.words)-len(v.rest) && v.words[index].IsKnown() && len(v.action) == len(v.Action) {
		v.action, v.rest = append(v.action, v.words[index].Text), v.words[index+1:]
	}
}

func (v *invoked) changeFolder() {
	for _, use := range v.Uses {
		if use.Role == catalog.Cd {
			target := use.Word
			target.Text = v.expandHome(target.Text)
			dirs, _ := v.enter(target, false)
			v.state = v.state.in(dirs...)
			v.dir = v.state.dir()
		}
	}
}

// finish records that the program runs, unless the changes to its paths are all there is to it.
func (v *invoked) finish() {
	class := min(v.Class, v.floor)
	if class == effect.Project && v.ledger.recipe != "" && v.name != "git" {
		v.needsLine = true
		v.command.doubt(effect.Inline, "it may run "+v.ledger.recipe+", which the same call writes")
	}
	v.heavier, v.heavierEnd, v.unsure = v.Heavier, v.HeavierEnd, v.unsure || v.Unsure
	if class >= effect.Edit {
		v.mayPrintSecrets()
	}
	onlyPaths := class >= effect.Edit && (v.changed || v.Wraps) && v.hasHarmlessAssignments()
	if onlyPaths {
		v.class = class
		return
	}
	v.run(class, v.Why)
	if class < effect.Edit || len(v.Action) > 1 {
		v.workIn(class)
	}
}

// runInner interprets the command that a wrapper runs.
func (v *invoked) runInner() word.Word {
	inner := v.Inner
	switch v.InnerRole {
	case catalog.RemoteCommand:
		v.searchRemote(inner)
		v.Worsen(effect.Inline, "", 0, "it runs a command somewhere else")
		v.bare = true
		v.finish()
		return v.output()
	case catalog.Tool, catalog.Module:
		if !v.isProjectsOwn(inner[0]) {
			return v.runForeign(inner)
		}
	default:
		if len(inner) == 3 && inner[0].Is("-c") || len(inner) == 2 && inner[0].Is("-c") { // flock FILE -c LINE
			inner = slices.Concat([]word.Word{word.Literal("sh")}, inner)
		}
	}
	if v.Class < effect.Project || len(v.Dangers) > 0 || v.Unsure {
		v.bare = true
		v.finish()
		own := v.spawn(inner)
		return own.runWrapped(inner)
	}
	if !v.Wraps {
		v.floor, v.runners = min(v.floor, v.Class), append(v.runners, v.action...)
	}
	return v.runWrapped(inner)
}

// runWrapped carries on with words that another program starts, and so are never a builtin or a function.
func (c *command) runWrapped(inner []word.Word) word.Word {
	defer func() { c.depth-- }()
	if inner = c.takeAssignments(inner); len(inner) == 0 || !c.descend() {
		c.run(effect.Sensitive, "it prints every variable")
		return anything
	}
	c.giveWay(inner)
	c.paths = nil
	if len(c.runners) > 0 && inner[0].IsKnown() && isSourceFile(inner[0].Text) && !strings.Contains(inner[0].Text, "/") {
		c.words = slices.Concat([]word.Word{word.Literal("./" + inner[0].Text)}, inner[1:]) // uv run main.py
	}
	return c.program()
}

// runForeign is for a package or a module that is not the project's own.
func (v *invoked) runForeign(inner []word.Word) word.Word {
	name := inner[0].String()
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	words := slices.Concat([]word.Word{word.Literal(filepath.Base(name))}, inner[1:])
	v.search(v.command, func(e *effect.Effect) bool { return isDanger(e) || e.Guard != "" }, func() { v.spawn(words).program() })
	for _, arg := range inner[1:] {
		v.perhapsPath(arg, effect.Unknown)
	}
	class, why := effect.Install, name+" is not one of the project's own packages"
	if v.InnerRole == catalog.Module {
		class, why, name = effect.Unknown, name+" is not a known module", "-m "+name
	} else if v.extendAction(len(v.words) - len(inner)); len(v.action) > len(v.Action) {
		name = ""
	}
	v.Worsen(class, name, len(v.words)-len(inner), why)
	v.Unsure = v.Unsure || !inner[0].IsKnown()
	v.finish()
	return anything
}

func (v *invoked) output() word.Word {
	output := anything
	switch plain := v.Class >= effect.RemoteRead && !v.unsure && v.floor == effect.ReadOnly; {
	case v.Wraps && v.ranScript:
		output = v.scriptOutput
	case !plain:
	case v.Prints == "number":
		output = word.Unknown(word.Number)
	case v.Prints == "word":
		output = word.Unknown(word.Token)
	case v.Prints == "root" && v.dir != "":
		output = word.Literal(v.repository() + "\n")
	case v.Prints == "temp":
		output = v.temporaryPath()
	case v.Prints == "names":
		output = v.listing()
	case v.name == "cat" && len(v.words) == 1:
		output = v.stdin
	case v.Prints == "lines" && !v.stdin.IsKnown() && v.stdin.Text == word.Hole && !v.namesInput():
		output = v.stdin
	case (v.name == "dirname" || v.name == "basename") && len(v.words) == 2 && v.words[1].IsKnown():
		output = pathPart(v.name, v.words[1].Text)
	}
	output.Downloaded = output.Downloaded || v.fetches || v.Class == effect.Network || v.Class == effect.RemoteRead && v.Has(catalog.Forge)
	for _, read := range v.reads {
		output.Downloaded = output.Downloaded || v.ledger.find(read.Subject).downloaded
	}
	for _, arg := range v.words {
		output.Downloaded = output.Downloaded || arg.Downloaded
	}
	return output
}

// temporaryPath stands for the path that mktemp makes. Its X's change nothing about where it lies.
func (v *invoked) temporaryPath() word.Word {
	for _, use := range v.Uses {
		if use.Role == catalog.Write && use.Index != catalog.Implied {
			if use.Flag != "" || !strings.Contains(filepath.Base(use.Word.Text), "XXX") || !use.Word.IsKnown() {
				return anything
			}
			return word.Literal(use.Word.Text + "\n")
		}
	}
	return word.Literal(filepath.Join(v.view.TempDir(), "tmp.XXXXXXXXXX") + "\n")
}

func (v *invoked) namesInput() bool {
	return slices.ContainsFunc(v.Uses, func(use catalog.Use) bool {
		return (use.Role == catalog.Read || use.Role == catalog.List) && !use.Word.Is("-")
	})
}

func pathPart(program, path string) word.Word {
	trimmed := strings.TrimRight(path, "/")
	at := strings.LastIndexByte(trimmed, '/')
	switch {
	case trimmed == "" || path[0] == '-' || at == 0:
		return anything
	case program == "basename":
		return word.Literal(trimmed[at+1:] + "\n")
	case at < 0:
		return word.Literal(".\n")
	}
	return word.Literal(trimmed[:at] + "\n")
}

// listing describes the paths that the program prints, by the folders that it reads.
func (v *invoked) listing() word.Word {
	if v.dir == "" || v.unresolved {
		return anything
	}
	searched := v.Has(catalog.Read) // it has read each file that it names, and followed no link unless told to
	listing := &word.Listing{Dir: v.dir, Filter: v.filter, FilesOnly: searched}
	listing.Filter.OpenLinks = !searched
	for _, read := range v.reads {
		listing.Folders = union(listing.Folders, []string{read.Subject})
		// ls prints bare names, which are then looked for in the working directory.
		if !v.Recursive && read.Folder && read.Subject != v.dir || !v.view.Exists(read.Subject) && !searched {
			listing.Folders = union(listing.Folders, []string{v.dir})
		}
	}
	if len(listing.Folders) == 0 || len(v.Action) > 1 && (v.dir != v.repository() || v.Has(catalog.Pathspec)) {
		listing.Folders = union(listing.Folders, []string{v.dir})
	}
	if !v.Recursive && len(v.Action) == 1 {
		listing.Filter.Depth = 1
	}
	return word.Word{Text: word.Hole, Shape: word.Names, Listing: listing}
}
