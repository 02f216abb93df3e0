package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/word"
)

const (
	publishingWords = "deploy* redeploy undeploy publish* unpublish release releases push upload " +
		"ship rollout rollback promote provision destroy teardown drop wipe checkin pub artifactory jib sonar"
	installingWords = "install uninstall reinstall"
	// After one of these, release names a kind of build: build:release.
	localWords  = "test tests check lint build assemble compile bundle verify validate typecheck"
	recipeFiles = "package.json Makefile makefile GNUmakefile *.mk justfile Justfile Taskfile.y*ml *mise.toml Rakefile " +
		"pyproject.toml composer.json deno.json* *.gradle* pom.xml build.rs conftest.py"
)

// weighTask makes a task ask when its name says that it reaches beyond the project.
func (c *command) weighTask(invocation *catalog.Invocation, task word.Word, index int) {
	words, mark := nameWords(task.Text), task.Text
	if index < len(c.words)-len(c.rest) && index >= 0 { // it is part of the action already
		mark = ""
	}
	for i, each := range words {
		switch {
		case each == "release" && slices.ContainsFunc(words[:i], isLocalWord) && words[i-1] != "and":
		case names.Match(publishingWords, each):
			invocation.Worsen(effect.Publish, mark, index, "its name says that it would "+each)
		case names.In(installingWords, each):
			invocation.Worsen(effect.Install, mark, index, "its name says that it would "+each)
		}
	}
}

func isLocalWord(name string) bool { return names.In(localWords, name) }

// nameWords splits deploy:prod and publishToMaven into words.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(spaced.String())
}

func (v *invoked) runTask(use catalog.Use) {
	if use.Word.Shape > word.Number {
		v.Doubt("which task it runs cannot be worked out")
		return
	}
	if strings.ContainsAny(use.Word.Text, "|;&`$<>") { // a runner pastes its arguments into a shell line
		v.searchLine(use.Word, v.state)
		v.doubt(effect.Inline, "its argument could end up in a shell line")
	}
	if strings.ContainsAny(use.Word.Text, "=/") {
		v.perhapsPath(use.Word, v.Class)
	}
	if !strings.Contains(use.Word.Text, "=") {
		if use.Flag == "" {
			v.extendAction(use.Index)
		}
		v.weighTask(v.Invocation, use.Word, use.Index)
	}
	if names.In("run-s run-p npm-run-all deno turbo nx lerna", v.name) { // their tasks are package scripts
		v.searchScripts(v.nearestManifest(), use.Word.Text, nil)
		v.searchWorkspaces(use.Word.Text, nil)
	}
}

func (v *invoked) runScript(use catalog.Use) {
	name := use.Word.Text
	nearest := v.nearestManifest()
	_, defined := nearest.Scripts[name]
	var args []word.Word
	if use.Index != catalog.Implied {
		args = slices.DeleteFunc(slices.Clone(v.words[use.Index+1:]), func(w word.Word) bool { return w.Is("--") })
	}
	switch {
	case defined || !use.Word.IsKnown() || use.Index == catalog.Implied:
	case strings.Contains(name, "/") || isSourceFile(name):
		v.runFile(use)
		return
	case (v.name != "npm" || name == "env") && !names.In("test fmt install", name) && v.knows(name): // with no such script, it runs the program
		v.Inner, v.InnerRole = slices.Concat([]word.Word{use.Word}, args), catalog.Command
		return
	}
	v.runTask(use)
	v.searchScripts(nearest, name, args)
	if slices.ContainsFunc(v.words, selectsPackages) {
		v.searchWorkspaces(name, args)
	}
}

// isProjectsOwn reports whether a package runner or python -m would find a tool without fetching it.
func (v *invoked) isProjectsOwn(tool word.Word) bool {
	name := tool.Text
	if !tool.IsKnown() || v.Class < effect.Project || strings.Contains(name, "/") {
		return false
	}
	known := v.catalog.Read(name, []word.Word{tool}, false)
	if known != nil && (known.IsTool || v.InnerRole == catalog.Module) || specialNamed(name) != nil && v.InnerRole == catalog.Module {
		return true
	}
	top, _, _ := strings.Cut(name, ".")
	if top == "" {
		return false
	}
	places := []string{top, top + ".py", "src/" + top}
	if v.InnerRole == catalog.Tool {
		places = []string{"node_modules/.bin/" + name}
	}
	for dir := range v.upwards {
		for _, each := range places {
			if path := v.view.Resolve(dir, each); v.view.Exists(path) || v.ledger.mayHaveMade(path) {
				v.weighAuthorship(path)
				v.installed = true
				return true
			}
		}
	}
	return false
}

func isSourceFile(name string) bool {
	return names.In(".py .js .mjs .cjs .jsx .ts .mts .cts .tsx .go .rs .rb .php .pl .lua .sh .java .cs .swift .c .cc .cpp .kt", filepath.Ext(name))
}
