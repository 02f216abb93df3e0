package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// Command is how a host is to start the hook.
type Command struct {
	Program string
	// Flags follow "hook HOST".
	Flags []string
}

func (c Command) words(host string) []string {
	return append([]string{filepath.ToSlash(c.Program), "hook", host}, c.Flags...)
}

// line spells the command for the shell that reads the given field.
func (c Command) line(host, key string) string {
	words := c.words(host)
	for i, word := range words {
		if key == "powershell" {
			words[i] = "'" + strings.ReplaceAll(word, "'", "''") + "'"
		} else if quoted, err := syntax.Quote(word, syntax.LangPOSIX); err == nil {
			words[i] = quoted
		}
	}
	if key == "powershell" {
		return "& " + strings.Join(words, " ")
	}
	return strings.Join(words, " ")
}

// installedCommand is a line in the settings that runs this hook.
type installedCommand struct {
	Command
	// plain says that the line is as install writes it: no wrapper, variable or assignment of the user's.
	plain bool
}

// recognise reports whether a line runs this host's hook. The binary may be known by its name or as self.
func recognise(line, host, self string) (installedCommand, bool) {
	words, err := shell.Fields(line, func(name string) string { return "$" + name })
	if err != nil {
		words = strings.Fields(line)
	}
	at := slices.IndexFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(word), ".exe"), "@")
		return name == "permit-rpc" || word == filepath.ToSlash(self)
	})
	if at < 0 {
		return installedCommand{}, false
	}
	for i := at + 1; i+1 < len(words); i++ {
		if words[i] == "hook" && words[i+1] == host {
			found := Command{Program: words[at], Flags: words[i+2:]}
			return installedCommand{found, err == nil && found.line(host, "command") == line}, true
		}
	}
	return installedCommand{}, false
}
