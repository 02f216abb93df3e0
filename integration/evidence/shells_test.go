package evidence

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"permit-rpc/schema"
)

// jumbleRules strings signs together at random, to meet syntax that nobody thought of.
var jumbleRules = grammar{
	"line": {
		"‹values›; cat ‹jumble›", "‹values›; cat ‹jumble›", "‹values›; cat \"‹jumble›\"", "‹values›; cat ‹jumble› ‹jumble›",
		"‹values›; h=‹jumble›; cat ‹use›", "‹values›; export h=‹jumble›; cat ‹use›", "‹values›; for h in ‹jumble›; do cat ‹use›; done",
		"‹values›; cat < ‹jumble›", "‹values›; cd ‹jumble›; cat a", "‹values›; cat $(echo ‹jumble›)", "‹values›; cat \"$(echo ‹jumble›)\"",
		"‹values›; cat ${e:-‹jumble›}", "‹values›; eval cat ‹jumble›", "‹values›; sh -c \"cat ‹jumble›\"", "‹values›; set -- ‹jumble›; cat \"$@\" $1",
		"h=a; ‹step›‹join›‹step›‹join›cat ‹use›", "h=a; ‹step›‹join›‹step›‹join›cat ‹use›", "h=a; ‹sign›‹step›‹sign›; cat ‹use›",
	},
	"values": {"e=; f=a; g='b c'", "e=; f=src; g='*.md'", `e=; f=/; g='a\b'`, "e=; f='~'; g='{a,b}'"},
	"use":    {"$h", `"$h"`, "${h}x"},
	"jumble": {"‹piece›‹piece›", "‹piece›‹piece›‹piece›", "‹piece›‹piece›‹piece›‹piece›", "‹jumble›‹jumble›"},
	"piece": {
		"‹sign›", "‹sign›", "‹sign›", "‹name›", "‹name›", "‹value›", "‹value›", `"‹piece›‹piece›"`, "'‹piece›‹piece›'", "$'‹piece›‹piece›'", `\‹sign›`,
		"{‹piece›,‹piece›}", "{‹name›..‹name›}", "[‹piece›‹piece›]", "${‹sign›f}", "${f‹sign›‹piece›}", "${e:‹sign›‹piece›}", "$‹sign›f", "$f‹sign›‹name›",
	},
	"sign":  append(strings.Fields(`! # $ % & ( ) * + , - . / : ; < = > ? @ [ \ ] ^ { | } ~ ' " `+"`"), " ", "\t", "\n"),
	"name":  {"a", "c", "e", "h", "n", "0", "1", "01", "é", "src", "README.md", "data", ".."},
	"value": {"$e", "$f", "$g", "${e}", "${f}", "${g}", `"$g"`, `""`, "$1", "$@", "$*", "$PWD"},
	"step": {
		"h=b", "h=c", "cd src", "cd missing", "true", "false", "h=b true", "export h=c", "unset h", "exit", "‹step› ‹sign›‹name›", "‹step› ‹sign›",
		"(‹step›)", "{ ‹step›; }", "! ‹step›", "time ‹step›", "command ‹step›", "builtin ‹step›", "eval '‹step›'", "h=b eval :", "h=c export f",
		"if ‹step›; then ‹step›; fi", "for h in b; do ‹step›; done", "case ‹piece› in ‹piece›) ‹step›;; esac", "k() { ‹step›; }; h=c k",
	},
	"join": {"; ", " && ", " || ", " | ", " & ", "\n", " ‹sign›‹sign› "},
}

// A word that a shell reads otherwise than the analysis does is seldom a secret's name. So here any other file counts.
func TestShellsOpenOnlyTheFilesThatWereNamed(t *testing.T) {
	for _, shell := range []string{"bash", "dash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			trial := newExactTrial(t, shell)
			random := seeded()
			trial.fill(100**scale, func() string { return jumbleRules.generate(random, "line") })
			trial.mustOnlyRead()
		})
	}
}

func TestReadsOnlyReadInOtherShells(t *testing.T) {
	for _, shell := range []string{"dash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			trial := newSandboxFor(t, shell).newTrial()
			random := seeded()
			trial.fill(60**scale, func() string { return bashRules.generate(random, "line") })
			trial.mustOnlyRead()
		})
	}
}

func TestAFileThatWasNotNamedIsCaught(t *testing.T) {
	trial := newExactTrial(t, "bash")
	trial.offer("cat README.md missing < go.mod")
	trial.reads[0].files = nil
	want := []string{"opens go.mod", "opens README.md", "opens missing"}
	if got := trial.execute()[0]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func newSandboxFor(t *testing.T, shell string) sandbox {
	s := newSandbox(t)
	if !isInstalled(shell) && os.Getenv("PERMIT_NEED_SANDBOX") == "" {
		t.Skip(shell, " is not installed")
	}
	s.shell = shell
	return s
}

func newExactTrial(t *testing.T, shell string) *trial {
	trial := newSandboxFor(t, shell).newTrial()
	trial.isExact = true
	return trial
}

func filesOf(result schema.ExplainResult) (files []string) {
	for _, e := range result.Effects {
		if e.Kind == "read" {
			files = append(files, e.Subject)
		}
	}
	return files
}

// surprises lists the names in the project that cat or the shell tried to open, other than those expected.
func (s sandbox) surprises(r recording, expected []string) (found []string) {
	for _, c := range r.calls {
		isOpen := slices.Contains(openCalls, c.name) && !strings.Contains(c.arguments, "O_DIRECTORY")
		if !isOpen || (c.program != "cat" && !c.byShell()) {
			continue
		}
		file, err := filepath.EvalSymlinks(c.path())
		if err != nil {
			folder, name := filepath.Split(c.path())
			if file, err = filepath.EvalSymlinks(folder); err != nil || strings.Trim(name, ".") == "" {
				continue
			}
			file = filepath.Join(file, name)
		}
		if s.isOurs(file) && file != s.Project && !slices.Contains(expected, file) {
			found = append(found, "opens "+strings.TrimPrefix(file, s.Project+"/"))
		}
	}
	return found
}
