package powershell

import (
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/level"
	"permit-rpc/classify/internal/powershell/syntax"
	"permit-rpc/classify/internal/program"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

// argument is one of a command's, with its value worked out.
type argument struct {
	// parameter is as it is written, or "" for a value alone.
	parameter string
	// value is nil for a parameter alone.
	value  *value
	syntax syntax.Expression
}

// command is one command in one working directory.
type command struct {
	in        *interpreter
	span      syntax.Span
	program   *program.Command
	name      string
	arguments []argument
	// input is what arrives by pipeline, or nil.
	input *value
	// redirected says that it has a redirect, which may fail before it starts.
	redirected bool
	// moved is the state after it succeeds, if it changes the location; surelyMoves says that it cannot fail.
	moved       *state
	surelyMoves bool
}

// element interprets one element of a pipeline. feeds says that another follows it.
func (in *interpreter) element(element *syntax.Element, input *value, feeds bool) (output value) {
	e := in.newEvaluation(element.Span)
	if !hasSeveralBlocks(element.Arguments) {
		e.input = input
	}
	if element.Expression != nil {
		output = e.value(element.Expression)
		if secret := secretIn(output); secret != "" && (feeds || element.Redirects != nil) {
			e.cmd.Record.PrintVariable(secret)
		}
		return e.redirect(element, output)
	}
	name, arguments := e.value(element.Name).joined(), e.arguments(element.Arguments)
	if _, isBlock := element.Name.(*syntax.Block); isBlock || !name.IsKnown() {
		if name.Secret != "" { // a block prints its output, and an error would show a name
			e.cmd.Record.PrintVariable(name.Secret)
		}
		runUnknown(e.cmd, name, arguments)
		return e.redirect(element, unknownValue())
	}
	var outcomes []*command
	in.inEachDir(e, element.Span, func(cmd *program.Command) {
		c := &command{
			in: in, span: element.Span, program: cmd, name: name.Text, arguments: arguments, input: input, redirected: element.Redirects != nil,
		}
		printed := c.run()
		if len(printed.items) == 0 {
			printed = printed.some()
		}
		if outcomes == nil {
			output = printed
		}
		output, outcomes = output.or(printed), append(outcomes, c)
	})
	output = e.redirect(element, output)
	in.move(outcomes)
	return output
}

// inEachDir calls run with a record for each directory that the session may be in. The evaluation's own serves if it fits.
func (in *interpreter) inEachDir(e evaluation, span syntax.Span, run func(*program.Command)) {
	for _, dir := range in.state.possibleDirs() {
		if dir == e.cmd.Record.Dir && len(e.cmd.Record.Facts.Env) == len(in.state.env) {
			run(e.cmd)
		} else {
			run(in.newCommand(span, dir))
		}
	}
}

// move applies the commands' changes of location.
func (in *interpreter) move(commands []*command) {
	if commands[0].moved == nil {
		return
	}
	moved, certain := *commands[0].moved, true
	for _, each := range commands {
		moved, certain = join(moved, *each.moved), certain && each.surelyMoves
	}
	if certain {
		in.become(moved)
	} else {
		in.become(join(in.state, moved))
	}
}

func (e evaluation) arguments(given []syntax.Argument) (arguments []argument) {
	for _, each := range given {
		worked := argument{parameter: each.Parameter, syntax: each.Value}
		if each.Value != nil {
			worked.value = new(e.value(each.Value))
		}
		arguments = append(arguments, worked)
	}
	return arguments
}

// runUnknown is for the call operator on a name that cannot be worked out.
func runUnknown(c *program.Command, name word.Word, arguments []argument) {
	c.Record.Facts.Restrict(level.BoundToLine)
	c.Record.Opaque(effect.Inline, "what & runs cannot be worked out")
	c.Record.Facts.SetWords(append([]word.Word{word.Any(name)}, plainWords(arguments)...))
	c.Run()
}

// windowsOnlyAliases are the names of programs on Linux and macOS.
var windowsOnlyAliases = strings.Fields("ac cat compare cp diff kill ls mkdir mv ps rm rmdir sleep sort start tee write")

// run gives what the command outputs.
func (c *command) run() value {
	programs := c.in.runner.Catalog()
	c.dropModule()
	cmdlet, onlyOld := programs.Cmdlet(c.name)
	c.checkSessionChange(cmdlet != nil && !onlyOld)
	if cmdlet == nil {
		c.followLocationFunction()
		return c.runProgram()
	}
	if count := len(c.arguments); !c.in.rec.Spend(count * count / 64) { // each argument is looked up among the others
		return unknownValue()
	}
	bound := bind(cmdlet, c.arguments)
	if onlyOld { // curl is a program in version 7, and in 5.1 a cmdlet that stops at arguments that do not fit it
		output := c.runProgram()
		if bound.problem == "" {
			c.program = c.in.newCommand(c.span, c.program.Record.Dir)
			output = output.or(c.runCmdlet(bound))
		}
		return output
	}
	name := strings.ToLower(c.name) // macOS finds a program in any letter case
	if !slices.Contains(windowsOnlyAliases, name) {
		return c.runCmdlet(bound)
	}
	var output value
	c.program.RunAliased(c.programWords(windowsSpelling), func() {
		output = c.runCmdlet(bound)
		if slices.ContainsFunc(c.arguments, isCutForProgram) {
			c.program.Record.Opaque(effect.Unknown, "the program of this name gets its list cut at the spaces")
		}
		c.checkOptionValues(bound)
		c.checkProgramFlags(name)
		switch {
		case name == "ls":
			output = output.then(c.namesakes(output, bound))
		case name == "sort" || name == "diff":
			c.readOperands(name == "diff")
			if len(c.extraOperands(bound)) > 0 { // it prints their lines, and not its input
				output = unknownValue(output)
			}
		case !programs.Knows(name):
			c.program.Record.Opaque(effect.Unknown, "Linux or macOS has another program of this name")
		}
	})
	return output
}

func isCutForProgram(a argument) bool {
	array, isArray := a.syntax.(*syntax.Array)
	return isArray && array.HasSpacedItem && !isProperties(array)
}

// checkOptionValues is for an alias whose program may take a parameter for flags, and so its value for one more file.
func (c *command) checkOptionValues(b *binding) {
	isUnclear := func(w word.Word) bool { return !w.IsKnown() || c.isRespelledPattern(w) }
	mayBeFile := func(each boundValue) bool {
		return each.value != nil && !isPathRole(each.parameter.Role) && slices.ContainsFunc(each.value.words(), isUnclear)
	}
	// Of Get-Content's parameters, cat accepts this spelling alone.
	isFlagsOfCat := func(a argument) bool { return strings.EqualFold(c.name+a.parameter, "cat-en") }
	if (b.cmdlet.Piped == "-Path" && slices.ContainsFunc(b.values, mayBeFile)) || slices.ContainsFunc(c.arguments, isFlagsOfCat) {
		c.program.Record.Opaque(effect.Unknown, "the program of this name may take a parameter's value for a file")
	}
}

// checkProgramFlags is for an alias whose program finds a flag where the cmdlet has a value, or takes -LiteralPath for cp's -l.
// What it then prints or links is not followed.
func (c *command) checkProgramFlags(name string) {
	rec := c.program.Record
	for _, each := range c.arguments {
		if name == "cp" && strings.HasPrefix(each.parameter, "-l") {
			rec.Opaque(effect.Unknown, "the program of this name makes a link")
		}
		if each.value == nil || each.parameter != "" {
			continue
		}
		for _, given := range each.value.words() {
			if slices.ContainsFunc(expanded(rec, given), word.Word.StartsWithDash) {
				rec.Opaque(effect.Unknown, "the program of this name takes "+word.Excerpt(given.String())+" for a flag")
			}
		}
	}
}

// readOperands is for an alias whose cmdlet takes values, and whose program takes the same words for files.
func (c *command) readOperands(recursive bool) {
	for _, each := range c.arguments {
		if each.value == nil || isProperties(each.syntax) {
			continue
		}
		for _, operand := range each.value.words() {
			if c.isRespelledPattern(operand) {
				operand = word.Any(operand)
			}
			for _, file := range expanded(c.program.Record, operand) {
				c.program.Record.Touch(file, record.Use{Kind: effect.Read, Recursive: recursive})
			}
		}
	}
}

// extraOperands gives the values that are no paths to an alias's cmdlet, but in which its program may find a file.
func (c *command) extraOperands(b *binding) (operands []word.Word) {
	rec := c.program.Record
	isMissing := func(w word.Word) bool {
		return w.IsKnown() && !c.in.rec.View.Exists(rec.Resolve(w.Text)) && !c.in.rec.Changes.MayHaveMade(rec.Resolve(w.Text))
	}
	for _, each := range c.arguments {
		isPath := func(bound boundValue) bool { return bound.value == each.value && isPathRole(bound.parameter.Role) }
		if each.value == nil || isProperties(each.syntax) || slices.ContainsFunc(b.values, isPath) {
			continue
		}
		for _, given := range each.value.words() {
			operands = append(operands, expanded(rec, given)...)
		}
	}
	return slices.DeleteFunc(operands, isMissing)
}

// isProperties picks a calculated property, and a list of those and of plain names, as in @{e = {…}}, Name.
func isProperties(expression syntax.Expression) bool {
	switch expression := expression.(type) {
	case *syntax.Block, *syntax.Hash:
		return true
	case *syntax.Array:
		isOther := func(item syntax.Expression) bool { return !isProperties(item) && !isLiteralText(item) }
		return slices.ContainsFunc(expression.Items, isProperties) && !slices.ContainsFunc(expression.Items, isOther)
	}
	return false
}

// dropModule is for a name such as Module\Get-Item, which loads that module. It may also be a script in a folder, so it asks.
func (c *command) dropModule() {
	module, name, found := strings.Cut(c.name, `\`)
	if !found || strings.Trim(module, ".~") == "" || strings.ContainsAny(module, "/:") || strings.ContainsAny(name, `\/.`) {
		return
	}
	c.program.Record.Opaque(effect.Unknown, "it may load the module "+word.Excerpt(module))
	if cmdlet, _ := c.in.runner.Catalog().Cmdlet(name); cmdlet != nil {
		c.name = name
	}
}

// redirect records an element's redirects, and gives what is left of its output.
func (e evaluation) redirect(element *syntax.Element, output value) value {
	for _, each := range element.Redirects {
		takesOutput := !strings.ContainsAny(each.Operator[:1], "23456")
		if each.Target == nil {
			output = output.then(unknownText(output))
			continue
		}
		given := e.value(each.Target)
		targets := given.words()
		if len(targets) > 1 { // a list names one file, with spaces between its items
			targets = append(slices.Clip(targets), given.joined())
		}
		e.in.inEachDir(e, element.Span, func(c *program.Command) {
			for _, target := range targets {
				writeRedirect(c, each.Operator, target, output)
				if paths, found := listedBy(target); found {
					writeRedirect(c, each.Operator, paths, output)
				}
			}
		})
		if takesOutput {
			output = value{}
		}
	}
	if element.Redirects != nil { // one may fail
		return output.some()
	}
	return output
}

func writeRedirect(c *program.Command, operator string, target word.Word, content value) {
	if target.Is("/dev/null") {
		return
	}
	for _, path := range filePaths(c.Record, target, false) {
		written := c.Record.Touch(path, record.Use{Kind: effect.Write, Redirect: true})
		if written == nil {
			continue
		}
		c.Record.Facts.NoteRedirect(operator, word.Quote(written.Subject))
		isDownload := slices.ContainsFunc(content.items, func(w word.Word) bool { return w.Downloaded })
		c.Record.Change(written.Subject, record.Change{Authored: true, Content: content.joined().Filled("${unknown}"), Downloaded: isDownload})
	}
}
