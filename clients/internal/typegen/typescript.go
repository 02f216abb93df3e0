package main

import (
	"fmt"
	"strings"

	"permit-rpc/schema"
)

func typeScript(declarations []declaration) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n\n/** The version of the protocol. */\nexport const protocol = %d;\n", banner, schema.Protocol)
	comment := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(&out, "%s/** %s */\n", indent, strings.ReplaceAll(text, "*/", `*\/`))
		}
	}
	for _, d := range declarations {
		out.WriteString("\n")
		comment("", d.Description)
		if len(d.Properties) == 0 {
			fmt.Fprintf(&out, "export type %s = %s;\n", d.name, typeScriptType(d.node))
			continue
		}
		fmt.Fprintf(&out, "export interface %s {\n", d.name)
		for _, p := range d.Properties {
			comment("  ", p.Description)
			if d.requires(p) {
				fmt.Fprintf(&out, "  %s: %s;\n", p.name, typeScriptType(p.node))
			} else {
				fmt.Fprintf(&out, "  %s?: %s | undefined;\n", p.name, typeScriptType(p.node))
			}
		}
		out.WriteString("}\n")
	}
	return strings.ReplaceAll(out.String(), "unknown | undefined", "unknown")
}

func typeScriptType(n *node) string {
	switch {
	case n.Ref != "":
		return n.Ref
	case n.Enum != nil:
		return strings.Join(n.literals(), " | ")
	case n.Items != nil && n.Items.Enum != nil:
		return "(" + typeScriptType(n.Items) + ")[]"
	case n.Items != nil:
		return typeScriptType(n.Items) + "[]"
	}
	switch n.Type {
	case "string":
		return "string"
	case "boolean":
		return "boolean"
	case "integer", "number":
		return "number"
	case "object":
		return "Record<string, unknown>"
	}
	return "unknown"
}
