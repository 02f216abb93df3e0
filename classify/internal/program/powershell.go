package program

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/level"
	"permit-rpc/classify/internal/record"
	"permit-rpc/classify/internal/word"
)

// RunCmdlet is Run for a PowerShell command whose arguments are bound: each value follows its parameter's full name.
func (c *Command) RunCmdlet(cmdlet *catalog.Cmdlet) (output word.Word, prints catalog.Prints) {
	c.Record.Facts.StartAction(cmdlet.Name, c.Words()[1:])
	invocation := cmdlet.Read(c.Words(), c.Input.Piped)
	call := newCall(c, invocation)
	call.isCmdlet = true
	return call.run(), invocation.Prints
}

// RunAliased calls runCmdlet for an alias such as rm, and adds what the program of that name would do on Linux and macOS.
func (c *Command) RunAliased(spellings [][]word.Word, runCmdlet func()) {
	found := c.Record.Recorder.Search(func(fork *record.Recorder) {
		for _, words := range spellings {
			c.spawn(fork, words).Run()
		}
	})
	c.Record.Alias(found)
	runCmdlet()
	for _, each := range found { // cp -d a b writes b, where the cmdlet writes a
		if e := each.Effect; e.Kind == effect.Write && !e.Unresolved && !c.Record.Has(e) {
			c.Record.Change(e.Subject, record.Change{Authored: true, Content: "${unknown}"})
		}
	}
	c.Record.Adopt(found, func(each record.Found) bool {
		return !each.Effect.Unresolved && (each.Effect.Kind.OnPath() || c.reachesBeyondGrant(each)) && !c.Record.Has(each.Effect)
	})
}

// runPowerShell handles pwsh and powershell.exe, which take their own flags in any letter case and abbreviated.
func runPowerShell(c *Command) word.Word {
	words := c.Words()
	if asksForHelp(words) {
		c.RecordRun(effect.ReadOnly, "")
		return word.Any()
	}
	call := newCall(c, &catalog.Invocation{Class: effect.ReadOnly, Wraps: true, Action: []int{0}, Traits: catalog.Traits{Dialect: "powershell"}})
	for i := 1; i < len(words); i++ {
		flag := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(words[i].Text, "-"), "-"))
		abbreviates := func(full string, atLeast int) bool { return len(flag) >= atLeast && strings.HasPrefix(full, flag) }
		switch {
		case !words[i].StartsWithDash() || words[i].Is("-"):
			return runPowerShellOperand(call, i)
		case abbreviates("command", 1) && i+1 < len(words):
			return runPowerShellCommand(call, i+1)
		case abbreviates("file", 1) && i+1 < len(words):
			return runPowerShellFile(call, i+1)
		case abbreviates("executionpolicy", 2) || flag == "ep":
			if i++; i < len(words) && !words[i].IsKnown() {
				call.inv.MarkUncertain("its execution policy may stand for more flags")
			}
		case (abbreviates("encodedcommand", 1) || flag == "ec") && i+1 < len(words):
			c.Record.Opaque(effect.Inline, "its command is encoded")
			c.SearchScript(decodePowerShell(words[i+1]), Script{Dialect: "powershell", Dir: c.Record.Dir})
			return word.Any()
		case !abbreviates("noprofile", 3) && !abbreviates("nologo", 3) && !abbreviates("noninteractive", 4):
			call.inv.MarkUncertain("its flag " + words[i].String() + " is not known")
		}
	}
	return runPowerShellCommand(call, len(words))
}

// runPowerShellOperand is for a word with no flag before it: a file to pwsh, and a command to powershell.exe.
func runPowerShellOperand(c *call, index int) word.Word {
	if strings.HasSuffix(strings.ToLower(c.cmd.Words()[index].Text), ".ps1") && !strings.ContainsAny(c.cmd.Words()[index].Text, " ;|&($") {
		if strings.Contains(c.cmd.Words()[0].Text, "pwsh") {
			return runPowerShellFile(c, index)
		}
		return runPowerShellCommand(c, index)
	}
	c.inv.MarkUncertain("it may take " + c.cmd.Words()[index].String() + " for a file or for a command")
	return runPowerShellCommand(c, index)
}

func runPowerShellCommand(c *call, index int) word.Word {
	rest := c.cmd.Words()[index:]
	if len(rest) == 0 || rest[0].Is("-") {
		c.rec.Facts.Restrict(level.BoundToLine)
		c.cmd.RecordOpaqueScript(c.cmd.Input.Stdin, Script{Dialect: "powershell", Dir: c.rec.Dir})
		return word.Any()
	}
	c.inv.Uses = []catalog.Use{{Role: catalog.Shell, Word: word.Join(rest), Index: index}}
	return c.run()
}

func runPowerShellFile(c *call, index int) word.Word {
	c.inv.Class, c.inv.Wraps = min(c.inv.Class, effect.Project), false
	for i, each := range c.cmd.Words()[index:] {
		c.inv.Uses = append(c.inv.Uses, catalog.Use{Role: catalog.Path, Word: each, Index: index + i})
		if _, value, found := strings.Cut(each.Text, ":"); found && each.StartsWithDash() { // -Name:value
			each.Text = value
			c.inv.Uses = append(c.inv.Uses, catalog.Use{Role: catalog.Path, Word: each, Index: index + i})
		}
	}
	file := &c.inv.Uses[0]
	file.Role, file.Word.Text = catalog.Code, strings.ReplaceAll(file.Word.Text, `\`, "/")
	return c.run()
}

func decodePowerShell(encoded word.Word) word.Word {
	data, err := base64.StdEncoding.DecodeString(encoded.Text)
	if err == nil {
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	if err != nil || slices.Contains(data, 0) {
		return word.Any()
	}
	return word.Literal(string(data))
}
