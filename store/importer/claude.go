package importer

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify"
	"permit-rpc/classify/pattern"
	"permit-rpc/internal/jsonc"
	"permit-rpc/internal/lazy"
	"permit-rpc/schema"
)

func isClaude(root file) bool { return root.Get("permissions").IsObject() }

func readClaude(t *translation, root jsonc.Node) {
	members(root.Get("permissions"), func(name string, member jsonc.Node) {
		switch name {
		case "allow", "ask", "deny":
			for _, item := range list(member) {
				claudeRule(t, item, schema.Rule{Action: schema.Decision(name)})
			}
		case "additionalDirectories":
			for _, item := range list(member) {
				claudeDirectory(t, item)
			}
		case "defaultMode":
			claudeMode(t, member)
		case "blockReadsOutsideWorkingDirectories":
			if member.Value() != false {
				t.labels[member] = "permissions." + name
				t.cannot(member, schema.Rule{Action: schema.Deny, Tool: "read"},
					"workspace.outside comes nearest, and covers edits too")
			}
		default:
			t.skipKey("permissions."+name, member, noCounterpart)
		}
	})
	for _, key := range []string{"hooks.PreToolUse", "hooks.PermissionRequest", "sandbox", "disabledMcpjsonServers"} {
		if node := root.Get(strings.Split(key, ".")...); node.Exists() {
			t.skipKey(key, node, "it holds only in Claude Code itself")
		}
	}
}

func claudeDirectory(t *translation, item jsonc.Node) {
	if folder, _ := item.Text(); t.subfolder != "" && folder != "" && folder != "~" && isRelative(folder) {
		t.extend(item, "workspace.roots", path.Join(t.subfolder, folder))
	} else {
		t.extend(item, "workspace.roots", item.Value())
	}
}

func claudeMode(t *translation, node jsonc.Node) {
	switch mode, _ := node.Text(); mode {
	case "default", "manual":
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

func claudeRule(t *translation, item jsonc.Node, rule schema.Rule) {
	tool, specifier, wellFormed := splitToolRule(item)
	rule.Tool = classify.StandsFor(tool)
	host, isDomain := strings.CutPrefix(specifier, "domain:")
	switch ignored := whyClaudeIgnores(tool, specifier); {
	case !wellFormed:
		t.cannot(item, rule, malformed)
	case rule.Action == schema.Allow && ignored != "":
		t.skip(item, ignored)
	case specifier == "" || (specifier == "*" && !onPaths(rule.Tool)):
		t.wholeTool(item, rule)
	case tool == "Bash":
		claudeCommand(t, item, rule, specifier)
	case tool == "WebFetch" && isDomain:
		t.withHost(item, rule, host)
	case onPaths(rule.Tool) && rule.Action != schema.Allow && fileParameter().MatchString(specifier):
		rule.Tool = toolAlone(rule.Tool)
		t.wholeToolOnly(item, rule, true)
	case onPaths(rule.Tool):
		claudePath(t, item, rule, tool, specifier)
	default:
		t.wholeToolOnly(item, rule, true)
	}
}

// A deny or ask rule may match a parameter of the call, as Bash(run_in_background:true) does.
var (
	bashParameter = lazy.Regexp(`^\s*(run_in_background|timeout|description|dangerouslyDisableSandbox)\s*:`)
	fileParameter = lazy.Regexp(`^\s*[a-z][a-z_]+\s*:`)
)

var oneServersTools = lazy.Regexp(`^mcp__[^*]+__`)

// whyClaudeIgnores says why an allow rule approves nothing in Claude Code, or approves less than its name would here.
func whyClaudeIgnores(tool, specifier string) string {
	switch {
	case strings.Contains(tool, "*") && !oneServersTools().MatchString(tool):
		return "Claude Code ignores it: in an allow rule a wildcard may only follow mcp__SERVER__"
	case strings.HasPrefix(tool, "mcp__") && specifier != "":
		return "Claude Code ignores a rule for an MCP tool that has parentheses"
	case specifier != "" && onPaths(tool) && tool != "Read" && tool != "Edit":
		return onlyReadAndEdit
	case tool == "MultiEdit":
		return "here it would allow every edit; allow Edit for that"
	case isForeignName(tool):
		return coversMore
	}
	return ""
}

const onlyReadAndEdit = "Claude Code consults path rules only for Read and Edit"

// exactOnly are the programs for which Claude Code lets no wildcard approve running, writing or deleting.
var exactOnly = []string{"find", "watch", "setsid", "ionice", "flock"}

func claudeCommand(t *translation, item jsonc.Node, rule schema.Rule, specifier string) {
	allows := rule.Action == schema.Allow
	if !allows && bashParameter().MatchString(specifier) {
		t.wholeToolOnly(item, rule, true)
		if specifier != "timeout:*" { // which is a command's prefix as well
			return
		}
	}
	if head, open := strings.CutSuffix(specifier, ":*"); open {
		specifier = head + " *"
	}
	program, _, _ := strings.Cut(specifier, " ")
	stars := strings.Count(specifier, "*")
	switch {
	case allows && program == "":
		t.skip(item, "it names no command")
	case allows && stars > 0 && slices.Contains(exactOnly, strings.TrimRight(program, "*")):
		t.skip(item, "Claude Code still asks when it runs, writes or deletes something; what only reads needs no rule")
	default:
		t.withCommand(item, schema.Rule{Action: rule.Action}, specifier, commandSyntax{endNeedsWord: stars > 1})
	}
}

func claudePath(t *translation, item jsonc.Node, rule schema.Rule, tool, specifier string) {
	allows := rule.Action == schema.Allow
	switch {
	case strings.HasPrefix(specifier, "!"):
		t.skip(item, "a path pattern here cannot be negated, so the rules before it hold without this exception")
		return
	case allows && (specifier == "~" || slices.Contains(strings.Split(specifier, "/"), "..")):
		t.skip(item, "in Claude Code it matches nothing outside the folder that it starts from")
		return
	case tool != "Read" && tool != "Edit":
		t.note(item, false, onlyReadAndEdit+"; here it is in force")
	}
	rule.Tool, rule.Path = kindOf(rule), claudePattern(t, specifier, allows)
	t.pathRule(item, rule)
	if tool == "Read" && rule.Action == schema.Deny { // it stops the Edit and Write tools too
		rule.Tool = "edit"
		t.rule(item, rule)
	}
}

// singleName matches secrets/** and ./key.json, which as restrictions hold at any depth.
var singleName = lazy.Regexp(`^(?:\./([^/]+)/?|(?:\./)?([^/]+)/\*\*)$`)

// claudePattern respells a gitignore pattern with one of Claude Code's four anchors.
func claudePattern(t *translation, specifier string, allows bool) string {
	glob := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(specifier) // gitignore has no braces
	if _, err := pattern.NewPath(glob, "/", "/"); err != nil && !allows {
		glob = literalPath(specifier) // an unusable pattern still guards that very path
	}
	switch name := singleName().FindStringSubmatch(glob); {
	case strings.HasPrefix(glob, "//"):
		return glob[1:]
	case strings.HasPrefix(glob, "/") && t.Personal:
		settings, _ := filepath.Abs(filepath.Dir(t.path))
		return literalPath(filepath.ToSlash(settings)) + glob
	case strings.HasPrefix(glob, "/"):
		glob = "." + glob
	case !allows && name != nil && !slices.Contains([]string{"~", ".", "..", "**"}, name[1]+name[2]):
		glob = "**/" + strings.TrimPrefix(glob, "./")
	}
	return t.rebased(glob)
}
