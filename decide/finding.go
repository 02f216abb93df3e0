package decide

import (
	"slices"

	"permit-rpc/classify/effect"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

// finding is one effect, with what the policy knows of it and what the pipeline made of it.
type finding struct {
	*effect.Effect
	verdict
	part    *part
	hits    []rules.Hit
	outside bool
}

// part holds what all effects of one simple command share, so that it is worked out once.
type part struct {
	*effect.Part
	outer   *part
	rules   rules.Part
	dangers []*effect.Effect
	// runs, inline and acts say that it has a Run effect, inline code, and any effect but a danger.
	runs, inline, acts bool

	grants    *partGrants
	alwaysAsk *bool
	shortText string
}

func (f *finding) firstHit(wanted func(*rules.Hit) bool) *rules.Hit {
	for i := range f.hits {
		if wanted(&f.hits[i]) {
			return &f.hits[i]
		}
	}
	return nil
}

func (f *finding) reads() bool { return f.Class == effect.ReadOnly && !f.changes() }

func (f *finding) changes() bool {
	return f.Kind == effect.Write || f.Kind == effect.Delete || f.Class.Changes()
}

func (f *finding) catastrophic() bool {
	hazard, _ := effect.HazardOf(f.Subject)
	return hazard.Catastrophe
}

// sweepsSecret reports whether the effect is a credential that a recursive read would take in.
// A yes to the folder or to the program was not given with that file in mind.
func (f *finding) sweepsSecret() bool { return f.Kind == effect.Read && f.Class == effect.Sensitive }

// ownAction reports whether the effect is what its command is for: running, or using a known path
// in the workspace. That is as far as a yes to the command reaches.
func (f *finding) ownAction() bool {
	return !f.Unresolved && (f.Kind == effect.Run || f.Kind.OnPath() && !f.Redirect && !f.outside)
}

func (r *review) riskOf(f *finding) schema.Risk {
	switch {
	case f.Kind == effect.Danger && r.danger(f.Subject) == schema.Allow:
		return schema.Low
	case f.Kind == effect.Danger, r.call.Risk == schema.Critical:
		return schema.Critical
	case f.Kind == effect.Question:
		return schema.Low
	case f.Guard != "", f.Unresolved, f.outside && r.Workspace.Outside != schema.Allow:
		return schema.High
	case f.reads():
		return schema.Low
	case modeAllows(schema.Auto, f.Class):
		return schema.Medium
	}
	return schema.High
}

var risks = [...]schema.Risk{schema.Low, schema.Medium, schema.High, schema.Critical}

func higher(a, b schema.Risk) schema.Risk {
	if slices.Index(risks[:], b) > slices.Index(risks[:], a) {
		return b
	}
	return a
}

// short is the part's text as a sentence quotes it.
func (p *part) short() string {
	if p.shortText == "" {
		p.shortText = oneLine(p.Text, maxQuoted)
	}
	return p.shortText
}
