package shell

import (
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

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
		if mayLeaveForge(w) {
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

// reach records that the command contacts an address.
func (c *command) reach(address word.Word, class effect.Class) {
	if file, local := strings.CutPrefix(strings.ToLower(address.Prefix()), "file:"); local {
		c.doubt(effect.Unknown, "it opens a file by its URL")
		c.touch(word.Literal("/"+strings.TrimLeft(address.Prefix()[len(address.Prefix())-len(file):], "/")), pathUse{kind: effect.Read})
		return
	}
	text := address.Text
	if address.Shape == word.Number { // a port, unless the digits run into the host
		text = strings.ReplaceAll(text, ":"+word.Hole, ":0")
	}
	if _, rest, _ := strings.Cut(strings.Replace(text, "://", "", 1), "/"); strings.Count(rest, word.Hole) != strings.Count(text, word.Hole) {
		c.emit(&effect.Effect{Kind: effect.Fetch, Class: class, Subject: address.String(), Unresolved: true})
		return
	}
	c.emit(place.Reach(strings.ReplaceAll(text, word.Hole, "…"), class, &c.Part))
}

// mayLeaveForge reports whether a repository, an API path or a URL could name another host than the forge's own.
func mayLeaveForge(w word.Word) bool {
	head, _, hasSlash := strings.Cut(w.Prefix(), "/")
	if w.Shape > word.Token && !hasSlash {
		return true
	}
	isURL := strings.Contains(w.Text, "://") || strings.Contains(head, "@") && strings.Contains(head, ":")
	hasHost := strings.Contains(head, ".") && strings.Count(w.Text, "/") > 1
	return (isURL || hasHost) && !names.In("github.com api.github.com gitlab.com", place.Host(w.Text))
}
