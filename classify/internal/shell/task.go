package shell

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

const (
	publishingWords = "deploy* redeploy undeploy publish* unpublish release releases push upload " +
		"ship rollout rollback promote provision destroy teardown"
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
		case each == "release" && i > 0 && names.In(localWords, words[0]) && words[i-1] != "and":
		case names.Match(publishingWords, each):
			invocation.Worsen(effect.Publish, mark, index, "its name says that it would "+each)
		case names.In(installingWords, each):
			invocation.Worsen(effect.Install, mark, index, "its name says that it would "+each)
		}
	}
}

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
}

func (v *invoked) runScript(use catalog.Use) {
	name := use.Word.Text
	scripts, dir := v.packageScripts()
	_, defined := scripts[name]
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
	for _, each := range []string{"pre" + name, name, "post" + name} {
		text, found := scripts[each]
		if key := dir + " " + each; found && !slices.Contains(v.calling, key) {
			if each == name {
				text += " " + spell(args)
			}
			v.searchScript(key, text, dir)
		}
	}
}

// searchScript looks for what a script should not do unasked, though it is the project's own.
func (v *invoked) searchScript(key, text, dir string) {
	publishes, aliases := "", v.aliases
	defer func() { v.aliases = aliases }() // rules are about the line, and not about the project's scripts
	v.search(v.command, func(e *effect.Effect) bool {
		if e.Kind == effect.Run && e.Class == effect.Publish && publishes == "" {
			publishes = e.Subject
		}
		// A script hands .env to the program that it is for.
		return isDanger(e) && (e.Subject != effect.Secret || e.Part.Names.(*naming).class == effect.ReadOnly)
	}, func() {
		v.calling = append(slices.Clip(v.calling), key)
		v.inner(v.command, text, bash, state{dirs: []folder{{dir, dir}}})
	})
	if publishes != "" {
		v.Worsen(effect.Publish, "", 0, "its script runs "+abridge(publishes))
	}
}

// packageScripts reads the nearest package.json.
func (c *command) packageScripts() (scripts map[string]string, dir string) {
	for dir = c.dir; dir != "" && c.view.Inside(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if text, err := place.ReadSmall(filepath.Join(dir, "package.json")); err == nil {
			var manifest struct{ Scripts map[string]string }
			_ = json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &manifest) // the runner stops at a broken one
			return manifest.Scripts, dir
		}
	}
	return nil, ""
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
	places := []string{top, top + ".py", "src/" + top}
	if v.InnerRole == catalog.Tool {
		places = []string{"node_modules/.bin/" + name}
	}
	for dir := v.dir; dir != "" && top != "" && v.view.Inside(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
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
