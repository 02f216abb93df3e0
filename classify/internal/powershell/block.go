package powershell

import (
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/powershell/syntax"
	"permit-rpc/classify/internal/word"
)

// A script block is interpreted where it is written. One that comes from elsewhere would run with other variables and in
// another folder, and may never have been seen, as in (Get-Command x.ps1).ScriptBlock.

const runsUnseenBlock = "it is given a value that may be a script block, which it would run"

// checkBlocks makes a cmdlet inline code if it may run a block that is not written among its arguments.
func (c *command) checkBlocks(b *binding) {
	if b.cmdlet.Name == "Compare-Object" && c.input != nil && slices.ContainsFunc(c.arguments, hasCalculatedProperty) {
		c.program.Record.Opaque(effect.Inline, "its script block is run for more than what arrives by pipeline")
	}
	if c.input != nil && b.has("-InputObject") { // which is an error unless it is a block
		c.program.Record.Opaque(effect.Inline, "its -InputObject may be a script block, whose output would replace the input")
	}
	for _, each := range c.arguments {
		at := slices.IndexFunc(b.values, func(bound boundValue) bool { return bound.value == each.value })
		if each.value != nil && at >= 0 && c.runsBlockIn(b, b.values[at]) && mayBeUnseenBlock(each.syntax, *each.value) {
			c.program.Record.Opaque(effect.Inline, runsUnseenBlock)
		}
	}
}

func hasCalculatedProperty(a argument) bool {
	array, isArray := a.syntax.(*syntax.Array)
	return isProperties(a.syntax) || (isArray && slices.ContainsFunc(array.Items, isProperties))
}

// runsBlockIn knows that in a pipeline a block is also run to work out a parameter that the input could fill.
func (c *command) runsBlockIn(b *binding, bound boundValue) bool {
	switch bound.parameter.Name {
	case "-Property", "-FilterScript", "-Expression", "-GroupBy":
		return true
	case "-Pattern":
		return false
	}
	return c.input != nil && !slices.Contains(takeWholeItems, b.cmdlet.Name) && !isPathRole(bound.parameter.Role)
}

// takeWholeItems are cmdlets that fill no parameter from a property of their input. ForEach-Object checks its own blocks.
var takeWholeItems = strings.Fields("ForEach-Object Select-Object Sort-Object Where-Object")

func mayBeUnseenBlock(expression syntax.Expression, v value) bool {
	return !isWrittenOut(expression) && slices.ContainsFunc(v.items, func(w word.Word) bool { return w.Shape == word.Anything })
}

// isWrittenOut reports whether an expression shows every block that its value holds.
func isWrittenOut(expression syntax.Expression) bool {
	switch expression := expression.(type) {
	case *syntax.Text, *syntax.Block:
		return true
	case *syntax.Variable:
		return expression.Env || keyOf(expression) == "true" || keyOf(expression) == "false"
	case *syntax.Array:
		return !slices.ContainsFunc(expression.Items, func(item syntax.Expression) bool { return !isWrittenOut(item) })
	case *syntax.Hash:
		return !slices.ContainsFunc(expression.Values, func(each syntax.Statement) bool { return !isWrittenOut(soleExpression(each)) })
	}
	return false
}

// checkOperands is for -replace and -split, which run a block that follows them.
func (e evaluation) checkOperands(operation *syntax.Operation, operands []value) {
	takesBlock := func(operator string) bool {
		return slices.Contains([]string{"-replace", "-ireplace", "-creplace", "-split", "-isplit", "-csplit"}, operator)
	}
	for i := 1; i < len(operands) && slices.ContainsFunc(operation.Operators, takesBlock); i++ {
		if mayBeUnseenBlock(operation.Operands[i], operands[i]) {
			e.cmd.Record.Opaque(effect.Inline, runsUnseenBlock)
			return
		}
	}
}

// hasSeveralBlocks picks ForEach-Object with a first or a last block, which gets no item of the input.
func hasSeveralBlocks(arguments []syntax.Argument) bool {
	count := 0
	for _, each := range arguments {
		if _, isBlock := each.Value.(*syntax.Block); isBlock {
			count++
		}
	}
	return count > 1
}

// soleExpression gives the expression that a statement consists of, or nil.
func soleExpression(statement syntax.Statement) syntax.Expression {
	chain, isChain := statement.(*syntax.Chain)
	if !isChain || len(chain.Pipelines) > 1 || len(chain.Pipelines[0].Elements) > 1 || chain.Pipelines[0].Elements[0].Redirects != nil {
		return nil
	}
	return chain.Pipelines[0].Elements[0].Expression
}
