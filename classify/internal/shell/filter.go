package shell

import (
	"strings"

	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/place"
)

// typeGlob is the files of one of ripgrep's types, or more. A type that is not listed may hold any.
func typeGlob(filetype string) string {
	for _, group := range [...]struct{ types, extensions string }{
		{"go", "go"}, {"rust", "rs"}, {"ts typescript js vue svelte", "{ts,tsx,cts,mts,js,jsx,cjs,mjs,vue,svelte,svelte.ts}"},
		{"py python", "{py,pyi}"}, {"java kotlin scala", "{java,jsp,jspx,properties,kt,kts,scala,sbt}"}, {"swift", "swift"},
		{"c cpp", "{c,h,cc,hh,cpp,hpp,cxx,hxx,inl,cats,in}"}, {"cs csharp", "cs"}, {"php", "{php*,pht*}"}, {"lua", "lua"},
		{"md markdown", "{md,mdx,markdown,mdown,mdwn,mkd,mkdn}"}, {"css", "{css,scss}"}, {"html", "{htm,html,ejs}"},
		{"json", "{json,sarif,lock}"}, {"yaml", "{yaml,yml}"}, {"toml", "{toml,lock}"}, {"sql", "{sql,psql}"},
	} {
		if names.In(group.types, filetype) {
			return "*." + group.extensions
		}
	}
	return "*"
}

func (v *invoked) gatherFilter() place.Filter {
	filter := place.Filter{SkipHidden: v.SkipsHidden, SkipIgnored: v.SkipsIgnored, FollowLinks: v.FollowsLinks}
	filter.SkipUntracked = v.SkipsUntracked && !v.staged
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
		case use.Role == catalog.Filetype:
			filter.Include = append(filter.Include, typeGlob(text))
		case use.Role == catalog.Extension:
			filter.Include = append(filter.Include, "*."+strings.TrimPrefix(use.Word.Filled("*"), "."))
		}
	}
	if unfiltered && len(filter.Include) > 0 {
		filter.Include = append(filter.Include, "*")
	}
	return filter
}
