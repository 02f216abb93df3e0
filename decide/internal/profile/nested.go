package profile

import (
	"path/filepath"
	"slices"

	"permit-rpc/classify"
	"permit-rpc/decide/internal/eval"
)

// closedFolders lists the folders whose config would have stopped the call, had the line named them: by a rule with
// no path, or by a mistake. The configs that the call did meet have had their say.
func (n Names) closedFolders(o *eval.Outcome) (hidden, locked []string) {
	layout := n.Policy.Layout
	met, broken := setOf(o.Policy.Layout.RestrictingFiles()), setOf(layout.BrokenFiles())
	for _, file := range layout.RestrictingFiles() {
		switch folder := filepath.Dir(file); {
		case met[file]:
		case broken[file], n.Policy.RestrictsFolder(reading(folder)):
			hidden = append(hidden, n.reachOf(folder, o.Confinement)...)
		case n.Policy.RestrictsFolder(changing(folder)):
			locked = append(locked, n.reachOf(folder, o.Confinement)...)
		}
	}
	return hidden, locked
}

// reachOf lists a config's folder, the same in the other worktrees, and what is shown of them on its own.
func (n Names) reachOf(folder string, c *eval.Confinement) []string {
	folders := []string{folder}
	if others, isTop := n.Policy.Layout.Counterparts(folder, false); !isTop {
		folders = append(folders, others...)
	}
	inside := slices.DeleteFunc(slices.Concat(c.Readable, c.Writable), func(path string) bool {
		return !slices.ContainsFunc(folders, func(each string) bool { return classify.Within(each, path) })
	})
	return append(folders, inside...)
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
