package decide

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/schema"
)

// maxLift is the length in bytes beyond which nobody would copy a command or a rule from a reason.
const maxLift = 4096

// liftCommand returns the shell line that grants the suggested levels, or "" if it cannot be given whole.
func liftCommand(offers []schema.Offer) string {
	var line strings.Builder
	for i, o := range offers {
		tool, toolErr := syntax.Quote(o.Tool, syntax.LangBash)
		level, levelErr := syntax.Quote(o.Suggested, syntax.LangBash)
		if toolErr != nil || levelErr != nil || line.Len()+len(level) > maxLift {
			return ""
		}
		if i > 0 {
			line.WriteString(" && ")
		}
		if strings.HasPrefix(tool, "-") || strings.HasPrefix(level, "-") {
			line.WriteString("permit-rpc grants add --scope project -- " + tool + " " + level)
		} else {
			line.WriteString("permit-rpc grants add " + tool + " " + level + " --scope project")
		}
	}
	return line.String()
}

// remedy says how the person could let the call through: by grants and, for a run with nobody to
// ask, by rules. It is empty if neither would help.
func (r *review) remedy(withRules bool) string {
	offers, complete := r.offers()
	if !complete {
		return ""
	}
	var advice, entries []string
	if withRules {
		for _, rule := range r.allowingRules() {
			entries = append(entries, string(schema.Encode(rule)))
		}
	}
	if text := strings.Join(entries, ", "); text != "" && len(text) <= maxLift {
		advice = append(advice, `This would allow it, under "rules" in the config: `+text+".")
	}
	if command := liftCommand(offers); command != "" {
		advice = append(advice, "To allow it, the person can run: "+command)
	}
	return join(advice...)
}
