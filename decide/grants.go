package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/classify/effect"
	"permit-rpc/decide/internal/rules"
	"permit-rpc/schema"
)

// AddGrant stores a grant in its normal form, which it returns. Waiting calls are decided again.
func (e *Engine) AddGrant(session string, grant schema.Grant) (stored schema.Grant, warning string, err error) {
	stored = e.NormalGrant(grant)
	if err := CheckGrant(stored); err != nil {
		return grant, "", err
	}
	warnings, err := e.remember(session, []schema.Grant{stored})
	return stored, strings.Join(warnings, "; "), err
}

// NormalGrant spells a grant, or a filter for grants, as offers do: a path absolute and resolved,
// a host in lower case, and words with one space between them.
func (e *Engine) NormalGrant(grant schema.Grant) schema.Grant {
	common := classify.CommonName(grant.Tool)
	if common == "write" {
		common = rules.Edit
	}
	if grant.Level == grant.Tool && !rules.IsKind(common) {
		grant.Level = common
	}
	grant.Tool = common
	if strings.TrimSpace(grant.Level) == "" {
		return grant
	}
	switch grant.Tool {
	case rules.Read, rules.Edit, rules.Delete:
		grant.Level = resolve(grant.Level, e.store.Root(), e.store.Home())
	case rules.Fetch:
		grant.Level = strings.ToLower(grant.Level)
	case rules.Bash:
		if !strings.HasPrefix(grant.Level, "=") && !strings.ContainsAny(grant.Level, `'"\`) {
			grant.Level = strings.Join(strings.Fields(grant.Level), " ")
		}
	}
	if server := "mcp__" + grant.Level; grant.Tool == server || strings.HasPrefix(grant.Tool, server+"__") {
		grant.Level = server // the server's bare name
	}
	return underServer(grant)
}

// underServer files a grant for an MCP tool's whole server under that server's name, where each
// of its tools will look for it.
func underServer(grant schema.Grant) schema.Grant {
	if strings.HasPrefix(grant.Level, "mcp_") && strings.HasPrefix(grant.Tool, "mcp_") {
		grant.Tool = grant.Level
	}
	return grant
}

// CheckGrant refuses a grant that could never cover anything.
func CheckGrant(grant schema.Grant) error {
	switch key, _, _ := strings.Cut(grant.Level, "="); {
	case grant.Tool == "" || strings.TrimSpace(grant.Level) == "":
		return fmt.Errorf("a grant needs a tool and a level, such as bash and %q", "go test")
	case grant.Tool == rules.Danger:
		if hazard, known := effect.HazardOf(key); !known {
			return fmt.Errorf("level: %q is no danger; the keys are %s", key, strings.Join(effect.DangerKeys(), ", "))
		} else if hazard.Catastrophe {
			return fmt.Errorf("level: %s is never allowed, so it cannot be granted", key)
		}
	case grant.Tool == rules.Fetch && strings.ContainsAny(grant.Level, "/* "):
		return fmt.Errorf("level: %q is no host; give one such as example.com, or write a rule for a pattern", grant.Level)
	case grant.Tool == rules.Bash && key != "" && strings.HasSuffix(grant.Level, "*"):
		return fmt.Errorf("level: %q has a wildcard; give the leading words alone, or write a rule", grant.Level)
	case !rules.IsKind(grant.Tool) && grant.Level != grant.Tool:
		return fmt.Errorf("tool: %q is none of bash, read, edit, delete, fetch, env and danger; "+
			"to grant a tool by that name, give the name as the level too", grant.Tool)
	}
	return nil
}

// remember stores grants and has waiting calls decided again.
func (e *Engine) remember(session string, grants []schema.Grant) (warnings []string, err error) {
	warning, err := e.store.AddGrants(session, grants...)
	if err != nil {
		return nil, err
	}
	e.queue.reconsider()
	if warning != "" {
		warnings = append(warnings, warning)
	}
	for _, grant := range grants {
		key, _, _ := strings.Cut(grant.Level, "=")
		if grant.Tool == rules.Danger && grant.Scope == schema.ScopeSession && slices.Contains(e.store.Config().RequireAlways, key) {
			warnings = append(warnings, key+" is in requireAlways, so a session grant does not count; grant it for the project or everywhere")
		}
	}
	return warnings, nil
}

// chosenGrants returns what a yes asks to remember, or an error if the answer strays from the offers.
func chosenGrants(answer schema.Answer, offered map[schema.Choice]bool) (grants []schema.Grant, err error) {
	scope := cmp.Or(answer.Scope, schema.ScopeSession)
	if scope != schema.ScopeSession && scope != schema.ScopeProject && scope != schema.ScopeGlobal {
		return nil, fmt.Errorf("its scope %s is not session, project or global", quote(string(scope)))
	}
	for _, choice := range answer.Remember {
		if !offered[choice] {
			return nil, fmt.Errorf("the level %s of %s was not offered", quote(choice.Level), quote(choice.Tool))
		}
		if grant := underServer(schema.Grant{Tool: choice.Tool, Level: choice.Level, Scope: scope}); !slices.Contains(grants, grant) {
			grants = append(grants, grant)
		}
	}
	return grants, nil
}
