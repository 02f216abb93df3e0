package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"permit-rpc/classify/redact"
	"permit-rpc/schema"
	"permit-rpc/store/internal/jsonc"
	"permit-rpc/store/internal/layers"
)

// candidate is a rule that is carried over unless it might allow what a lost restriction stopped.
type candidate struct {
	schema.Rule
	from jsonc.Node
	// byName says that it becomes an entry of the allow list, which reaches only into the workspace.
	byName bool
}

// loss is a restriction that could not be carried over. Its empty fields stand for any.
type loss struct{ tool, program, source string }

func (t *translation) rule(from jsonc.Node, rule schema.Rule) {
	if text := rule.Command + " " + rule.CommandRegex; redact.Text(text) != text {
		t.cannot(from, rule, "it holds what looks like a secret")
	} else if _, _, err := layers.Vet([]string{"rules"}, []schema.Rule{rule}); err != nil {
		t.cannot(from, rule, err.Error())
	} else {
		t.candidates = append(t.candidates, candidate{Rule: rule, from: from})
	}
}

func (t *translation) allowTool(from jsonc.Node, name string) {
	t.candidates = append(t.candidates, candidate{Rule: schema.Rule{Action: schema.Allow, Tool: name}, from: from, byName: true})
}

// cannot skips an item, of which rule is as much as is known.
func (t *translation) cannot(from jsonc.Node, rule schema.Rule, why string) {
	if rule.Action == schema.Allow {
		t.skip(from, why)
		return
	}
	t.skip(from, "THIS RESTRICTION IS NOT IN FORCE: "+why)
	t.lost = append(t.lost, loss{kindOf(rule), programOf(rule.Command), t.source(from)})
}

// despiteUnknownField reports whether to carry over a rule with a field that may be one more condition.
// Without it a restriction only grows, which will do if another condition still narrows it.
func (t *translation) despiteUnknownField(from jsonc.Node, rule schema.Rule, narrowed bool) bool {
	if rule.Action == schema.Allow || !narrowed {
		t.cannot(from, rule, "one of its fields is empty or not known")
		return false
	}
	t.note(from, false, "one of its fields is empty or not known, and is left out")
	return true
}

func (t *translation) settleRules() {
	for _, c := range t.candidates {
		switch overlapping := t.lossNear(c.Rule); {
		case c.Action == schema.Allow && overlapping != "":
			t.skip(c.from, fmt.Sprintf("it might allow what the restriction at %s stopped", overlapping))
		case c.byName:
			t.extend(c.from, "allow", c.Tool)
		default:
			t.Rules = append(t.Rules, c.Rule)
		}
	}
}

func (t *translation) lossNear(rule schema.Rule) (source string) {
	meet := func(a, b string) bool { return a == "" || b == "" || a == b }
	for _, lost := range t.lost {
		if meet(lost.tool, kindOf(rule)) && meet(lost.program, programOf(rule.Command)) {
			return lost.source
		}
	}
	return ""
}

func kindOf(rule schema.Rule) string {
	switch {
	case rule.Command != "" || rule.CommandRegex != "":
		return "bash"
	case rule.Tool == "write":
		return "edit"
	case rule.Tool == "grep" || rule.Tool == "find" || rule.Tool == "ls":
		return "read"
	case strings.HasPrefix(rule.Tool, "mcp_"):
		return "mcp"
	case strings.Contains(rule.Tool, "*"):
		return ""
	}
	return rule.Tool
}

// programOf is the first word of a command pattern, or "" if it could be any.
func programOf(pattern string) string {
	if first, _, _ := strings.Cut(pattern, " "); !strings.ContainsAny(first, "*?") {
		return first
	}
	return ""
}

// withCommand completes a rule with a pattern of shell text, in which only * is a wildcard.
func (t *translation) withCommand(from jsonc.Node, rule schema.Rule, pattern string) {
	words, err := wordsOf(pattern)
	rule.Command = cmp.Or(strings.Join(words, " "), pattern)
	switch {
	case err != nil:
		t.cannot(from, rule, err.Error())
	case rule.Action == schema.Allow && blurred(words):
		t.cannot(from, rule, "it quotes a blank, and a rule could not tell that from two words")
	case !strings.Contains(rule.Command, "?"):
		t.rule(from, rule)
	case rule.CommandRegex != "":
		t.cannot(from, rule, "it has both a regular expression and a literal ?")
	default:
		head, open := strings.CutSuffix(rule.Command, " *")
		if head = globRegex(head); open {
			head += "( .*)?"
		}
		rule.Command, rule.CommandRegex = "", "^"+head+"$"
		t.rule(from, rule)
	}
}

func globRegex(glob string) string { return strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") }

// literalPath makes a path pattern that matches one path, and what is below it.
func literalPath(path string) string {
	return anchored(strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`).Replace(path))
}

// anchored keeps a lone name from matching at any depth.
func anchored(path string) string {
	if strings.HasPrefix(path, "/") || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "~/") {
		return path
	}
	return "./" + path
}

func onPaths(common string) bool {
	kind := kindOf(schema.Rule{Tool: common})
	return kind == "read" || kind == "edit"
}

// wholeTool carries over a rule about every use of a tool.
func (t *translation) wholeTool(item jsonc.Node, rule schema.Rule) {
	isMCP := strings.HasPrefix(rule.Tool, "mcp__")
	if isMCP && strings.Count(rule.Tool, "__") == 1 && !strings.HasSuffix(rule.Tool, "*") {
		rule.Tool += "__*"
	}
	if rule.Action != schema.Allow || isMCP {
		t.rule(item, rule)
		return
	}
	t.allowTool(item, rule.Tool)
	if rule.Tool == "bash" || onPaths(rule.Tool) {
		t.note(item, false, "dangers and paths outside the workspace still ask")
	}
}

// wholeToolOnly carries over a rule for a tool whose arguments no rule here can match.
func (t *translation) wholeToolOnly(item jsonc.Node, rule schema.Rule, scoped bool) {
	switch {
	case !scoped:
		t.wholeTool(item, rule)
	case rule.Action == schema.Allow || rule.Tool == "task" || rule.Tool == "skill":
		t.cannot(item, rule, "no rule here can match this tool's arguments")
	default:
		t.rule(item, schema.Rule{Action: schema.Ask, Tool: rule.Tool})
		t.note(item, false, "no rule here can match this tool's arguments, so every use of it asks")
	}
}

// pathRule adds a rule about a path. What may not be edited may not be deleted either.
func (t *translation) pathRule(item jsonc.Node, rule schema.Rule) {
	before := len(t.candidates)
	t.rule(item, rule)
	if rule.Tool == "edit" && rule.Action != schema.Allow && len(t.candidates) > before {
		rule.Tool = "delete"
		t.rule(item, rule)
	}
}

// withCommandRegex adds a rule whose regular expression was written for a whole line.
func (t *translation) withCommandRegex(item jsonc.Node, rule schema.Rule) {
	if rule.Action != schema.Allow && spansCommands(rule.CommandRegex) {
		t.rule(item, rule)
		t.cannot(item, rule, "it looks for an operator, so part of it may never match here, where each command of a line is decided by itself")
		return
	}
	t.rule(item, rule)
	t.note(item, false, "it is now searched for in each simple command, and not in the whole line")
}
