package shell

import (
	"slices"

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
	// fetches and setsMode say that a word has the role url, or mode.
	fetches, setsMode bool
}

func (v *invoked) nameAction() {
	last := v.Action[len(v.Action)-1]
	for _, at := range v.Action[1:] {
		v.action = append(v.action, v.words[at].Text)
	}
	v.rest = v.words[last+1:]
	// An unknown subcommand is still the action; git alone would cover all of git.
	if v.HasSubcommands && v.Class < effect.Project && v.Inner == nil && !v.TakesAction && len(v.rest) > 0 {
		if looksLikeSubcommand(v.rest[0]) {
			v.extendAction(last + 1)
		} else {
			v.bare = len(v.Heavier) == 0 && v.catalog.Knows(v.name)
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
		v.doubt(effect.Inline, "it may run "+v.ledger.recipe+", which the same call writes")
	}
	v.heavier = slices.DeleteFunc(v.Heavier, func(mark string) bool { return slices.Contains(v.action[1:], mark) })
	v.heavierEnd, v.unsure = v.HeavierEnd, v.unsure || v.Unsure
	if class >= effect.Edit {
		v.mayPrintSecrets()
	}
	onlyPaths := class >= effect.Edit && (v.changed || v.Wraps) && v.hasHarmlessAssignments()
	if onlyPaths {
		v.class = class
		return
	}
	if v.name == "git" && v.inBareRepository() {
		v.doubt(effect.Inline, "the folder is a bare repository, whose config is an ordinary file and can name programs to run")
	}
	v.staged = v.staged || class <= effect.Project
	v.bare = v.bare || v.namesNoAction()
	if class == effect.Inline && (v.piped || len(v.inputs) > 0) {
		v.needsLine = true
	}
	v.run(class, v.Why)
	if class < effect.Edit || len(v.Action) > 1 {
		v.workIn(class)
	}
}

// namesNoAction reports whether a program of many actions is given none. As a level, make alone would cover make deploy.
func (v *invoked) namesNoAction() bool {
	if len(v.action) != len(v.Action) || len(v.heavier) > 0 {
		return false
	}
	return v.TakesAction || v.HasSubcommands && len(v.Action) == 1 && v.catalog.Knows(v.name)
}
