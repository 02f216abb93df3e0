package decide

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/classify/effect"
	"permit-rpc/classify/redact"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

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
