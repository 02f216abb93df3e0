package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"permit-rpc/schema"
)

const pythonHeader = `# %s
"""The protocol's messages. A field's name is the wire's, in snake case."""

from dataclasses import dataclass
from typing import Any, Literal

PROTOCOL = %d
`

// pythonTruth keeps "if permit.check(...)" from reading a denial as a yes.
var pythonTruth = map[string]string{
	"CheckResult":   "self.allowed",
	"ExplainResult": `self.decision == "allow"`,
}

func python(declarations []declaration) string {
	var out strings.Builder
	fmt.Fprintf(&out, pythonHeader, banner, schema.Protocol)
	for _, d := range declarations {
		if len(d.Properties) == 0 {
			fmt.Fprintf(&out, "\n\n%s = %s\n%s", d.name, pythonType(d.node), docstring("", d.Description))
			continue
		}
		fmt.Fprintf(&out, "\n\n@dataclass(frozen=True)\nclass %s:\n%s\n", d.name, docstring("    ", d.Description))
		optional := slices.DeleteFunc(slices.Clone(d.Properties), d.requires)
		for _, p := range d.Properties {
			if d.requires(p) {
				fmt.Fprintf(&out, "    %s: %s\n%s", snakeCase(p.name), pythonType(p.node), docstring("    ", p.Description))
			}
		}
		for _, p := range optional {
			fmt.Fprintf(&out, "    %s: %s | None = None\n%s", snakeCase(p.name), pythonType(p.node), docstring("    ", p.Description))
		}
		if truth, has := pythonTruth[d.name]; has {
			fmt.Fprintf(&out, "\n    def __bool__(self) -> bool:\n        return %s\n", truth)
		}
	}
	return strings.ReplaceAll(out.String(), ": Any | None", ": Any")
}

func pythonType(n *node) string {
	switch {
	case n.Ref != "":
		return n.Ref
	case n.Enum != nil:
		return "Literal[" + strings.Join(n.literals(), ", ") + "]"
	case n.Items != nil:
		return "list[" + pythonType(n.Items) + "]"
	}
	switch n.Type {
	case "string":
		return "str"
	case "boolean":
		return "bool"
	case "integer":
		return "int"
	case "number":
		return "float"
	case "object":
		return "dict[str, Any]"
	}
	return "Any"
}

func docstring(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + `"""` + strings.NewReplacer(`\`, `\\`, `"`, `'`).Replace(text) + `"""` + "\n"
}

// snakeCase turns callId into call_id, and noUI into no_ui.
func snakeCase(name string) string {
	var out strings.Builder
	for i, letter := range name {
		if unicode.IsUpper(letter) && i > 0 && !unicode.IsUpper(rune(name[i-1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}
