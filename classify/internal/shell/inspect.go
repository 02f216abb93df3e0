package shell

import (
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/script"
	"permit-rpc/classify/internal/word"
)

// inspectPrograms looks into the sed, awk, jq and SQL programs among the words.
func (v *invoked) inspectPrograms() {
	var sed []string
	for _, use := range v.Uses {
		inspect, program := inspectorFor(use.Role), use.Word
		if inspect == nil {
			continue
		}
		if use.Role == catalog.SQL && program.Is("-") {
			program, v.needsLine = v.stdin, true
		}
		if use.Role == catalog.Yq && program.IsKnown() && v.view.Exists(v.view.Resolve(v.dir, program.Text)) && program.Text != "." {
			v.touch(program, pathUse{kind: effect.Read}) // one yq takes the word for a file if there is one
		}
		if program.Shape > word.Number {
			v.Doubt("its program " + abridge(program.String()) + " cannot be worked out")
		}
		if use.Role == catalog.Sed {
			sed = append(sed, program.Sample())
		} else {
			v.applyFindings(inspect(program.Sample()), use.Role)
		}
	}
	if sed != nil {
		v.applyFindings(script.Sed(strings.Join(sed, "\n")), catalog.Sed)
	}
}

func inspectorFor(role catalog.Role) func(string) script.Findings {
	switch role {
	case catalog.Sed:
		return script.Sed
	case catalog.Awk:
		return script.Awk
	case catalog.Jq:
		return script.Jq
	case catalog.Yq:
		return script.Yq
	case catalog.SQL:
		return script.SQL
	default:
		return nil
	}
}

func (v *invoked) applyFindings(found script.Findings, language catalog.Role) {
	for _, file := range found.Reads {
		v.Uses = append(v.Uses, catalog.Use{Role: catalog.Read, Word: word.Literal(file), Index: catalog.Implied, Flag: string(language)})
	}
	for _, file := range found.Writes {
		v.Uses = append(v.Uses, catalog.Use{Role: catalog.Write, Word: word.Literal(file), Index: catalog.Implied})
	}
	for _, name := range found.Variables {
		v.variableRead(name)
	}
	for _, line := range found.Commands {
		v.searchLine(word.Literal(line), v.state)
		v.Worsen(effect.Inline, "", 0, "its "+string(language)+" program runs a command")
		v.Unsure = true
	}
	if found.Destroys {
		v.Dangers = union(v.Dangers, []string{"db-drop"})
	}
	if found.AllVariables {
		v.Doubt("it can print every variable")
	}
	if found.Opaque != "" {
		v.Doubt(found.Opaque)
	}
}
