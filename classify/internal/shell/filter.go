package shell

import (
	"strings"

	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
)

// sourceTypes are ripgrep's file types that hold no secret. Any other type leaves the search unfiltered.
const sourceTypes = "go rust ts typescript js py python java kotlin scala swift " +
	"c cpp cs csharp ruby php lua elixir dart zig md markdown css html vue svelte sql"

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
