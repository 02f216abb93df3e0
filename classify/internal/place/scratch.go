package place

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/wildcard"
	"permit-rpc/internal/syspath"
)

// servicesInTemp are what other programs keep directly in the temporary folder: sockets, tickets, sessions, and caches of
// code that they will run.
var servicesInTemp = wildcard.Of(`.* krb5cc* x509up_u* xauth* ssh-* gpg-* tmux-* screen-* pulse-* dbus-* keyring-* runtime-*
	systemd-private-* snap-private-tmp vscode-* com.apple.* hsperfdata_* sess_* *.sock *.socket *.pid
	node-compile-cache v8-compile-cache* jest jest_* tsx-* bunx-* go-build* metro-cache torchinductor_* claude-shell-snapshot*`)

// TempFolder is the system's temporary folder that holds a resolved path or is that path, or "".
func (p *Place) TempFolder(path string) (innermost string) {
	p.beside.findTemps.Do(func() { p.beside.temps = p.tempFolders() })
	for _, temp := range p.beside.temps {
		if Within(temp, path) && len(temp) > len(innermost) {
			innermost = temp
		}
	}
	return innermost
}

func (p *Place) tempFolders() (temps []string) {
	view, variable := p.View(), "TEMP"
	if syspath.Host != syspath.Windows {
		temps, variable = []string{view.Resolve("", "/tmp"), view.Resolve("", "/var/tmp")}, "TMPDIR"
	}
	chosen, _ := p.Getenv(variable)
	if !filepath.IsAbs(chosen) {
		return temps
	}
	chosen = view.Resolve("", chosen)
	// TMPDIR=~ or ~/Documents does not make those disposable.
	isNamedSo := slices.Contains([]string{"tmp", "temp", ".tmp"}, strings.ToLower(filepath.Base(chosen)))
	if isNamedSo || (!Within(chosen, p.Home) && !Within(p.Home, chosen) && chosen != filepath.Dir(chosen)) {
		temps = append(temps, chosen)
	}
	return temps
}

// IsScratch reports whether a resolved path is one of the agent's own in the temporary folder: it is new or the
// user's, and no part of a checkout, a home folder or another program's state.
func (v *View) IsScratch(path string) bool {
	temp := v.TempFolder(path)
	if !v.Includes(effect.Scratch) || temp == "" || v.os().Same(temp, path) {
		return false
	}
	path = temp + v.below(temp, path)
	name, _, _ := strings.Cut(path[len(temp)+1:], string(filepath.Separator))
	top := child(temp, name)
	// What lies beside the project or the home folder was put there with them, and is no more the agent's than they are.
	holdsOrIsIn := func(kept string) bool { return Within(top, kept) || (Within(kept, path) && !Within(kept, temp)) }
	isOurs := func(own string) bool { return Within(top, own) || Within(own, path) }
	if servicesInTemp.Match(v.os().Fold(name)) || holdsOrIsIn(v.Root) || holdsOrIsIn(v.Home) ||
		slices.ContainsFunc(v.Roots, holdsOrIsIn) || slices.ContainsFunc(v.Own, isOurs) {
		return false
	}
	for at := path; at != temp; at = filepath.Dir(at) {
		if v.Exists(at) && !v.isOwnAndPlain(at) {
			return false
		}
	}
	return true
}

// isOwnAndPlain reports whether a path that exists is the user's, and neither special, nor a repository or a home folder.
func (v *View) isOwnAndPlain(path string) bool {
	if !isOwnOrdinaryFile(path) {
		return false
	}
	holds := func(name string) bool { return v.Exists(child(path, name)) }
	return !v.IsFolder(path) || (!holds(".git") && !holds(".ssh") && (!holds("HEAD") || !holds("objects")))
}

// IsScratchToShow reports whether an effect can work in a sandbox that shows its scratch path, and all below it.
func (v *View) IsScratchToShow(e *effect.Effect) bool {
	if e.Kind == effect.Delete && v.Exists(e.Subject) { // a mount cannot be removed
		return false
	}
	return v.isScratchUse(Access{Kind: effect.Read, Recursive: true}, e)
}

func (v *View) isScratchUse(a Access, e *effect.Effect) bool {
	if a.Enters && v.TempFolder(e.Subject) == e.Subject { // cd shows nothing of it
		return true
	}
	switch {
	case !v.IsScratch(e.Subject):
		return false
	case (!a.Recursive && !a.Walks) || !e.Folder:
		return true
	case a.Kind == effect.Delete && !a.Moved: // a whole folder may hold what an earlier call moved there
		return false
	}
	plain := true
	complete := v.Walk(e.Subject, Filter{}, func(path string, _ bool) bool {
		plain = v.isOwnAndPlain(path)
		return plain
	})
	return complete && plain
}
