package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

func (a *analysis) list(stmts []*syntax.Stmt, st state) outcome {
	result := silent(st)
	if len(stmts) > 1 {
		a.stdin = shared(a.stdin)
	}
	for i, stmt := range stmts {
		next := a.statement(stmt, result.any())
		if next.output = inTurn(result.output, next.output); i > 0 && next.output.IsKnown() && next.output.Text != "" {
			next.output = anything.TaintedBy(next.output) // the shell may stop before it gets here
		}
		result = next
	}
	return result
}

// inTurn is the output of two commands, of which either may not run.
func inTurn(first, second word.Word) word.Word {
	switch {
	case first.Is(""):
		return second.TaintedBy(first)
	case second.Is(""):
		return first.TaintedBy(second)
	}
	return anything.TaintedBy(first).TaintedBy(second)
}

// shared is an input of which another command may have read a part.
func shared(input word.Word) word.Word {
	if input.Shape == word.Names {
		return input
	}
	return anything.TaintedBy(input)
}

func (a *analysis) statement(stmt *syntax.Stmt, st state) outcome {
	if _, chained := stmt.Cmd.(*syntax.BinaryCmd); len(st.dirs) > 1 && (!chained || len(stmt.Redirs) > 0) {
		a.repeating++
		defer func() { a.repeating-- }()
		result := a.statement(stmt, st.in(st.dirs[0]))
		for _, dir := range st.dirs[1:] {
			result = result.or(a.statement(stmt, st.in(dir)))
		}
		return result
	}
	saved := a.scope
	defer func() { a.scope = saved; a.depth-- }()
	if !a.descend() {
		return either(st)
	}
	detached := stmt.Background || stmt.Coprocess || stmt.Disown
	a.concurrent = a.concurrent || detached
	result := a.redirected(stmt, st)
	if stmt.Negated {
		result.ok, result.failed = result.failed, result.ok
	}
	if detached {
		result.ok, result.failed = st, st
		a.ledger.background = true
	}
	return result
}

func (a *analysis) construct(c *command, cmd syntax.Command, st state) outcome {
	switch cmd := cmd.(type) {
	case nil:
		return silent(st)
	case *syntax.DeclClause:
		return a.declare(c, cmd, st)
	case *syntax.BinaryCmd:
		return a.chain(cmd, st)
	case *syntax.Block:
		return a.list(cmd.Stmts, st)
	case *syntax.Subshell:
		return outcome{st, st, a.subshell(cmd.Stmts, st)}
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return silent(st)
		}
		return a.statement(cmd.Stmt, st)
	case *syntax.FuncDecl:
		return a.define(c, cmd, st)
	case *syntax.TestClause:
		a.condition(c, cmd.X, st)
		c.run(effect.ReadOnly, "")
		return silent(st)
	case *syntax.ArithmCmd:
		return silent(a.arithmetic(c, cmd.X, st))
	}
	a.stdin = shared(a.stdin)
	switch cmd := cmd.(type) {
	case *syntax.IfClause:
		return a.branch(cmd, st)
	case *syntax.CaseClause:
		return a.choose(c, cmd, st)
	case *syntax.WhileClause:
		return a.while(cmd, st)
	case *syntax.ForClause:
		return a.forLoop(c, cmd, st)
	}
	c.doubt(effect.Unknown, "this kind of command is not understood")
	a.within(cmd, st)
	return either(st)
}

// within interprets the commands inside a node that is not understood, so that their dangers are seen.
func (a *analysis) within(node syntax.Node, st state) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		stmt, isStmt := inner.(*syntax.Stmt)
		if isStmt {
			a.statement(stmt, st)
		}
		return !isStmt && !a.halted
	})
}

// subshell interprets commands whose changes to the state do not last, and gives their output.
func (a *analysis) subshell(stmts []*syntax.Stmt, st state) word.Word {
	jumps, stdin := a.jumps, a.stdin
	output := a.list(stmts, st).output
	a.jumps, a.stdin = jumps, stdin
	return output
}

// links flattens a chain of like operators, which the parser nests to the left, so that its length is no nesting.
func links(last *syntax.BinaryCmd) (first *syntax.Stmt, chain []*syntax.BinaryCmd) {
	for link := last; ; {
		chain = append(chain, link)
		left, isChain := link.X.Cmd.(*syntax.BinaryCmd)
		if !isChain || isPipe(left) != isPipe(last) || link.X.Negated || link.X.Background || len(link.X.Redirs) > 0 {
			slices.Reverse(chain)
			return link.X, chain
		}
		link = left
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (a *analysis) chain(last *syntax.BinaryCmd, st state) outcome {
	first, chain := links(last)
	if isPipe(last) {
		return a.pipeline(first, chain, st)
	}
	a.stdin = shared(a.stdin)
	result := a.statement(first, st)
	for _, link := range chain {
		if link.Op == syntax.AndStmt {
			next := a.statement(link.Y, result.ok)
			result = outcome{next.ok, join(result.failed, next.failed), perhaps(result.output, next.output)}
		} else {
			next := a.statement(link.Y, result.failed)
			result = outcome{join(result.ok, next.ok), next.failed, perhaps(result.output, next.output)}
		}
	}
	return result
}

// perhaps is the output of one command, and then of another that may not run.
func perhaps(first, second word.Word) word.Word {
	if first.IsNumber() && second.IsNumber() {
		return word.Either(first, second)
	}
	if !second.Is("") && second.IsKnown() {
		second = anything.TaintedBy(second)
	}
	return inTurn(first, second)
}

func (a *analysis) pipeline(first *syntax.Stmt, chain []*syntax.BinaryCmd, st state) outcome {
	a.concurrent = true
	jumps := a.jumps
	stage := a.statement(first, st)
	for _, link := range chain {
		if a.stdin = stage.output; link.Op == syntax.PipeAll {
			a.stdin = anything.TaintedBy(a.stdin)
		}
		input := a.stdin
		a.stage = link.Y
		stage = a.statement(link.Y, st)
		stage.output = stage.output.TaintedBy(input)
	}
	if a.dialect != bash { // zsh and ksh run the last stage in the shell itself
		st = join(st, stage.any())
	} else {
		a.jumps = jumps
	}
	return outcome{st, st, stage.output}
}

func (a *analysis) branch(clause *syntax.IfClause, st state) outcome {
	result := outcome{ok: unreachable, failed: unreachable}
	for ; clause != nil && len(clause.Cond) > 0; clause = clause.Else {
		condition := a.list(clause.Cond, st)
		taken := a.list(clause.Then, condition.ok)
		taken.output = inTurn(condition.output, taken.output)
		result, st = result.or(taken), condition.failed
	}
	if clause == nil {
		return result.or(silent(st))
	}
	return result.or(a.list(clause.Then, st))
}

func (a *analysis) choose(c *command, clause *syntax.CaseClause, st state) outcome {
	a.value(c, clause.Word, st)
	result := silent(st)
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			a.value(c, pattern, st)
		}
		taken := a.list(item.Stmts, st)
		if result = result.or(taken); item.Op != syntax.Break {
			st = join(st, taken.any())
		}
	}
	return result
}
