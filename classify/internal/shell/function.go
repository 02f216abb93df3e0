package shell

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

func (a *analysis) define(c *command, decl *syntax.FuncDecl, st state) outcome {
	if decl.Name == nil || len(st.functions) == maxNames {
		c.doubt(effect.Unknown, "this function cannot be followed")
		return either(st)
	}
	name := decl.Name.Value
	// The agent's shell may live on, and run the function when a later call names the program.
	if a.knows(name) || !isName(name) || name == "command_not_found_handle" || a.dialect == zsh {
		c.doubt(effect.Inline, "it redefines "+name)
	}
	st.functions = append(slices.Clip(st.functions), function{name, decl.Body, a.text})
	return silent(st)
}

func (a *analysis) callFunction(c *command, called function, st state) outcome {
	key := fmt.Sprintf("%p", called.body)
	if slices.Contains(a.calling, key) && a.concurrent {
		c.danger(effect.ForkBomb)
	}
	if called.body == nil || slices.Contains(a.calling, key) {
		c.doubt(effect.Unknown, "what the function "+called.name+" does here cannot be worked out")
		return either(st.in())
	}
	if len(c.assignments) > 0 {
		c.run(effect.ReadOnly, "")
	}
	saved, callers := a.scope, arguments(st)
	a.text, a.nested = called.text, a.nested || called.text != a.text
	a.calling = append(slices.Clip(a.calling), key)
	inside := st.with("@", c.words[1:]...)
	for _, each := range c.assignments {
		inside = inside.with(each.name, each.value)
	}
	result := a.round(inside, func(st state) outcome { return a.statement(called.body, st) })
	a.scope = saved
	// Which of its variables were local is not tracked, so each is as it was or as the function left it.
	after := result.ok.with("@", callers...)
	after.variables = joinVariables(after.variables, st.with("@", callers...).variables)
	return outcome{after, after, result.output}
}

// arguments is the value of "$@".
func arguments(st state) []word.Word {
	values, known := st.lookUp("@")
	if !known || slices.ContainsFunc(values, func(each word.Word) bool { return each.Spread }) {
		return []word.Word{manyOf(slices.Concat(values, []word.Word{anything}))}
	}
	return values
}
