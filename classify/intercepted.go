package classify

import (
	"cmp"

	"permit-rpc/classify/edit"
	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/internal/lazy"
)

// Codex starts no shell for `cd DIR && apply_patch <<EOF`. It applies the text itself, with nothing expanded and no
// lines joined, and drops "link/.." before the kernel sees it.

var patchLine = lazy.Regexp(`^[\s\\]*(?:\w+=\S*[\s\\]+)*` +
	`(?:cd[\s\\]+(?:"([^"]*)"|'([^']*)'|((?:\\.|[^\s&])+))[\s\\]*&&[\s\\]*)?(?:\w+=\S*[\s\\]+)*apply_?patch\b[^<]*<<`)

// readIntercepted adds the files that Codex would change, where they are not those that a shell would.
func readIntercepted(r *reading, command any) {
	words := itemsOf(command)
	line, _ := words[len(words)-1].(string) // of an argv, the script after bash -lc
	if !edit.IsPatch(line) {
		return
	}
	found := patchLine().FindStringSubmatch(line)
	if found == nil {
		return
	}
	patch, err := edit.ParsePatch(line)
	if err != nil {
		r.fail("%v", err)
		return
	}
	folder := cmp.Or(found[1], found[2], found[3], ".")
	touch := func(kind effect.Kind, paths []string) {
		for _, path := range paths {
			r.touchIfNew(place.Access{Kind: kind, Path: under(folder, path)})
		}
	}
	writes, deletes := patch.Paths()
	touch(effect.Write, writes)
	touch(effect.Delete, deletes)
	touch(effect.Read, patch.Moved())
	addEnvironments(r, patch)
}
