package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/internal/word"
)

const (
	maxFolders = 8
	maxNames   = 128 // variables, functions and exports, each
)

var anything = word.Unknown(word.Anything)

// state is what is known of the shell at one point. Its slices are shared, and never changed in place.
type state struct {
	// dirs are the folders that it may be in; none means any.
	dirs      []folder
	variables []variable
	functions []function
	// exports are assignments that hold for every later command.
	exports []assignment
	// crowded says that there were too many names to keep, so that those not listed may hold anything.
	crowded bool
	// dead says that the point is never reached.
	dead bool
}

var unreachable = state{dead: true}

// folder is a working directory as $PWD spells it, and as the kernel has it.
type folder struct{ spelled, real string }

// variable has one value, or one for each element of an array. The arguments are the variable "@".
type variable struct {
	name   string
	values []word.Word
}

type function struct {
	name string
	// body is nil if there may be another definition, or none.
	body *syntax.Stmt
	text string
}

// outcome is the state after a command, if it succeeds and if it fails, and what it prints.
type outcome struct {
	ok, failed state
	output     word.Word
}

func either(st state) outcome { return outcome{st, st, anything} }

func silent(st state) outcome { return outcome{ok: st, failed: st} }

func (o outcome) any() state { return join(o.ok, o.failed) }

func (o outcome) or(other outcome) outcome {
	return outcome{join(o.ok, other.ok), join(o.failed, other.failed), word.Either(o.output, other.output)}
}

// dir is the working directory, or "" if it is not known. A command sees one folder at a time.
func (s state) dir() string {
	if len(s.dirs) != 1 {
		return ""
	}
	return s.dirs[0].real
}

func (s state) in(dirs ...folder) state {
	s.dirs = dirs
	return s
}

func (s state) lookUp(name string) ([]word.Word, bool) {
	for _, each := range s.variables {
		if each.name == name {
			return each.values, true
		}
	}
	return nil, false
}

func (s state) with(name string, values ...word.Word) state {
	at := slices.IndexFunc(s.variables, func(each variable) bool { return each.name == name })
	switch {
	case at >= 0:
		s.variables = slices.Clone(s.variables)
		s.variables[at].values = values
	case len(s.variables) < maxNames:
		s.variables = append(slices.Clip(s.variables), variable{name, values})
	default:
		s.crowded = true
	}
	return s
}

func (s state) function(name string) (function, bool) {
	for _, each := range slices.Backward(s.functions) {
		if each.name == name {
			return each, true
		}
	}
	return function{}, false
}

// join is a state that covers both.
func join(a, b state) state {
	switch {
	case b.dead && !a.dead:
		return a
	case a.dead && !b.dead:
		return b
	}
	a.dirs = joinFolders(a.dirs, b.dirs)
	a.variables = joinVariables(a.variables, b.variables)
	a.crowded = a.crowded || b.crowded || len(a.variables) > maxNames
	a.variables = a.variables[:min(len(a.variables), maxNames)]
	if !same(a.functions, b.functions) {
		a.functions = joinFunctions(a, b)
	}
	if !same(a.exports, b.exports) {
		a.exports = union(a.exports, b.exports)
	}
	return a
}

// same is a quick test for slices that were never parted.
func same[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func union[T comparable](a, b []T) []T {
	for _, each := range b {
		if !slices.Contains(a, each) {
			a = append(slices.Clip(a), each)
		}
	}
	return a
}

func joinFolders(a, b []folder) []folder {
	if both := union(a, b); len(a) > 0 && len(b) > 0 && len(both) <= maxFolders {
		return both
	}
	return nil
}

func joinVariables(a, b []variable) []variable {
	if same(a, b) {
		return a
	}
	joined := slices.Clone(a)
	for i, mine := range joined {
		theirs, found := state{variables: b}.lookUp(mine.name)
		joined[i].values = joinValues(mine.values, theirs, found)
	}
	for _, theirs := range b {
		if _, found := (state{variables: a}).lookUp(theirs.name); !found {
			joined = append(joined, variable{theirs.name, joinValues(theirs.values, nil, false)})
		}
	}
	return joined
}

func joinValues(a, b []word.Word, inBoth bool) []word.Word {
	switch {
	case inBoth && (same(a, b) || slices.Equal(a, b)):
		return a
	case inBoth && len(a) == 1 && len(b) == 1 && !a[0].Spread && !b[0].Spread:
		return []word.Word{word.Either(a[0], b[0])}
	}
	unknown := anything
	unknown.Spread = true
	for _, each := range slices.Concat(a, b) {
		unknown = unknown.TaintedBy(each)
	}
	return []word.Word{unknown}
}

func joinFunctions(a, b state) (joined []function) {
	for _, each := range slices.Concat(a.functions, b.functions) {
		mine, _ := a.function(each.name)
		if theirs, _ := b.function(each.name); mine != theirs {
			mine = function{name: each.name}
		}
		joined = union(joined, []function{mine})
	}
	return joined
}

// covers reports whether joining another state to this one told nothing new.
func (s state) covers(joined state) bool {
	return slices.Equal(s.dirs, joined.dirs) && slices.Equal(s.functions, joined.functions) &&
		len(s.exports) == len(joined.exports) && s.crowded == joined.crowded &&
		slices.EqualFunc(s.variables, joined.variables, func(a, b variable) bool { return slices.Equal(a.values, b.values) })
}
