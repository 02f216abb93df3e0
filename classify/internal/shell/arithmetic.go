package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

// arithmetic interprets ((…)). A shell evaluates the text of a variable there as code, so each must be a number.
func (a *analysis) arithmetic(c *command, expr syntax.ArithmExpr, st state) state {
	defer func() { a.depth-- }()
	if expr == nil || !a.descend() {
		return st
	}
	switch expr := expr.(type) {
	case *syntax.ParenArithm:
		return a.arithmetic(c, expr.X, st)
	case *syntax.UnaryArithm:
		if st = a.arithmetic(c, expr.X, st); expr.Op == syntax.Inc || expr.Op == syntax.Dec {
			return a.count(c, expr.X, st)
		}
		return st
	case *syntax.BinaryArithm:
		if expr.Op == syntax.Assgn {
			return a.count(c, expr.X, a.arithmetic(c, expr.Y, st))
		}
		st = a.arithmetic(c, expr.X, st)
		after := a.arithmetic(c, expr.Y, st)
		if operator := expr.Op.String(); strings.HasSuffix(operator, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, operator) {
			return a.count(c, expr.X, after)
		}
		return join(st, after) // &&, || and ?: may skip it
	case *syntax.Word:
		a.requireNumber(c, expr, st)
	default:
		c.doubt(effect.Inline, "its arithmetic is not understood")
	}
	return st
}

// calculate is arithmetic inside a word, where an assignment would go unseen by the state.
func (x *expansion) calculate(expr syntax.ArithmExpr) {
	if after := x.arithmetic(x.command, expr, x.state); !x.state.covers(after) {
		x.command.doubt(effect.Unknown, "it sets a variable in the middle of a word")
	}
}

func (a *analysis) count(c *command, target syntax.ArithmExpr, st state) state {
	if name, ok := target.(*syntax.Word); ok && isName(name.Lit()) {
		value := word.Unknown(word.Number)
		if before, wasSet := st.lookUp(name.Lit()); wasSet { // 1/0 leaves it as it was
			value = word.Either(value, element(before, 0))
		}
		return a.setFirst(c, st, name.Lit(), value)
	}
	c.doubt(effect.Inline, "its arithmetic sets something that cannot be worked out")
	a.within(target, st)
	return st
}

func (a *analysis) requireNumber(c *command, operand *syntax.Word, st state) {
	value := a.value(c, operand, st)
	if value.IsKnown() && isName(value.Text) {
		x := expansion{analysis: a, command: c, state: st}
		value = element(x.variable(value.Text), 0)
	}
	if value.Text = strings.TrimPrefix(value.Text, "-"); !value.IsNumber() {
		c.doubt(effect.Inline, "arithmetic runs any command hidden in "+abridge(a.source(operand)))
	}
}
