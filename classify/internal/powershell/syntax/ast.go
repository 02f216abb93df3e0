// Package syntax parses the part of PowerShell that agents write in one-off commands.
//
// It is deliberately narrow. Whatever it accepts has the same commands and arguments in PowerShell's own parser, in
// versions 5.1 and 7, and anything else is an error: functions, switch, splatting, scoped variables, --%, and the spellings
// that PowerShell splits in surprising ways. Expressions are parsed without precedence, since only their operands matter.
package syntax

// Span is a node's byte offsets in the text.
type Span struct{ Start, End int }

// Statement is a *Chain, an *Assignment, a *Compound or a *Jump.
type Statement any

// Chain is pipelines joined by && and ||. Operators has one fewer than Pipelines.
type Chain struct {
	Pipelines []*Pipeline
	Operators []string
}

// Pipeline is elements joined by |. Only the first can be an expression.
type Pipeline struct{ Elements []*Element }

// Element is a command, or an expression whose value is output.
type Element struct {
	Span Span
	// Expression is nil for a command.
	Expression Expression
	Name       Expression
	Arguments  []Argument
	Redirects  []Redirect
}

// Argument is -Name, -Name:value or a value alone.
type Argument struct {
	// Parameter is as written, with its dash and without a colon. It is -- for the mark that ends the parameters.
	Parameter string
	Value     Expression
}

// Redirect sends a stream to a file, or with no Target into the output.
type Redirect struct {
	Operator string
	Target   Expression
}

// Assignment is target = value, or one such as +=.
type Assignment struct {
	Span     Span
	Target   Expression
	Operator string
	Value    Statement
}

// Compound is an if, a try, a while or a foreach. Each of its parts may run or not, so they are not told apart.
type Compound struct {
	Span    Span
	Keyword string
	// Variable takes each of the values of Header, in a foreach.
	Variable *Variable
	Clauses  []Clause
}

// Clause is a block, with the condition or the collection before it, if any.
type Clause struct {
	Header Statement
	Body   []Statement
}

// Jump is exit, return, throw, break or continue.
type Jump struct{ Value Statement }

// Expression is one of the pointer types below.
type Expression any

// Text is a string, or a number or a bare word as it is written. Its parts are strings, variables and groups.
type Text struct {
	Parts []Expression
	// Bare says that none of it is quoted or escaped. IsNumber is set only outside a command's arguments.
	Bare, IsNumber bool
	// IsWord says that it is an argument which starts outside quotes, though some may follow.
	IsWord bool
}

// Literal is a stretch of a Text.
type Literal string

// Variable is $name, or with Env $env:name.
type Variable struct {
	Name string
	Env  bool
}

// Group is (…), $(…) or with IsList @(…).
type Group struct {
	Body   []Statement
	IsList bool
}

// Block is {…}.
type Block struct{ Body []Statement }

// Hash is @{…}.
type Hash struct{ Values []Statement }

// Array is values joined by commas. On Linux, a program gets its text as written, cut at the spaces.
type Array struct {
	Items []Expression
	// Tight says that its text holds no white space, and HasSpacedItem that an item's does.
	Tight, HasSpacedItem bool
}

// Operation is operands with any operators before and between them.
type Operation struct {
	Operators []string
	Operands  []Expression
}

// Member is target.Name, target::Name, or a call of either.
type Member struct {
	Target       Expression
	Name         string
	Static, Call bool
	Arguments    []Expression
}

// Index is target[index].
type Index struct{ Target, Index Expression }

// Type is [Name], with the value that it converts, if any.
type Type struct {
	Name    string
	Operand Expression
}
