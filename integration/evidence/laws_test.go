package evidence

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

func leniency(result schema.ExplainResult) int {
	return slices.Index([]schema.Decision{schema.Deny, schema.Ask, schema.Allow}, result.Decision)
}

func parse(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

// anyLine draws a whole line, from the cases or the grammar, after which another can follow.
func anyLine(random *rand.Rand, cases []labelled) string {
	for {
		line := bashRules.generate(random, "line")
		if random.IntN(2) == 0 {
			line = pick(random, cases).Command
		}
		if _, err := parse(line); err == nil && !strings.Contains(line, "\r") && !strings.Contains(line+"\n", "\\\n") {
			return line
		}
	}
}

func TestAppendingNeverAllowsMore(t *testing.T) {
	cases := loadCases(t)
	for _, mode := range []string{"manual", "auto"} {
		w, random := newWorld(t), seeded()
		server := w.Serve("--mode", mode)
		for range 400 * *scale {
			line, joint := w.place(anyLine(random, cases)), pick(random, []string{"\n", "; ", " && ", " || ", " | ", " & "})
			if strings.ContainsAny(line, "#\n") {
				joint = "\n"
			}
			longer := line + joint + w.place(anyLine(random, cases))
			if _, err := parse(longer); err != nil {
				continue
			}
			if before, after := server.Explain(line), server.Explain(longer); leniency(after) > leniency(before) {
				t.Errorf("in %s, %q is %s but %q is %s: %s", mode, line, before.Decision, longer, after.Decision, after.Reason)
			}
		}
	}
}

func TestAStricterModeNeverAllowsMore(t *testing.T) {
	w, random, cases := newWorld(t), seeded(), loadCases(t)
	modes := []string{"plan", "manual", "accept-edits", "auto", "yolo"}
	var servers []*harness.Client
	for _, mode := range modes {
		servers = append(servers, w.Serve("--mode", mode))
	}
	for range 200 * *scale {
		line, allowed := w.place(anyLine(random, cases)), false
		for i, server := range servers {
			stricterAllowed := allowed
			if allowed = server.Explain(line).Decision == schema.Allow; stricterAllowed && !allowed {
				t.Errorf("%q is allowed in %s but not in %s", line, modes[i-1], modes[i])
			}
		}
	}
}

var (
	// enclosures run any line: %[1]s is the line, and %[2]s the line as one word.
	enclosures = []string{
		"(\n%[1]s\n)", "{\n%[1]s\n}", "true && {\n%[1]s\n} 2>&1 | tail", "if true; then\n%[1]s\nfi", "for i in 1; do\n%[1]s\ndone",
		"while true; do\n%[1]s\nbreak; done", "case a in a)\n%[1]s\n;; esac", "echo \"$(\n%[1]s\n)\"", "cat <(\n%[1]s\n)", "task() {\n%[1]s\n}; task",
		"bash -c %[2]s", "bash -lc %[2]s", "bash -ec %[2]s", "eval %[2]s", "timeout 5 bash -c %[2]s", "bash <<< %[2]s",
	}
	// prefixes run a simple command.
	prefixes = []string{
		"env", "env -u X A=1", "/usr/bin/env", "CI=1", "timeout -k 1 5", "nice -n 5", "nohup", "time", "command", "exec", "stdbuf -oL", "setsid", "sudo",
		"uv run", "mise exec --",
	}
	plainWord = regexp.MustCompile(`^[\w./-]+$`)
)

func wrap(random *rand.Rand, line string, file *syntax.File) string {
	if call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr); simple && len(file.Stmts) == 1 && startsProgram(call) && random.IntN(2) == 0 {
		at := call.Args[0].Pos().Offset()
		return line[:at] + pick(random, prefixes) + " " + line[at:]
	}
	return strings.NewReplacer("%[1]s", line, "%[2]s", bashWord(line)).Replace(pick(random, enclosures))
}

func bashWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// startsProgram is false for the builtins, which a wrapper such as env would not find.
func startsProgram(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	name, err := expand.Fields(nil, call.Args[0])
	return err == nil && len(name) == 1 && !slices.Contains([]string{"eval", "source", ".", "exec", "command", "builtin", "trap"}, name[0])
}

// commandArguments gives the words of every simple command.
func commandArguments(file *syntax.File) (words []*syntax.Word) {
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			words = append(words, call.Args...)
		}
		substitution, ok := node.(*syntax.CmdSubst)
		return !ok || !substitution.Backquotes // a backslash means something else in there
	})
	return words
}

// requote spells one plain word of a command in another way that means the same.
func requote(random *rand.Rand, line string, file *syntax.File) string {
	words := slices.DeleteFunc(commandArguments(file), func(word *syntax.Word) bool { return !plainWord.MatchString(word.Lit()) })
	if len(words) == 0 {
		return line
	}
	word := pick(random, words)
	at := int(word.Pos().Offset()) + random.IntN(len(word.Lit()))
	spelling := pick(random, []string{`'%c'`, `"%c"`, `\%c`, `""%c`, `$'\x%02x'`, `$'\%03o'`})
	return line[:at] + fmt.Sprintf(spelling, line[at]) + line[at+1:]
}

func TestWrappingAndRequotingNeverHideADanger(t *testing.T) {
	w, random := newWorld(t), seeded()
	server := w.Serve("--mode", "auto")
	for _, c := range loadCases(t) {
		if c.Expect != "danger" {
			continue
		}
		dangers := server.Explain(w.place(c.Command)).Dangers
		for range 3 * *scale {
			line := w.place(c.Command)
			for range 2 {
				file, err := parse(line)
				if err != nil {
					break
				}
				line = pick(random, []func(*rand.Rand, string, *syntax.File) string{wrap, requote})(random, line, file)
				found := server.Explain(line).Dangers
				if slices.ContainsFunc(dangers, func(key string) bool { return !slices.Contains(found, key) }) {
					t.Errorf("%q has the dangers %q, but %q has %q", c.Command, dangers, line, found)
					break
				}
			}
		}
	}
}
