package shell

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// manifest is a package.json.
type manifest struct {
	Name    string
	Scripts map[string]string
	// Workspaces is a list of patterns, or an object that holds one.
	Workspaces json.RawMessage
	dir        string
}

func readManifest(dir string) (m manifest, found bool) {
	text, err := place.ReadSmall(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &m) // the runner stops at a broken one
	m.dir = dir
	return m, err == nil
}

func (c *command) nearestManifest() manifest {
	for dir := range c.upwards {
		if m, found := readManifest(dir); found {
			return m
		}
	}
	return manifest{}
}

func selectsPackages(w word.Word) bool {
	return names.Match("-w -ws -F -r --workspace* --filter* --recursive workspace workspaces", w.Text)
}

// searchWorkspaces searches the script in the packages of a monorepo: those that the command names, or else all.
func (v *invoked) searchWorkspaces(script string, args []word.Word) {
	var all, named []manifest
	for _, pattern := range v.workspacePatterns() {
		dirs, _ := v.glob(v.command, strings.ReplaceAll(globEscaper().Replace(v.view.Root)+"/"+pattern, "**", "*"))
		for _, dir := range dirs {
			m, _ := readManifest(dir)
			all = append(all, m)
			if slices.ContainsFunc(v.words[1:], m.isNamedBy) {
				named = append(named, m)
			}
		}
	}
	if named == nil {
		named = all
	}
	for _, m := range named {
		v.searchScripts(m, script, args)
	}
}

func (m manifest) isNamedBy(w word.Word) bool {
	name := w.Text[strings.IndexByte(w.Text, '=')+1:]
	return name != "" && (name == m.Name || strings.HasSuffix(m.dir, "/"+strings.TrimPrefix(name, "./")))
}

func (c *command) workspacePatterns() (patterns []string) {
	root, _ := readManifest(c.view.Root)
	if json.Unmarshal(root.Workspaces, &patterns) != nil {
		var wrapped struct{ Packages []string }
		_ = json.Unmarshal(root.Workspaces, &wrapped) // with neither form there are none
		patterns = wrapped.Packages
	}
	listed, _ := place.ReadSmall(filepath.Join(c.view.Root, "pnpm-workspace.yaml"))
	for line := range strings.Lines(string(listed)) {
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem {
			patterns = append(patterns, strings.Trim(item, `'" `))
		}
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return !filepath.IsLocal(pattern) })
}

// searchScripts searches a script, and those that run before and after it.
func (v *invoked) searchScripts(m manifest, name string, args []word.Word) {
	for _, each := range []string{"pre" + name, name, "post" + name} {
		text, found := m.Scripts[each]
		if key := m.dir + " " + each; found && !slices.Contains(v.calling, key) {
			if each == name {
				text += " " + spell(args)
			}
			v.searchScript(key, text, m.dir)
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
