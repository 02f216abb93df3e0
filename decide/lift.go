package decide

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify"
	"permit-rpc/classify/effect"
	"permit-rpc/classify/redact"
	"permit-rpc/decide/internal/rules"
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
			entries = append(entries, ruleText(rule))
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

func ruleText(rule schema.Rule) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(rule) // plain strings into memory cannot fail
	return strings.TrimSpace(text.String())
}

// allowingRules returns rules under which a call that asks would be allowed, or nil if some effect
// has no such rule. The call's offers must be complete.
func (r *review) allowingRules() (list []schema.Rule) {
	const most = 16
	dangerous := r.dangersOffered()
	for f := range r.deciding() {
		o := r.offerFor(f)
		switch underDanger := coveredWithDanger(f, dangerous); {
		case underDanger && f.ownAction():
			continue
		case underDanger && f.Kind.OnPath() && !f.Unresolved:
			o.Suggested = f.Subject
		}
		rule, found := r.ruleFor(f, o)
		if !found || len(list) > most {
			return nil
		}
		if rule.Action = schema.Allow; !slices.Contains(list, rule) {
			list = append(list, rule)
		}
	}
	return list
}

func (r *review) ruleFor(f *finding, o schema.Offer) (rule schema.Rule, found bool) {
	switch o.Tool {
	case rules.Bash, rules.Danger:
		if f.Part.Names == nil || f.Redirect || f.Cause != nil && f.Cause.Redirect {
			return rule, false
		}
		rule.Command = commandPattern(f, o.Suggested)
		return rule, rule.Command != ""
	case rules.Read, rules.Edit, rules.Delete:
		return schema.Rule{Tool: o.Tool, Path: r.pathPattern(o.Suggested)}, true
	case rules.Fetch:
		return schema.Rule{Tool: o.Tool, Host: o.Suggested}, !strings.ContainsAny(o.Suggested, "*?")
	case rules.Env, "": // no matcher names one variable
		return rule, false
	}
	return schema.Rule{Tool: o.Suggested}, !strings.ContainsAny(o.Suggested, "*?")
}

// toldByWords reports whether a command's words say all that it does. A rule for the "sh" of
// "curl … | sh", or for a "python3" that reads a heredoc, would allow any code at all.
func (p *part) toldByWords() bool {
	return !p.inline && slices.Contains(p.Names.Covering(), "="+p.Text)
}

// commandPattern is the suggested words with any further ones, or else the command as it is:
// "env *" would be a yes to far more than printing the variables.
func commandPattern(f *finding, suggested string) string {
	spellings := f.Part.Names.AllowSpellings()
	if f.Kind == effect.Run && f.Class != effect.Sensitive && !strings.ContainsAny(suggested, "=*?") {
		open := suggested + " *"
		if slices.ContainsFunc(spellings, func(s string) bool { return rules.MatchCommand(open, s) }) {
			return open
		}
	}
	if !f.part.toldByWords() {
		return ""
	}
	for _, spelling := range spellings {
		if len(spelling) <= maxLift && !strings.ContainsAny(spelling, "*?\n") && redact.Text(spelling) == spelling {
			return spelling
		}
	}
	return ""
}

// pathPattern spells a path from the project's root if it can, so that the rule holds in any clone.
func (r *review) pathPattern(path string) string {
	if classify.Within(r.root, path) {
		path = "./" + strings.TrimLeft(path[len(r.root):], string(filepath.Separator))
	}
	var escaped strings.Builder
	for _, char := range filepath.ToSlash(path) {
		if strings.ContainsRune(`*?[]{}\`, char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}
