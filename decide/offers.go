package decide

import (
	"path/filepath"
	"slices"

	"permit-rpc/classify"
	"permit-rpc/classify/effect"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
	"permit-rpc/store"
)

// offers lists what may be remembered about the effects that are not allowed. If complete is set,
// granting every suggested level lifts the call's answer. A denial has all of its offers or none.
func (r *review) offers() (offers []schema.Offer, complete bool) {
	offers = []schema.Offer{}
	if r.answer == allow {
		return offers, false
	}
	complete = true
	dangerous, seen := r.dangersOffered(), map[schema.Choice]int{}
	for i := range r.findings {
		f := &r.findings[i]
		liftable := f.liftable && r.grantsCount(f)
		if f.answer == allow || liftable && f.Kind != effect.Danger && coveredWithDanger(f, dangerous) {
			continue
		}
		var o schema.Offer
		if liftable {
			o = r.offerFor(f)
		}
		key := schema.Choice{Tool: o.Tool, Level: o.Suggested}
		if at, twin := seen[key]; twin {
			offers[at].Levels = shared(offers[at].Levels, o.Levels)
		} else if o = storable(o); o.Suggested != "" {
			seen[key] = len(offers)
			offers = append(offers, o)
		} else if f.answer == r.answer {
			complete = false
		}
	}
	if !complete && r.answer == deny {
		return offers[:0], false
	}
	return offers, complete
}

// dangersOffered says which parts have a danger whose exact level is on offer.
func (r *review) dangersOffered() map[*part]bool {
	parts := map[*part]bool{}
	for i := range r.findings {
		f := &r.findings[i]
		if _, known := parts[f.part]; !known && f.answer != allow && f.Kind == effect.Danger && f.liftable {
			parts[f.part] = storable(r.offerFor(f)).Suggested != ""
		}
	}
	return parts
}

func coveredWithDanger(f *finding, dangerous map[*part]bool) bool {
	for p := f.part; p != nil; p = p.outer {
		if dangerous[p] && exactDangerReaches(p, f) {
			return true
		}
	}
	return false
}

// shared keeps the levels that cover both of two merged offers, so that any choice is a whole yes.
func shared(levels, others []string) []string {
	return slices.DeleteFunc(levels, func(level string) bool { return !slices.Contains(others, level) })
}

// offerFor returns the levels that cover the finding, or the zero value if none does.
func (r *review) offerFor(f *finding) schema.Offer {
	names, tool := f.Part.Names, r.tool.Common
	switch {
	case f.Kind == effect.Danger:
		return narrowest(rules.Danger, f.Subject, exactDanger(f.Effect))
	case (f.Unresolved || f.Kind == effect.Run) && names == nil:
		return schema.Offer{}
	case f.Unresolved:
		return narrowest(rules.Bash, names.Exact())
	case f.Kind == effect.Run:
		levels, suggested := names.Offered()
		return schema.Offer{Tool: rules.Bash, Levels: levels, Suggested: suggested}
	case f.sweepsSecret():
		return narrowest(rules.Read, f.Subject)
	case f.Kind.OnPath():
		return r.pathOffer(f)
	case f.Kind != effect.Tool:
		return narrowest(rules.KindOf(f.Kind), f.Subject)
	case rules.IsKind(tool):
		return schema.Offer{}
	case r.tool.Server != "" && r.tool.Server != tool:
		return narrowest(tool, r.tool.Server, tool)
	}
	return narrowest(tool, tool)
}

// storable drops the levels that the store would refuse, such as a path that holds a token.
// Without its suggested level the offer is void: a broader one is not ours to preselect.
func storable(o schema.Offer) schema.Offer {
	o.Levels = slices.DeleteFunc(slices.Clone(o.Levels), func(level string) bool {
		return store.CheckGrant(schema.Grant{Tool: o.Tool, Level: level, Scope: schema.ScopeSession}) != nil
	})
	if !slices.Contains(o.Levels, o.Suggested) {
		return schema.Offer{}
	}
	return o
}

func narrowest(tool string, levels ...string) schema.Offer {
	return schema.Offer{Tool: tool, Levels: levels, Suggested: levels[len(levels)-1]}
}

// pathOffer offers the folders from the workspace's root down, then the file. The home folder and
// those above it are too wide to hand out from a prompt.
func (r *review) pathOffer(f *finding) schema.Offer {
	top := r.workspaceRoot(f.Subject)
	var levels []string
	for path := f.Subject; filepath.Dir(path) != path && !classify.Within(path, r.home); path = filepath.Dir(path) {
		levels = append(levels, path)
		if path == top {
			break
		}
	}
	if len(levels) == 0 {
		return schema.Offer{}
	}
	suggested := levels[0]
	if !f.Folder && len(levels) > 1 {
		suggested = levels[1]
	}
	slices.Reverse(levels)
	return schema.Offer{Tool: rules.KindOf(f.Kind), Levels: levels, Suggested: suggested}
}
