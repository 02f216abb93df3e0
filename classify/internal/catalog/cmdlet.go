package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"permit-rpc/classify/internal/word"
)

// Keys of cmdlets start with one of these, which keeps them apart from programs. The second is for Windows PowerShell 5.1 alone.
const (
	cmdletPrefix    = "ps:"
	oldCmdletPrefix = "ps5:"
)

func isCmdletKey(key string) bool {
	return strings.HasPrefix(key, cmdletPrefix) || strings.HasPrefix(key, oldCmdletPrefix)
}

// Cmdlet is a PowerShell command.
type Cmdlet struct {
	Name       string
	Parameters []Parameter
	// Positions are the parameters that take the values with no name, in order. With Rest, the last takes all that are left.
	Positions []string
	Rest      bool
	// Piped is the parameter that takes what arrives by pipeline, if that matters.
	Piped string
	// Open says that parameters which are not listed are accepted.
	Open bool

	source *source
}

// Parameter is one of a cmdlet's. A switch has no role.
type Parameter struct {
	Name string
	Role Role
}

// commonParameters are those of every cmdlet that change nothing. The others set variables.
var commonParameters = []Parameter{
	{"-ErrorAction", Text}, {"-ea", Text}, {"-WarningAction", Text}, {"-wa", Text}, {"-InformationAction", Text}, {"-Verbose", ""}, {"-vb", ""},
}

// Cmdlet finds a cmdlet by any of its names, or gives nil. onlyOld says that the name is one in Windows PowerShell 5.1 alone.
func (c *Catalog) Cmdlet(name string) (cmdlet *Cmdlet, onlyOld bool) {
	for _, prefix := range [...]string{cmdletPrefix, oldCmdletPrefix} {
		found := best(c.named(prefix+strings.ToLower(name)), 1)
		if found == nil {
			continue
		}
		if loaded, err := found.load(); err == nil && loaded.cmdlet != nil {
			own := *loaded.cmdlet
			own.source = found
			return &own, prefix == oldCmdletPrefix
		}
	}
	return nil, false
}

// Find gives the parameters that a name stands for: the one that has it, or else all that start with it.
func (c *Cmdlet) Find(name string) (found []Parameter) {
	for _, list := range [...][]Parameter{c.Parameters, commonParameters} {
		if at := slices.IndexFunc(list, func(p Parameter) bool { return strings.EqualFold(p.Name, name) }); at >= 0 {
			return list[at : at+1]
		}
	}
	for _, list := range [...][]Parameter{c.Parameters, commonParameters} { // the cmdlet's own come first
		for _, each := range list {
			if each.isShortenedTo(name) {
				found = append(found, each)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// minCommonPrefix is how much of a common parameter's name is needed. Less may be one of the cmdlet's own that is not listed.
const minCommonPrefix = len("-Verbo")

// otherCommonAliases belong to common parameters that are not accepted, and so are no prefix of anything.
var otherCommonAliases = strings.Fields("-cf -db -ev -infa -iv -ob -ov -proga -pv -wi -wv")

func (p Parameter) isShortenedTo(name string) bool {
	isCommon := slices.Contains(commonParameters, p) || p.Name == "-Confirm" || p.Name == "-WhatIf"
	if (isCommon && len(name) < minCommonPrefix) || slices.Contains(otherCommonAliases, strings.ToLower(name)) {
		return false
	}
	return len(p.Name) > len(name) && strings.EqualFold(p.Name[:len(name)], name)
}

// Read reads words in which each value follows its parameter's full name.
func (c *Cmdlet) Read(words []word.Word, piped bool) *Invocation {
	invocation := readBy([]*source{c.source}, words, piped, true)
	for i := range invocation.Uses {
		invocation.Uses[i].Flag = "" // a parameter's value is what an operand is to a program
	}
	return invocation
}

func (e *entry) compileCmdlet(d *description) error {
	cmdlet := &Cmdlet{Name: d.Cmdlet, Piped: d.Piped, Open: d.Open}
	for _, name := range slices.Sorted(maps.Keys(e.flags)) {
		parameter := Parameter{Name: name}
		if values := e.flags[name].values; len(values) > 0 {
			parameter.Role = values[0]
		}
		cmdlet.Parameters = append(cmdlet.Parameters, parameter)
	}
	var positions string
	positions, cmdlet.Rest = strings.CutSuffix(d.Positions, "*")
	cmdlet.Positions = strings.Fields(positions)
	for _, name := range strings.Fields(positions + " " + d.Piped) {
		if len(e.flags[name].values) == 0 {
			return fmt.Errorf("positions and piped name parameters that take a value, and %s is not one under flags", name)
		}
	}
	for _, each := range commonParameters {
		e.flags[each.Name] = flag{}
		if each.Role != "" {
			e.flags[each.Name] = flag{values: []Role{each.Role}}
		}
	}
	e.cmdlet, e.style = cmdlet, "go" // no clusters
	return nil
}
