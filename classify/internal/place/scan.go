package place

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
)

const secretDepth = 2

// maxFindings bounds the secrets and outside links that are listed for one folder. A grant for each would not help past this.
const maxFindings = 8

// maxLinksInside bounds the links of one search that stay in the workspace. Each is a read, so that the rules see it.
const maxLinksInside = 1000

// scan finds what a recursive read reaches that its start does not show: secrets, and the far ends of links.
func (v *View) scan(a Access, start *effect.Effect) (effects []*effect.Effect) {
	filter := a.Filter
	if !filter.FollowLinks && !filter.OpenLinks {
		if a.NamesOnly {
			return nil
		}
		// A search that asks for secrets by name is followed all the way down.
		if !slices.ContainsFunc(filter.Include, NamesSecret) && (filter.Depth == 0 || filter.Depth > secretDepth) {
			filter.Depth = secretDepth
		}
	}
	var linked []*effect.Effect
	complete := v.walkLevels(start.Subject, filter, func(item found) bool {
		isLink := item.kind == symlink
		reached := effect.Effect{
			Kind: effect.Read, Class: effect.ReadOnly, Subject: item.path, Folder: item.kind == folder, Part: a.Part,
		}
		if item.kind == folder {
			start.Subfolders = append(start.Subfolders, item.path)
		}
		if isLink {
			var sure bool
			reached.Subject, sure = v.Trace(filepath.Dir(item.path), filepath.Base(item.path), a.IsNewLink)
			reached.Link, reached.Unresolved, reached.Folder = item.path, !sure, v.IsFolder(reached.Subject)
		}
		switch {
		case !a.NamesOnly && (v.ShowsSecret(reached.Subject, reached.Folder) || (isLink && v.ShowsSecret(item.path, reached.Folder))):
			reached.Class = effect.Sensitive
			reached.Why = "the recursive read reaches this secret; name narrower folders, or filter it out"
		case isLink && (reached.Unresolved || !v.Inside(reached.Subject)):
			reached.Why = "the recursive read follows a link to it"
		case isLink && (!reached.Folder || !Within(start.Subject, reached.Subject)):
			if reached.Folder && filter.FollowLinks {
				reached.Below = v.Below(reached.Subject, a.Filter)
			}
			linked = append(linked, new(reached))
			return len(linked) < maxLinksInside
		default:
			return true
		}
		if filter.SkipUntracked && !v.git.mayBeTracked(item.path) {
			return true
		}
		effects = append(effects, new(reached))
		return len(effects) < maxFindings
	})
	if !complete || len(effects) == maxFindings || len(linked) == maxLinksInside {
		effects = append(effects, tooLarge(start))
	}
	return append(effects, linked...)
}

// uncoveredByMove finds the secrets in a folder that are known by their path, and so would be plain files after it moves.
func (v *View) uncoveredByMove(moved *effect.Effect) (effects []*effect.Effect) {
	visit := func(path string, isFolder bool) bool {
		elsewhere := child(v.Root, "\x00") + v.below(moved.Subject, path)
		isListed := func(e *effect.Effect) bool { return Within(e.Subject, path) }
		if v.IsSecret(path, isFolder) && !v.IsSecret(elsewhere, isFolder) && !slices.ContainsFunc(effects, isListed) {
			effects = append(effects, &effect.Effect{
				Kind: effect.Read, Class: effect.Sensitive, Subject: path, Folder: isFolder, Part: moved.Part,
				Why: "it is known as a secret by its path, which the move changes",
			})
		}
		return len(effects) < maxFindings
	}
	for _, secret := range v.Secrets {
		if named := secret.Base(); Within(moved.Subject, named) && v.Exists(named) {
			visit(named, v.IsFolder(named))
		}
	}
	if !v.Walk(moved.Subject, Filter{Depth: secretDepth}, visit) || len(effects) >= maxFindings {
		effects = append(effects, tooLarge(moved))
	}
	return effects
}

func tooLarge(folder *effect.Effect) *effect.Effect {
	return &effect.Effect{
		Kind: effect.Read, Class: effect.ReadOnly, Subject: child(folder.Subject, "**"), Unresolved: true, Part: folder.Part,
		Why: "the folder is too large to check for secrets; name narrower folders",
	}
}

// NamesSecret reports whether a pattern asks for credentials by name.
func NamesSecret(pattern string) bool {
	name := pattern[strings.LastIndexByte(pattern, '/')+1:]
	return IsSecretName(strings.ReplaceAll(name, "*", "")) || IsSecretName(strings.ReplaceAll(name, "*", "x"))
}
