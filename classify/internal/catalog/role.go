package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Role says what a program makes of a word.
type Role string

// The roles, as docs/programs.md explains them.
const (
	Text          Role = "text"
	Read          Role = "read"
	List          Role = "list"
	Write         Role = "write"
	Delete        Role = "delete"
	Move          Role = "move"
	Link          Role = "link"
	Into          Role = "into"
	Unpack        Role = "unpack"
	Worktree      Role = "worktree"
	Path          Role = "path"
	Pathspec      Role = "pathspec"
	Restore       Role = "restore"
	PathspecList  Role = "pathspec-list"
	PathspecWrite Role = "pathspec-write"
	Entry         Role = "entry"
	Program       Role = "program"
	Action        Role = "action"
	Extension     Role = "extension"
	Key           Role = "key"
	EnvFile       Role = "env-file"
	Cd            Role = "cd"
	Base          Role = "base"
	Include       Role = "include"
	Exclude       Role = "exclude"
	ExcludeDir    Role = "exclude-dir"
	Glob          Role = "glob"
	Filetype      Role = "filetype"
	URL           Role = "url"
	Remote        Role = "remote"
	Forge         Role = "forge"
	Repository    Role = "repository"
	Source        Role = "source"
	Target        Role = "target"
	Data          Role = "data"
	EncodedData   Role = "encoded-data"
	Variable      Role = "variable"
	Unset         Role = "unset"
	Mode          Role = "mode"
	Pid           Role = "pid"
	Sed           Role = "sed"
	Awk           Role = "awk"
	Jq            Role = "jq"
	Yq            Role = "yq"
	SQL           Role = "sql"
	Code          Role = "code"
	ShellFile     Role = "shell-file"
	Inline        Role = "inline"
	Shell         Role = "shell"
	ForeignShell  Role = "foreign-shell"
	Task          Role = "task"
	Script        Role = "script"
	Command       Role = "command"
	Tool          Role = "tool"
	Module        Role = "module"
	RemoteCommand Role = "remote-command"
	EachCommand   Role = "each-command"
)

var roles = [...]Role{
	Text, Action, Read, List, Entry, Write, Delete, Move, Link, Into, Unpack, Worktree, Path, Program, Key, EnvFile, Cd, Base,
	Pathspec, PathspecList, PathspecWrite, Restore, Include, Exclude, ExcludeDir, Glob, Filetype, Extension,
	URL, Remote, Forge, Repository, Source, Target, Data, EncodedData, Variable, Unset, Mode, Pid, Sed, Awk, Jq, Yq, SQL,
	Code, ShellFile, Inline, Shell, ForeignShell, Task, Script, Command, Tool, Module, RemoteCommand, EachCommand,
}

func parseRole(name string) (Role, error) {
	if name == "" {
		return Text, nil
	}
	if !slices.Contains(roles[:], Role(name)) {
		return "", fmt.Errorf("unknown role %q; choose from %s", name, strings.Trim(fmt.Sprint(roles), "[]"))
	}
	return Role(name), nil
}

// takesRest reports whether the word and all after it are a command of their own.
func (r Role) takesRest() bool {
	return r == Command || r == Tool || r == Module || r == RemoteCommand || r == EachCommand
}

// endsFlags reports whether later words are no longer the program's own flags.
func (r Role) endsFlags() bool { return r.takesRest() || r == Code || r == ShellFile || r == Script }

// slot is one place in "args".
type slot struct {
	role           Role
	optional, many bool
}

type slots []slot

func parseSlots(text string) (slots, error) {
	parsed := slots{}
	for field := range strings.FieldsSeq(text) {
		role, err := parseRole(strings.TrimRight(field, "?*"))
		if err != nil {
			return nil, err
		}
		many := strings.HasSuffix(field, "*")
		if many && parsed.variadic() >= 0 {
			return nil, fmt.Errorf("args %q has more than one *", text)
		}
		parsed = append(parsed, slot{role, many || strings.HasSuffix(field, "?"), many})
	}
	return parsed, nil
}

func (s slots) variadic() int { return slices.IndexFunc(s, func(each slot) bool { return each.many }) }

// ahead is the role of the next operand, as far as it can be told while more may follow.
func (s slots) ahead(seen int, afterDashes bool) Role {
	many := s.variadic()
	switch {
	case many >= 0 && seen >= many && afterDashes && s[len(s)-1].role.takesRest():
		return s[len(s)-1].role
	case many >= 0 && seen >= many:
		return s[many].role
	case seen < len(s):
		return s[seen].role
	}
	return ""
}

// counts shares out the operands: the required slots first, then the optional ones, and the rest to the *.
func (s slots) counts(operands int) []int {
	counts := make([]int, len(s))
	for _, optional := range []bool{false, true} {
		for i, each := range s {
			if operands > 0 && !each.many && each.optional == optional && !each.role.takesRest() {
				counts[i], operands = 1, operands-1
			}
		}
	}
	if many := s.variadic(); many >= 0 {
		counts[many] = operands
	}
	return counts
}
