package shell

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// useWords records what the program does with each of its words.
func (v *invoked) useWords() {
	v.filter = v.gatherFilter()
	v.fetches = v.Has(catalog.URL)
	v.inspectPrograms()
	for _, use := range v.Uses {
		if use.Flag != "" || use.Index == catalog.Implied {
			use.Word.Text = v.expandHome(use.Word.Text)
		}
		if v.spend(1) && !v.usePath(use) && !v.useAddress(use) && !v.useCode(use) {
			v.useOther(use)
		}
	}
}

func (v *invoked) usePath(use catalog.Use) bool {
	switch use.Role {
	case catalog.Read, catalog.List:
		if !use.Word.Is("-") {
			recursive := v.Recursive && use.Flag == ""
			v.reads = append(v.reads, v.touchAt(use, pathUse{kind: effect.Read, namesOnly: use.Role == catalog.List, recursive: recursive, filter: v.filter})...)
		}
	case catalog.Link:
		v.touchAt(use, pathUse{kind: effect.Read})
	case catalog.Write:
		if !use.Word.Is("-") || use.Flag == "" {
			v.write(use, change{authored: v.Class != effect.Project, content: v.fedText()})
		}
	case catalog.Unpack:
		v.write(use, change{authored: true, filled: true, unsettled: true})
	case catalog.Delete:
		v.changed = true
		v.touchAt(use, pathUse{kind: effect.Delete, recursive: v.Recursive})
	case catalog.Move:
		v.changed = true
		v.touchAt(use, pathUse{kind: effect.Delete, recursive: true, moved: true})
	case catalog.Into:
		v.changed = true
		v.into(use)
	case catalog.Path:
		for _, e := range v.perhapsPath(use.Word, v.Class) {
			if v.notePath(use, e); v.Class == effect.Project && !e.Folder && isSourceFile(e.Subject) && v.ledger.find(e.Subject).content != "" {
				v.weighAuthorship(e.Subject)
			}
		}
	case catalog.Pathspec, catalog.Restore:
		v.pathspec(use.Word, v.Prints != "names")
		if use.Role == catalog.Restore && v.isTrackedName(use.Word) {
			v.Dangers = union(v.Dangers, []string{"git-discard"})
		}
	default:
		return false
	}
	return true
}

// isTrackedName reports whether git checkout would take the word for a path, and not for a branch.
func (v *invoked) isTrackedName(w word.Word) bool {
	if !w.IsKnown() || v.dir == "" || !v.view.Exists(v.view.Resolve(v.dir, w.Text)) {
		return false
	}
	records := filepath.Join(v.repository(), ".git")
	packed, _ := place.ReadSmall(filepath.Join(records, "packed-refs"))
	loose := filepath.Join(records, "refs/heads", w.Text)
	return (!v.view.Exists(loose) || v.view.IsFolder(loose)) && !strings.Contains(string(packed), " refs/heads/"+w.Text+"\n")
}

func (v *invoked) touchAt(use catalog.Use, how pathUse) []*effect.Effect {
	reached := v.touch(use.Word, how)
	for _, e := range reached {
		v.notePath(use, e)
	}
	return reached
}

func (v *invoked) notePath(use catalog.Use, e *effect.Effect) {
	if use.Index == catalog.Implied || v.words[use.Index].Text != use.Word.Text {
		if v.dir != v.view.Root {
			v.elsewhere = v.dir
		}
		return
	}
	if v.paths == nil {
		v.paths = map[int]string{}
	}
	v.paths[use.Index] = e.Subject
}

func (v *invoked) write(use catalog.Use, made change) {
	v.changed = v.changed || !use.Word.IsKnown() || !isStream(use.Word.Text, pathUse{kind: effect.Write})
	made.downloaded = v.fetches || v.stdin.Downloaded
	for _, e := range v.touchAt(use, pathUse{kind: effect.Write, recursive: v.Recursive}) {
		if made.filled && e.Subject == v.dir {
			made.unsettled = false // the working directory itself stays where it is
		}
		if v.ledger.record(v.command, e.Subject, made); v.Recursive && v.Has(catalog.Mode) && !v.view.Inside(e.Subject) {
			v.Dangers = union(v.Dangers, []string{effect.WidePermissions})
		}
	}
}

