package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/word"
)

// substitute interprets $(…), and gives what it prints.
func (x *expansion) substitute(part *syntax.CmdSubst) word.Word {
	// Inside backquotes a shell takes one layer of quoting off first, and ends them where the parser may not.
	if source := x.source(part); part.TempFile || part.ReplyVar ||
		part.Backquotes && (strings.ContainsAny(source, `\#`) || strings.Count(source, "`") != 2) {
		x.command.doubt(effect.Inline, "a shell may read "+abridge(source)+" in another way; use $(…)")
	}
	saved := x.scope
	x.stdin = anything.TaintedBy(x.stdin)
	output := x.subshell(part.Stmts, x.state)
	x.scope = saved
	output.Text = strings.TrimRight(output.Text, "\n")
	output.Many = !output.IsKnown()
	return output
}

// process interprets <(…) and >(…), and gives the name of the pipe.
func (x *expansion) process(part *syntax.ProcSubst) word.Word {
	saved := x.scope
	x.stdin, x.concurrent = anything.TaintedBy(x.stdin), true
	if part.Op == syntax.CmdOut { // it reads what the command prints
		x.command.printsAside = true
		x.stdin.Downloaded = x.stdin.Downloaded || strings.Contains(x.command.Text, "://")
	}
	output := x.subshell(part.Stmts, x.state)
	x.scope = saved
	pipe := word.Word{Text: "/dev/fd/63", Piped: true, Listing: output.Listing}
	return pipe.TaintedBy(output)
}
