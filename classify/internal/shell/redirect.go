package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/place"
	"permit-rpc/classify/internal/word"
)

// streams is what a command's redirects come to.
type streams struct {
	// mayFail says that one of them could keep the command from running.
	mayFail bool
	// diverted says that its output goes elsewhere, or has errors mixed in.
	diverted bool
	written  []*effect.Effect
}

// redirected interprets a statement with its redirects.
func (a *analysis) redirected(stmt *syntax.Stmt, st state) (result outcome) {
	if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && len(stmt.Redirs) == 0 {
		return a.chain(chain, st)
	}
	c := a.commandAt(stmt, st)
	c.piped = a.stage == stmt && !slices.ContainsFunc(stmt.Redirs, mayChangeInput)
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if isCall {
		args := call.Args
		c.probing = (len(args) == 3 && args[0].Lit() == "test" || len(args) == 4 && args[0].Lit() == "[" && args[3].Lit() == "]") &&
			isProbe(args[1].Lit(), args[2])
		c.words = a.fields(c, args, st)
		c.probing = false
		c.verbatim = len(call.Assigns)+len(stmt.Redirs) == 0 && !slices.ContainsFunc(c.words, func(w word.Word) bool { return w.Source != "" })
		c.layers = append(c.firstLayer[:0], c.words)
	}
	var opened streams
	for _, redirect := range stmt.Redirs {
		a.redirect(c, redirect, st, &opened)
	}
	if isCall {
		result = a.call(c, call, st)
	} else {
		result = a.construct(c, stmt.Cmd, st)
	}
	for _, e := range opened.written {
		a.ledger.record(c, e.Subject, change{
			authored: true, content: result.output.Filled("${unknown}"), downloaded: result.output.Downloaded || a.stdin.Downloaded,
		})
	}
	if opened.mayFail {
		result.failed = join(result.failed, st)
	}
	if opened.diverted || c.printsAside || stmt.Cmd == nil || opened.mayFail && result.output.IsKnown() {
		result.output = anything.TaintedBy(result.output)
	}
	return result
}

func mayChangeInput(redirect *syntax.Redirect) bool {
	return redirect.N != nil && redirect.N.Value == "0" || strings.HasPrefix(redirect.Op.String(), "<")
}

func (a *analysis) redirect(c *command, redirect *syntax.Redirect, st state, opened *streams) {
	descriptor := ""
	if redirect.N != nil {
		descriptor = redirect.N.Value
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		a.feed(c, descriptor, a.heredoc(c, redirect, st))
		return
	case syntax.WordHdoc:
		a.feed(c, descriptor, a.value(c, redirect.Word, st).Then(word.Literal("\n")))
		return
	}
	// An input on descriptor 1 would be opened again, for writing, by > /dev/stdout.
	isInput := redirect.Op == syntax.RdrIn || redirect.Op == syntax.DplIn
	if strings.HasPrefix(descriptor, "{") || isInput && (descriptor == "1" || descriptor == "2") {
		c.doubt(effect.Unknown, "its use of descriptor "+descriptor+" is not understood")
	}
	for _, target := range a.fields(c, []*syntax.Word{redirect.Word}, st) {
		duplicates := redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut
		switch {
		case duplicates && (target.Is("1") || target.Is("2") || target.Is("-")):
			a.closed = a.closed || target.Is("-")
			opened.mayFail, opened.diverted = opened.mayFail || a.closed, true
		case duplicates && (target.IsNumber() || isInput || strings.HasSuffix(target.Text, "-")):
			opened.mayFail, opened.diverted, a.stdin = true, true, anything.TaintedBy(a.stdin)
			c.doubt(effect.Unknown, "what descriptor "+target.String()+" leads to cannot be worked out")
		default:
			a.open(c, redirect.Op, target, opened)
			opened.diverted = opened.diverted || !isInput && (descriptor != "2" || !target.Is("/dev/null"))
			if (isInput || redirect.Op == syntax.RdrInOut) && (descriptor == "" || descriptor == "0") {
				a.stdin = a.contentOf(c, target)
			}
		}
	}
}

func (a *analysis) open(c *command, operator syntax.RedirOperator, target word.Word, opened *streams) {
	opened.mayFail = opened.mayFail || !target.Is("/dev/null")
	kind := effect.Write
	if operator == syntax.RdrIn {
		kind = effect.Read
	}
	if socket, ok := cutAnyPrefix(target.Text, "/dev/tcp/", "/dev/udp/"); ok {
		c.redirects = append(c.redirects, operator.String()+" "+target.String())
		c.emit(place.Reach(socket, effect.Network, &c.Part))
		return
	}
	for _, e := range c.touch(target, pathUse{kind: kind, redirect: true}) {
		c.redirects = append(c.redirects, operator.String()+" "+quote(e.Subject))
		if kind == effect.Write {
			opened.written = append(opened.written, e)
			a.ledger.record(c, e.Subject, change{authored: true})
		}
	}
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(text, prefix); found {
			return rest, true
		}
	}
	return text, false
}

// contentOf is what reading a file gives.
func (a *analysis) contentOf(c *command, file word.Word) word.Word {
	content := anything.TaintedBy(file)
	if file.Piped && file.Listing != nil {
		content.Shape, content.Listing = word.Names, file.Listing
	} else if file.IsKnown() && len(a.ledger.changes) > 0 {
		content.Downloaded = a.ledger.find(a.view, a.view.Resolve(c.dir, file.Text)).downloaded
	}
	return content
}

func (a *analysis) feed(c *command, descriptor string, text word.Word) {
	c.inputs = append(c.inputs, text)
	if descriptor == "" || descriptor == "0" {
		a.stdin = text
	}
}