// fedText is the known text on the program's input, which tee writes.
func (v *invoked) fedText() string {
	if v.stdin.IsKnown() {
		return v.stdin.Text
	}
	return ""
}

// into records the files that cp, mv and ln make.
func (v *invoked) into(use catalog.Use) {
	made := change{authored: true, unsettled: v.Recursive || v.Has(catalog.Move, catalog.Link)}
	destination, sure := v.view.Trace(v.dir, use.Word.Text, v.unsettled())
	if !use.Word.IsKnown() || !sure || v.dir == "" {
		v.touch(use.Word, pathUse{kind: effect.Write})
		return
	}
	intoFolder := v.view.IsFolder(destination) || strings.HasSuffix(use.Word.Text, "/") || use.Flag != ""
	v.notePath(use, &effect.Effect{Subject: destination})
	for _, source := range v.Uses {
		if source.Flag != "" || !slices.Contains([]catalog.Role{catalog.Read, catalog.Move, catalog.Link}, source.Role) {
			continue
		}
		if !source.Word.IsKnown() {
			unknown := use.Word.Then(word.Literal("/")).Then(anything)
			unknown.Source = use.Word.Text + "/…"
			v.touch(unknown, pathUse{kind: effect.Write})
			continue
		}
		origin := v.view.Resolve(v.dir, source.Word.Text)
		whole := v.view.IsFolder(origin) || v.ledger.mayHaveMade(origin) && made.unsettled
		// Whether it lands at the destination or inside it turns on flags, and on folders that the call makes.
		target, other := use.Word.Text, use.Word.Text+"/"+filepath.Base(source.Word.Text)
		if intoFolder {
			target, other = other, target
		}
		made.downloaded = v.ledger.find(origin).downloaded
		for _, e := range v.touch(word.Literal(target), pathUse{kind: effect.Write, recursive: whole && filepath.Base(target) != "."}) {
			v.ledger.record(v.command, e.Subject, made)
		}
		v.guardArrivals(origin, v.view.Resolve(v.dir, target), false)
		v.guardArrivals(origin, v.view.Resolve(v.dir, other), !intoFolder)
	}
}

// guardArrivals records the protected files that arrive when origin is copied or moved to a destination.
func (v *invoked) guardArrivals(origin, destination string, itself bool) {
	arrives := func(path string) bool {
		if v.view.Guard(path) == "" {
			return true
		}
		v.touch(word.Literal(path), pathUse{kind: effect.Write})
		return false
	}
	if itself && !arrives(destination) || !v.view.IsFolder(origin) {
		return
	}
	v.view.Walk(origin, place.Filter{OpenLinks: true, Depth: 4}, func(path string, _ bool) bool { return arrives(destination + path[len(origin):]) })
}

func (v *invoked) useAddress(use catalog.Use) bool {
	class, w := effect.Network, use.Word
	if v.Class == effect.Publish {
		class = effect.Publish
	}
	head, _, _ := strings.Cut(w.Prefix(), "/")
	switch use.Role {
	case catalog.URL:
		v.reach(w, class)
	case catalog.Remote:
		switch {
		case strings.Contains(head, "::"):
			v.Doubt("a remote helper can run any command")
		case strings.Contains(head, ":") || w.Shape > word.Token:
			v.reach(w, class)
		case strings.Contains(w.Text, "/") || strings.HasPrefix(w.Text, "."):
			v.perhapsPath(w, effect.ReadOnly)
		}
	case catalog.Forge:
		elsewhere := strings.Contains(w.Text, "://") || strings.Contains(head, ".") && strings.Count(w.Text, "/") > 1 || strings.Contains(head, "@") && strings.Contains(head, ":")
		if host := place.Host(w.Prefix()); elsewhere && (host != "github.com" && host != "api.github.com" && host != "gitlab.com" || strings.Count(w.Prefix(), "/") < 1) ||
			w.Shape > word.Token && head == w.Prefix() {
			v.reach(w, class)
		}
	case catalog.Source, catalog.Target:
		switch {
		case strings.Contains(head, ":"):
			if v.reach(w, class); use.Role == catalog.Target {
				v.Worsen(effect.Publish, "", 0, "it copies files to another machine")
			}
		case use.Role == catalog.Source:
			use.Role = catalog.Read
			v.usePath(use)
		case !w.Is("-"):
			v.write(use, change{authored: true, filled: true})
		}
	default:
		return false
	}
	return true
}

