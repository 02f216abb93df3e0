package importer

import (
	"path/filepath"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/schema"
	"permit-rpc/store/internal/jsonc"
)

func isClaude(root jsonc.Node) bool { return root.Get("permissions").IsObject() }

func (t *translation) claude(root jsonc.Node) {
	members(root.Get("permissions"), func(name string, member jsonc.Node) {
		switch name {
		case "allow", "ask", "deny":
			for _, item := range list(member) {
				t.claudeRule(item, schema.Rule{Action: schema.Decision(name)})
			}
		case "additionalDirectories":
			for _, item := range list(member) {
				t.extend(item, "workspace.roots", item.Value())
			}
		case "defaultMode":
			t.claudeMode(member)
		default:
			t.skipKey("permissions."+name, member, noCounterpart)
		}
	})
}

func (t *translation) claudeMode(node jsonc.Node) {
	switch mode, _ := node.Text(); mode {
	case "default":
		t.set(node, "mode", schema.Manual)
	case "plan":
		t.set(node, "mode", schema.Plan)
	case "acceptEdits":
		t.set(node, "mode", schema.AcceptEdits)
	case "dontAsk":
		t.set(node, "unmatched", schema.Deny)
	default:
		t.skip(node, "no mode here allows just the same; choose one with permit-rpc config set mode")
	}
}

func (t *translation) claudeRule(item jsonc.Node, rule schema.Rule) {
	text, _ := item.Text()
	tool, spec, scoped := strings.Cut(strings.TrimSpace(text), "(")
	spec, closed := strings.CutSuffix(spec, ")")
	rule.Tool = classify.CommonName(tool)
	host, isDomain := strings.CutPrefix(spec, "domain:")
	switch {
	case tool == "" || strings.ContainsAny(tool, " ?") || scoped && (!closed || spec == ""):
		t.cannot(item, rule, "it is not of the form Tool or Tool(pattern)")
	case tool == "PowerShell" || tool == "Monitor":
		rule.Tool = tool // their common name would reach every shell
		t.wholeToolOnly(item, rule, scoped)
	case !scoped || spec == "*" && !onPaths(rule.Tool):
		t.wholeTool(item, rule)
	case tool == "Bash":
		if head, open := strings.CutSuffix(spec, ":*"); open {
			spec = head + " *"
		}
		t.withCommand(item, schema.Rule{Action: rule.Action}, spec)
	case tool == "WebFetch" && isDomain:
		rule.Host = host
		t.rule(item, rule)
	case onPaths(rule.Tool):
		t.claudePath(item, rule, tool, spec)
	default:
		t.wholeToolOnly(item, rule, true)
	}
}

func (t *translation) claudePath(item jsonc.Node, rule schema.Rule, tool, spec string) {
	if tool != "Read" && tool != "Edit" {
		if rule.Action == schema.Allow {
			t.skip(item, "Claude Code consults path rules only for Read and Edit")
			return
		}
		t.note(item, false, "Claude Code consults path rules only for Read and Edit; here it is in force")
	}
	rule.Tool, rule.Path = kindOf(rule), strings.NewReplacer("{", `\{`, "}", `\}`).Replace(spec) // gitignore has no braces
	switch {
	case strings.HasPrefix(spec, "//"):
		rule.Path = rule.Path[1:]
	case strings.HasPrefix(spec, "/") && t.Personal:
		folder, _ := filepath.Abs(filepath.Dir(t.path))
		rule.Path = literalPath(filepath.ToSlash(folder)) + rule.Path
	case strings.HasPrefix(spec, "/"):
		rule.Path = "." + rule.Path
	}
	t.pathRule(item, rule)
}
