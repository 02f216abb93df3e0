package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

type dialect uint8

const (
	bash dialect = iota
	// posix may be dash or bash, so what they read differently is unknown.
	posix
	// zsh is read as bash, and what it would read differently is unknown.
	zsh
	foreign
)

func dialectOf(shell string) dialect {
	switch strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(shell, `\`, "/"))), ".exe") {
	case ".", "bash":
		return bash
	case "sh", "dash", "ash", "ksh":
		return posix
	case "zsh":
		return zsh
	}
	return foreign
}

// scope is what the text being interpreted inherits from around it.
type scope struct {
	text    string
	dialect dialect
	stdin   word.Word
	// stage is the statement that reads from a pipe, if any.
	stage *syntax.Stmt
	// outer is the command that runs this text, if it is not the line itself.
	outer *command
	// nested says that offsets in text are not offsets in the line.
	nested bool
	// concurrent says that other commands of the line may run at the same time.
	concurrent bool
	// calling lists the functions and package scripts that are being run.
	calling []string
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// script parses and interprets the text in scope.
func (a *analysis) script(st state) outcome {
	if nestsTooDeep(a.text) {
		a.halt(effect.Limit, tooDeep)
	}
	if a.halted {
		return either(st)
	}
	parser, variant := parsers.Get().(*syntax.Parser), syntax.LangBash
	if a.dialect == posix {
		variant = syntax.LangPOSIX
	}
	syntax.Variant(variant)(parser)
	file, err := parser.Parse(strings.NewReader(a.text), "")
	parsers.Put(parser)
	if err != nil {
		a.refuse(effect.Failure, "it does not parse: "+err.Error())
		return a.beforeError(variant, st)
	}
	if why := misread(a.text, a.dialect, file); why != "" {
		a.refuse(effect.Failure, why)
	}
	return a.list(file.Stmts, st)
}

// beforeError interprets the commands that a shell runs before it meets a syntax error, for their dangers.
func (a *analysis) beforeError(variant syntax.LangVariant, st state) outcome {
	var parsed []*syntax.Stmt
	for stmt, err := range syntax.NewParser(syntax.Variant(variant)).StmtsSeq(strings.NewReader(a.text)) {
		if err != nil {
			break
		}
		parsed = append(parsed, stmt)
	}
	return a.list(parsed, st)
}

// inner interprets a script that a command hands to a shell.
func (a *analysis) inner(c *command, text string, shell dialect, st state) outcome {
	saved := a.scope
	a.text, a.dialect, a.outer, a.nested, a.stdin = text, shell, c, true, shared(a.stdin)
	defer func() { a.scope = saved; a.depth-- }()
	if !a.descend() || !a.spend(len(text)/4) {
		return either(st)
	}
	return a.script(st)
}

// nestsTooDeep keeps from the parser the texts on which it would spend a hundred megabytes.
// Brackets in quoted data count too, so the bound is loose; the interpreter holds the exact one.
func nestsTooDeep(text string) bool {
	const bound = 5 * maxNesting
	depth := 0
	for i := 0; len(text) > bound && i < len(text); i++ {
		switch text[i] {
		case '(', '{', '[':
			if depth++; depth > bound {
				return true
			}
		case ')', '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// misread says why a real shell might see other commands in the text than the parser does.
func misread(text string, shell dialect, file *syntax.File) string {
	switch {
	case strings.IndexByte(text, 0) >= 0:
		return "it holds a NUL byte"
	case shell == posix && strings.Contains(text, "$'") && strings.Contains(text, `\`):
		return "sh may or may not know $'…' quoting"
	case strings.IndexByte(text, '\r') < 0 && !strings.Contains(text, "\\\n"):
		return ""
	}
	quoted := quotedSpans(file)
	for i := range len(text) {
		for len(quoted) > 0 && int(quoted[0].End().Offset()) <= i {
			quoted = quoted[1:]
		}
		if len(quoted) > 0 && int(quoted[0].Pos().Offset()) < i {
			continue
		}
		if text[i] == '\r' {
			return "it holds a carriage return, which a shell does not take for a line end; use LF alone"
		}
		if strings.HasPrefix(text[i:], "\\\n") && !isBlankAt(text, i-1) && !isBlankAt(text, i+2) {
			return "a backslash joins two lines in the middle of a word"
		}
	}
	return ""
}

func isBlankAt(text string, i int) bool { return i < 0 || i >= len(text) || text[i] == ' ' }

// quotedSpans lists, in order, the stretches that a shell takes byte for byte.
func quotedSpans(file *syntax.File) (spans []syntax.Node) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.SglQuoted:
			spans = append(spans, node)
		case *syntax.Redirect:
			if _, quoted := delimiter(node.Word); quoted && node.Hdoc != nil && !strings.Contains(node.Hdoc.Lit(), "\r") {
				spans = append(spans, node.Hdoc)
			}
		}
		return true
	})
	slices.SortFunc(spans, func(a, b syntax.Node) int { return int(a.Pos().Offset()) - int(b.Pos().Offset()) })
	return spans
}

// source is the text of a node.
func (a *analysis) source(node syntax.Node) string {
	start, end := a.span(node)
	return a.text[start:end]
}

func (a *analysis) span(node syntax.Node) (start, end int) {
	end = min(int(node.End().Offset()), len(a.text))
	return min(int(node.Pos().Offset()), end), end
}
