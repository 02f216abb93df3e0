package program

import (
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/foreign"
	"permit-rpc/classify/internal/level"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

// Shell is the shell that started a command.
type Shell interface {
	// Interpret records the effects of a script that a command runs, and gives what it prints.
	// rec is the command's recorder, or a fork of it.
	Interpret(rec *record.Recorder, from *Command, script Script) word.Word
	// HasBuiltin reports whether the shell has a builtin of this name.
	HasBuiltin(name string) bool
	// RunAsProgram interprets a builtin that is a program too, such as echo. It reports false for any other name.
	RunAsProgram(c *Command, name string) (output word.Word, found bool)
}

// Script is shell text that a command runs.
type Script struct {
	Text string
	// Dialect names the shell, and is bash if it is empty.
	Dialect  string
	Dir      record.Dir
	Inherits Inheritance
	// Unset names the variables that a wrapper has taken from what it inherits.
	Unset []string
	// Options are the words that the shell is started with. Args are "$@", or nil if they are not known.
	Options, Args []word.Word
}

// Inheritance says which variables of the calling shell a script sees.
type Inheritance uint8

// The kinds of inheritance.
const (
	InheritNothing Inheritance = iota
	// InheritSome is after env -i and the like: not even HOME is sure to be there.
	InheritSome
	// InheritEnv is the command's environment, as a new shell gets it.
	InheritEnv
	// InheritAll is all variables and functions.
	InheritAll
)

// IsRemote reports whether the command runs where the calling shell's variables do not reach.
func (c *Command) IsRemote() bool { return c.remote }

// Here is a script with no text yet, which runs in the command's own directory and shell.
func (c *Command) Here() Script { return Script{Dir: c.Record.Dir, Inherits: InheritAll} }

// elsewhere is a script for another machine, where not even the directory is known.
var elsewhere = Script{Inherits: InheritNothing}

func (s Script) withText(text string) Script {
	s.Text = text
	return s
}

// RecordEnvOfScript weighs the variables in front of a function or an eval, whose commands are recorded on their own.
func (c *Command) RecordEnvOfScript() {
	c.startsShell = true
	c.RecordRun(effect.ReadOnly, "")
}

// RecordOpaqueScript is for shell text that the command runs, but that is not all known.
func (c *Command) RecordOpaqueScript(text word.Word, where Script) {
	if text.Downloaded {
		c.Record.Danger(effect.PipeToShell)
	}
	c.Record.Opaque(effect.Inline, "the commands that it runs cannot be worked out")
	c.SearchScript(text, where)
}

// SearchScript finds the dangers in shell text whose command asks in any case.
func (c *Command) SearchScript(text word.Word, where Script) {
	if text.Text == word.Hole {
		c.Record.Facts.Restrict(level.ExactOnly)
		return
	}
	where.Text = text.Filled("${unknown}")
	if !IsPowerShell(where.Dialect) {
		where.Dialect = "" // bash takes more than sh does
	}
	found := c.search(record.Found.IsDanger, func(fork *record.Recorder) { c.shell.Interpret(fork, c, where) })
	c.inheritUncertainty(found, text)
}

// searchCommand finds the dangers in words that the command may run.
func (c *Command) searchCommand(words []word.Word, where Script) {
	found := c.search(record.Found.IsDanger, func(fork *record.Recorder) {
		inner := c.spawn(fork, words)
		inner.Record.Dir, inner.remote = where.Dir, c.remote || where.Inherits == InheritNothing
		inner.runWrapped(inner.takeAssignments(words))
	})
	c.inheritUncertainty(found, words...)
}

// inheritUncertainty leaves the command only its exact level if unknown words could hide a danger in what it runs.
func (c *Command) inheritUncertainty(found []record.Found, handed ...word.Word) {
	isUncertain := func(each record.Found) bool { return each.Command.Facts.Has(level.ExactOnly) }
	if hasUnknownWord(handed) && slices.ContainsFunc(found, isUncertain) {
		c.Record.Facts.Restrict(level.ExactOnly)
	}
}

// search takes the effects that keep picks for the command's own, and lets deny rules see all that was found.
func (c *Command) search(keep func(record.Found) bool, interpret func(*record.Recorder)) []record.Found {
	found := c.Record.Recorder.Search(interpret)
	c.Record.Alias(found)
	c.Record.Adopt(found, keep)
	return found
}

// reachesBeyondGrant picks the effects that a yes to a program does not cover.
func (c *Command) reachesBeyondGrant(found record.Found) bool {
	e := found.Effect
	leavesWorkspace := e.Kind.OnPath() && (e.Unresolved || !c.view().Inside(e.Subject))
	return found.IsDanger() || e.Guard != "" || e.Kind == effect.Fetch || leavesWorkspace
}

// RecordForeign is for a command whose whole text is in a syntax that is not understood.
func (c *Command) RecordForeign(why string) {
	c.Record.Facts.Restrict(level.ExactOnly)
	c.SearchForeign(word.Literal(strings.ReplaceAll(c.Record.Part.Text, word.Hole, "")))
	c.Record.Unchecked(effect.Inline, why)
}

// SearchForeign finds the dangers, paths, hosts and commands in a line for a shell that is not understood.
func (c *Command) SearchForeign(line word.Word) {
	if !line.IsKnown() {
		c.Record.Facts.Restrict(level.ExactOnly)
	}
	found, complete := c.Record.Recorder.Fork(func(fork *record.Recorder) {
		for _, reading := range foreign.Readings(line.Filled("$unknown")) {
			c.shell.Interpret(fork, c, c.Here().withText(reading))
		}
	})
	if !complete {
		c.Record.Unchecked(effect.Inline, "it takes too many steps to search")
	}
	c.Record.Alias(found)
	c.Record.Adopt(found, func(each record.Found) bool {
		e := each.Effect
		return !e.Unresolved && (each.IsDanger() || e.Kind.OnPath() || e.Kind == effect.Fetch)
	})
}

// searchAfterDashC finds the dangers after -c in a command that is not understood.
func (c *Command) searchAfterDashC() {
	words := c.Words()
	for i := 1; i+1 < len(words); i++ {
		flag := words[i].Text
		endsInC := len(flag) <= len("-xec") && words[i].StartsWithDash() && strings.HasSuffix(flag, "c")
		if endsInC && strings.Contains(words[i+1].Text, " ") {
			c.SearchScript(words[i+1], c.Here())
			return
		}
	}
}
