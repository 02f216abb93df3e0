package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/names"
	"permit-rpc/classify/internal/word"
)

// condition interprets [[ … ]].
func (a *analysis) condition(c *command, expr syntax.TestExpr, st state) {
	defer func() { a.depth-- }()
	if !a.descend() {
		return
	}
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		a.condition(c, expr.X, st)
	case *syntax.Word:
		a.value(c, expr, st)
	case *syntax.UnaryTest:
		operand, isWord := expr.X.(*syntax.Word)
		if !isWord || expr.Op == syntax.TsNot {
			a.condition(c, expr.X, st)
			return
		}
		c.probing = isProbe(expr.Op.String(), operand)
		c.examine(expr.Op.String(), a.value(c, operand, st))
		c.probing = false
	case *syntax.BinaryTest:
		for _, side := range []syntax.TestExpr{expr.X, expr.Y} {
			operand, isWord := side.(*syntax.Word)
			switch operator := expr.Op.String(); {
			case isWord && slices.Contains([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, operator):
				a.requireNumber(c, operand, st)
			case isWord && strings.HasPrefix(operator, "-"):
				c.examine("-e", a.value(c, operand, st))
			default:
				a.condition(c, side, st)
			}
		}
	}
}

// isProbe reports whether a test only asks if a variable is empty.
func isProbe(operator string, operand *syntax.Word) bool {
	parts := operand.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 || operator != "-n" && operator != "-z" {
		return false
	}
	p, ok := parts[0].(*syntax.ParamExp)
	return ok && p.Repl == nil && p.Slice == nil && (p.Exp == nil || p.Exp.Word == nil)
}

// examine interprets one unary test.
func (c *command) examine(operator string, operand word.Word) {
	switch {
	case operator == "-v" || operator == "-R":
		if !operand.IsKnown() || !isName(operand.Text) {
			c.doubt(effect.Inline, "test "+operator+" runs any command hidden in a subscript")
		}
	case len(operator) == 2 && operator[0] == '-' && strings.Contains("abcdefghkprsuwxGLNOS", operator[1:]):
		c.touch(operand, pathUse{kind: effect.Read, namesOnly: true})
	}
}

func (c *command) test() outcome {
	args := c.words[1:]
	if c.words[0].Is("[") && len(args) > 0 {
		args = args[:len(args)-1]
	}
	for len(args) > 1 && args[0].Is("!") {
		args = args[1:]
	}
	// With so few words, the place of the operator is fixed, whatever the others turn out to be.
	fixed := len(args) <= 1 || len(args) == 2 && args[0].IsKnown() ||
		len(args) == 3 && names.In("= == != -eq -ne -lt -le -gt -ge -nt -ot -ef", args[1].Text)
	for i, arg := range args {
		if arg.Shape == word.Anything && (arg.Many || !fixed && arg.Prefix() == "" && (i == 0 || !isUnaryTest(args[i-1]))) {
			c.doubt(effect.Unknown, arg.String()+" cannot be worked out, and could be any test")
		}
		if i > 0 && i+1 < len(args) && names.In("-nt -ot -ef", arg.Text) {
			c.examine("-e", args[i-1])
			c.examine("-e", args[i+1])
		}
		if i+1 < len(args) && isUnaryTest(arg) && (i == 0 || !fixed) && (len(args) != 3 || !fixed) {
			c.examine(arg.Text, args[i+1])
		}
	}
	c.plainly()
	return silent(c.state)
}

func isUnaryTest(w word.Word) bool {
	return w.IsKnown() && len(w.Text) == 2 && w.Text[0] == '-' && w.Text != "-a" && w.Text != "-o"
}