func (v *invoked) useOther(use catalog.Use) {
	w := use.Word
	switch use.Role {
	case catalog.Data:
		if file, found := dataFile(use); found && !file.Is("-") {
			file.Text, _, _ = strings.Cut(file.Text, ";")
			v.touch(file, pathUse{kind: effect.Read})
		}
	case catalog.Variable:
		if w.IsKnown() {
			v.variableRead(w.Text)
		} else {
			v.emit(&effect.Effect{Kind: effect.Env, Class: effect.Sensitive, Subject: w.String(), Unresolved: true})
		}
	case catalog.Mode:
		if !w.IsKnown() {
			v.Doubt("its mode cannot be worked out")
		} else if isWideMode(w.Text) {
			v.Dangers = union(v.Dangers, []string{effect.WidePermissions})
		}
	case catalog.Pid:
		if w.Is("-1") {
			v.Dangers = union(v.Dangers, []string{effect.MassKill})
		}
	default:
	}
}

// dataFile finds the file in @file, name=@file and name=<file.
func dataFile(use catalog.Use) (word.Word, bool) {
	prefix := use.Word.Prefix()
	at := strings.IndexAny(prefix, "@<")
	name := prefix
	if at >= 0 {
		name = prefix[:at]
	}
	starts := name == "" || strings.HasSuffix(name, "=") && strings.Count(name, "=") == 1 && !strings.ContainsAny(name, ` "{`)
	switch {
	case at < 0:
		return use.Word, starts && use.Word.Shape == word.Anything
	case prefix[at] == '<':
		starts = starts && name != "" && !strings.Contains(prefix, ">")
	case strings.Contains(use.Flag, "urlencode"):
		starts = !strings.Contains(name, "=")
	}
	return use.Word.From(at + 1), starts
}

// isWideMode reports whether a mode lets everyone write, or sets a user or group id.
func isWideMode(mode string) bool {
	if bits, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 16); err == nil {
		return bits&0o6002 != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if at := strings.IndexAny(clause, "+="); at >= 0 {
			who, rights := clause[:at], clause[at:]
			if strings.Contains(rights, "s") || strings.ContainsAny(who, "oa") && strings.ContainsAny(rights, "wug") {
				return true
			}
		}
	}
	return false
}

// sourceTypes are ripgrep's file types that hold no secret. Any other type leaves the search unfiltered.
const sourceTypes = "go rust ts typescript js py python java kotlin scala swift c cpp cs csharp ruby php lua elixir dart zig md markdown css html vue svelte sql"

func (v *invoked) gatherFilter() place.Filter {
	filter := place.Filter{SkipHidden: v.SkipsHidden, SkipIgnored: v.SkipsIgnored, FollowLinks: v.FollowsLinks}
	unfiltered := false
	for _, use := range v.Uses {
		text, known := use.Word.Text, use.Word.IsKnown()
		switch excluded, negated := strings.CutPrefix(text, "!"); {
		case use.Role == catalog.Exclude && known:
			unfiltered = unfiltered || len(filter.Include) == 0 // grep then keeps what no pattern names
			filter.ExcludeFiles = append(filter.ExcludeFiles, text)
		case use.Role == catalog.ExcludeDir && known && !strings.ContainsAny(text, "{/"):
			filter.Exclude = append(filter.Exclude, text+"/")
		case use.Role == catalog.Glob && negated:
			filter.Exclude = append(filter.Exclude, excluded)
		case use.Role == catalog.Include || use.Role == catalog.Glob:
			filter.Include = append(filter.Include, use.Word.Filled("*"))
		case use.Role == catalog.Filetype && names.In(sourceTypes, text):
			filter.Include = append(filter.Include, "*."+text)
		case use.Role == catalog.Filetype:
			filter.Include = append(filter.Include, "*")
		}
	}
	if unfiltered && len(filter.Include) > 0 {
		filter.Include = append(filter.Include, "*")
	}
	return filter
}
