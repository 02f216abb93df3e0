package powershell

import (
	"maps"
	"slices"

	"permit-rpc/classify/internal/envvar"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/set"
)

const (
	maxDirs  = 8
	maxNames = 128
)

// state is what is known of the session at one point. Its maps and slices are shared, and never changed in place.
type state struct {
	// dirs are the working directories that it may be in. None means that it may be in any.
	dirs []record.Dir
	// dirStack is what Pop-Location returns to, the latest first.
	dirStack [][]record.Dir
	// variables are by their names in lower case. Those of the environment start with env:.
	variables map[string]value
	// env is the values that the line has put into the environment, as far as they matter to later commands.
	env []envvar.Assignment
	// homeUnknown says that not even $HOME can be relied on.
	homeUnknown bool
}

func (s state) with(name string, v value) state {
	variables := maps.Clone(s.variables)
	if variables == nil {
		variables = map[string]value{}
	}
	variables[name] = v
	s.variables = variables
	return s
}

// join is a state that covers both.
func join(a, b state) state {
	joined := state{env: set.Add(a.env, b.env...), homeUnknown: a.homeUnknown || b.homeUnknown, variables: map[string]value{}}
	if dirs := set.Add(a.dirs, b.dirs...); len(a.dirs) > 0 && len(b.dirs) > 0 && len(dirs) <= maxDirs {
		joined.dirs = dirs
	}
	if slices.EqualFunc(a.dirStack, b.dirStack, slices.Equal) {
		joined.dirStack = a.dirStack
	}
	for _, pair := range [...][2]state{{a, b}, {b, a}} {
		for name, mine := range pair[0].variables {
			theirs, found := pair[1].variables[name]
			if _, done := joined.variables[name]; done {
				continue
			}
			if !found { // an earlier call may have set it to anything
				theirs = unknownValue()
			}
			joined.variables[name] = mine.or(theirs)
		}
	}
	return joined
}

func (s state) equal(other state) bool {
	return slices.Equal(s.dirs, other.dirs) && len(s.dirStack) == len(other.dirStack) && len(s.env) == len(other.env) &&
		s.homeUnknown == other.homeUnknown && maps.EqualFunc(s.variables, other.variables, value.equal)
}

// possibleDirs has the zero value for a directory that is not known.
func (s state) possibleDirs() []record.Dir {
	if len(s.dirs) == 0 {
		return []record.Dir{{}}
	}
	return s.dirs
}
