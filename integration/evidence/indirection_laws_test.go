package evidence

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"permit-rpc/integration/harness"
	"permit-rpc/schema"
)

// An unknown value could be the very text that it replaced, so the line may not be allowed where that text is not.
func TestAnUnknownValueNeverAllowsMore(t *testing.T) {
	checkUnderEachPolicy(t, "bash", func(random *rand.Rand, line string) string {
		return replaceWord(random, line, func(word string) string {
			return blur(random, word, `$(wc -l <README.md)`, `"$UNKNOWN"`, `${UNKNOWN}`, `"$(cat README.md)"`)
		})
	})
}

func TestAWordThatComesByADetourNeverAllowsMore(t *testing.T) {
	checkUnderEachPolicy(t, "bash", func(random *rand.Rand, line string) string {
		return pick(random, bashDetours).apply(random, line, replaceWord)
	})
}

func TestAnUnknownPowerShellValueNeverAllowsMore(t *testing.T) {
	checkUnderEachPolicy(t, powerShell, func(random *rand.Rand, line string) string {
		return replacePowerShellWord(random, line, func(word string) string {
			return `"` + blur(random, word, `$((gci).Count)`, `${env:UNKNOWN}`, `${unknown}`, `$(gc README.md)`) + `"`
		})
	})
}

func TestAPowerShellWordThatComesByADetourNeverAllowsMore(t *testing.T) {
	checkUnderEachPolicy(t, powerShell, func(random *rand.Rand, line string) string {
		return pick(random, powerShellDetours).apply(random, line, replacePowerShellWord)
	})
}

const commonDenials = `{"rules": [
	{"action": "deny", "path": "src"}, {"action": "deny", "tool": "edit", "path": "docs"}, {"action": "deny", "host": "*example.com"},
	{"action": "deny", "command": "git push *"}, {"action": "deny", "command": "npm test*"}
]}`

// checkUnderEachPolicy fails if a case or a catalog example that is not allowed becomes so by the change.
func checkUnderEachPolicy(t *testing.T, tool string, change func(random *rand.Rand, line string) string) {
	entries := loadEntries(t, "*")
	lines, granted := linesFor(t, tool, entries), everyCommand(entries)
	for _, policy := range []struct {
		name, mode, config string
		grants             []string
	}{
		{"manual", "manual", `{}`, nil}, {"accept-edits", "accept-edits", `{}`, nil}, {"auto", "auto", `{}`, nil},
		{"auto with grants", "auto", `{}`, granted}, {"auto with grants and rules", "auto", commonDenials, granted},
	} {
		w, random := newWorld(t), seeded()
		w.Configure(policy.config)
		server := w.Serve("--mode", policy.mode)
		for _, level := range policy.grants {
			harness.Call[schema.AddGrantResult](server, "grants/add", harness.Object{"tool": "bash", "level": level, "scope": "session"})
		}
		for range 300 * *scale {
			line := pick(random, lines)
			before := w.explain(server, labelled{Command: line, Tool: tool})
			if before.Decision == schema.Allow || restsOnText.MatchString(before.Reason) {
				continue
			}
			if changed := change(random, line); w.explain(server, labelled{Command: changed, Tool: tool}).Decision == schema.Allow {
				t.Errorf("in %s, %q is allowed, but not %q: %s", policy.name, changed, line, before.Reason)
			}
		}
	}
}

// restsOnText matches the reasons that come from searching text which is otherwise free, such as a script's argument.
var restsOnText = regexp.MustCompile(`says that it would|it is handed`)

// linesFor gives the shell's cases, and the catalog's examples of every class. A line of plain words suits either shell.
func linesFor(t *testing.T, tool string, entries map[string]entry) (lines []string) {
	for _, c := range slices.Concat(loadCases(t), loadPowerShellCases(t)) {
		if (c.Tool == powerShell) == (tool == powerShell) && c.Shell == "" {
			lines = append(lines, c.Command)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		for _, class := range slices.Sorted(maps.Keys(entries[key].Examples)) {
			for _, line := range texts(entries[key].Examples[class]) {
				if isCmdlet(key) == (tool == powerShell) || inertWord.MatchString(strings.ReplaceAll(line, " ", "")) {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

// everyCommand gives a grant level for each entry, by the first of its names.
func everyCommand(entries map[string]entry) (levels []string) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if level := otherNames.ReplaceAllString(key, ""); commandWords.MatchString(level) {
			levels = append(levels, level)
		}
	}
	return levels
}

var (
	otherNames   = regexp.MustCompile(`\|\S*`)
	commandWords = regexp.MustCompile(`^[a-z][\w. -]*$`)
	// inertWord means the same with quotes and without.
	inertWord = regexp.MustCompile(`^[\w./:=+-][\w./:=+@-]*$`)
)

// blur replaces a piece of a word, perhaps an empty piece, with a value that could be that piece.
func blur(random *rand.Rand, word, number string, others ...string) string {
	from := random.IntN(len(word))
	to := from + random.IntN(len(word)-from+1)
	if to > from && strings.Trim(word[from:to], "0123456789") == "" {
		others = append(others, number)
	}
	return word[:from] + pick(random, others) + word[to:]
}

// replacer changes one inert word of a line, if it has any.
type replacer func(random *rand.Rand, line string, replace func(word string) string) string

func replaceWord(random *rand.Rand, line string, replace func(word string) string) string {
	file, err := parse(line)
	if err != nil {
		return line
	}
	words := slices.DeleteFunc(commandArguments(file), func(word *syntax.Word) bool {
		return !inertWord.MatchString(word.Lit()) || strings.Contains(word.Lit(), "/home/user") || strings.Contains(word.Lit(), "/ws/project")
	})
	if len(words) == 0 {
		return line
	}
	word := pick(random, words)
	return line[:word.Pos().Offset()] + replace(word.Lit()) + line[word.End().Offset():]
}

// replacePowerShellWord takes an argument from the line's start, before anything that could begin a string or an expression.
// It leaves a cmdlet's parameters alone, since a value never names one.
func replacePowerShellWord(random *rand.Rand, line string, replace func(word string) string) string {
	words := strings.Split(line, " ")
	var choices []int
	for i := 1; i < len(words) && inertWord.MatchString(words[i-1]) && inertWord.MatchString(words[i]); i++ {
		if words[i][0] != '-' && !strings.Contains(words[i], "/home/user") && !strings.Contains(words[i], "/ws/project") {
			choices = append(choices, i)
		}
	}
	if len(choices) > 0 {
		at := pick(random, choices)
		words[at] = replace(words[at])
	}
	return strings.Join(words, " ")
}

// detour hands a line one of its words by another way. WORD is that word, and LINE the line with use in its place.
type detour struct{ around, use string }

func (d detour) apply(random *rand.Rand, line string, replace replacer) string {
	around := "LINE"
	line = replace(random, line, func(word string) string {
		around = strings.ReplaceAll(d.around, "WORD", word)
		return strings.ReplaceAll(d.use, "WORD", word)
	})
	return strings.Replace(around, "LINE", line, 1)
}

var bashDetours = []detour{
	{"v=WORD; LINE", `$v`}, {"v=WORD; LINE", `"${v}"`}, {"v=a; v=WORD; LINE", `"$v"`}, {"v=; v+=WORD; LINE", `$v`},
	{"v=(WORD); LINE", `"${v[@]}"`}, {"v=(a WORD); LINE", `${v[1]}`}, {"v=(a WORD); LINE", `"${v[@]:1}"`}, {"v=(a WORD); LINE", `${v[-1]}`},
	{"v=aWORD; LINE", `${v#a}`}, {"v=WORD%; LINE", `"${v%?}"`}, {"v=aWORD; LINE", `${v:1}`}, {"v=%WORD; LINE", `${v//%}`},
	{"v=; LINE", `${v:-WORD}`}, {"v=a; LINE", `${v:+WORD}`}, {"unset v; LINE", `${v-WORD}`}, {"v=; : ${v:=WORD}; LINE", `$v`},
	{"v=a; [ -f go.mod ] && v=WORD; LINE", `"$v"`}, {"v=WORD; [ -f none ] && v=a; LINE", `"$v"`}, {"v=WORD; (v=a); LINE", `"$v"`},
	{"v=WORD; v=a | true; LINE", `"$v"`}, {"v=WORD; v=a true; LINE", `"$v"`}, {"v=a; f() { v=WORD; }; f; LINE", `"$v"`},
	{"v=WORD; f() { local v=a; }; f; LINE", `"$v"`}, {"v=a; for v in WORD; do :; done; LINE", `"$v"`},
	{"v=a; for i in 1 2; do LINE\nv=WORD; done", `"$v"`}, {"v=a; read -r v <<< WORD; LINE", `"$v"`}, {"v=a; printf -v v %s WORD; LINE", `"$v"`},
	{"v=a; case a in a) v=WORD;; esac; LINE", `"$v"`}, {"v=a; eval v=WORD; LINE", `"$v"`}, {"v=a; export v=WORD; LINE", `"$v"`},
	{"v=a; while :; do v=WORD; break; v=a; done; LINE", `"$v"`}, {"v=a; f() { v=WORD; return; v=a; }; f; LINE", `"$v"`},
	{"for v in WORD; do LINE\ndone", `"$v"`}, {"for v in a WORD; do LINE\ndone", `$v`}, {"printf '%s\\n' WORD | while read -r v; do LINE\ndone", `"$v"`},
	{"set -- WORD; LINE", `"$@"`}, {"set -- a WORD; shift; LINE", `$1`}, {"f() { LINE\n}; f WORD", `"$1"`}, {"f() { LINE\n}; f a; f WORD", `"$*"`},
	{"LINE", `$(printf %s WORD)`}, {"LINE", `"$(cat <<< WORD)"`}, {"LINE", `{WORD,}`}, {"LINE", `"$(false || printf %s WORD)"`},
	{"LINE", `$(printf %s WORD | head -1)`}, {"LINE", `$(printf '%s\n' a WORD | tail -1)`}, {"LINE", `$(if true; then printf %s WORD; fi)`},
	{"LINE", `$(for v in WORD; do printf %s $v; done)`}, {"f() { printf %s WORD; }; LINE", `$(f)`}, {"LINE", `$(printf %s WORD | sort)`},
	{"LINE", `$(printf %s WORD | xargs printf %s)`}, {"LINE", `$(printf %s WORD >&2 2>&1; printf %s WORD)`}, {"LINE", `$({ printf %s WORD >&2; } 2>&1)`},
	{"true WORD; LINE", `"$_"`}, {"n=v; v=WORD; LINE", `${!n}`},
}

var powerShellDetours = []detour{
	{"$v = 'WORD'; LINE", `$v`}, {"$v = 'a'; $V = 'WORD'; LINE", `"$v"`}, {"$v = ''; $v += 'WORD'; LINE", `$v`}, {"$v = @('WORD'); LINE", `$v`},
	{"$v = 'a', 'WORD'; LINE", `$v[1]`}, {"$v = 'a', 'WORD'; LINE", `$v[-1]`}, {"$v = @('WORD'); LINE", `@v`}, {"$u, $v = 'a', 'WORD'; LINE", `$v`},
	{"$v = @{Name = 'WORD'}; LINE", `$v.Name`}, {"$v = @{Count = 'WORD'}; LINE", `$v.Count`}, {"$env:V = 'WORD'; LINE", `$env:V`},
	{"$v = 'a'; if (Test-Path go.mod) { $v = 'WORD' }; LINE", `$v`}, {"$v = 'WORD'; if (Test-Path none) { $v = 'a' }; LINE", `$v`},
	{"$v = 'WORD'; & { $v = 'a' }; LINE", `$v`}, {"$v = 'a'; . { $v = 'WORD' }; LINE", `$v`}, {"$v = 'a'; 1 | % { $v = 'WORD' }; LINE", `$v`},
	{"$v = 'WORD'; @() | % { $v = 'a' }; LINE", `$v`}, {"$v = 'a'; $null = echo WORD -OutVariable v; LINE", `$v`},
	{"$v = 'a'; foreach ($v in 'WORD') { }; LINE", `$v`}, {"$v = 'a'; foreach ($i in 1, 2) { LINE\n$v = 'WORD' }", `$v`},
	{"$v = 'a'; try { $v = 'WORD'; gi none -ea Stop; $v = 'a' } catch { }; LINE", `$v`}, {"$v = 'a'; $script:v = 'WORD'; LINE", `$v`},
	{"foreach ($v in 'a', 'WORD') { LINE\n}", `$v`}, {"'a', 'WORD' | % { LINE\n}", `$_`}, {"$null = 'WORD' -match '.*'; LINE", `$Matches[0]`},
	{"LINE", `('WORD')`}, {"LINE", `$('WORD')`}, {"LINE", `@('WORD')`}, {"LINE", `(echo 'WORD')`}, {"LINE", `('' + 'WORD')`}, {"LINE", `('{0}' -f 'WORD')`},
	{"LINE", `('WORD' -replace '%')`}, {"LINE", `('a', 'WORD' | select -Last 1)`}, {"LINE", `('WORD' | sort)`}, {"LINE", `('WORD' | ? { $true })`},
	{"LINE", `$(if ($true) { 'WORD' })`}, {"LINE", `(& { 'WORD' })`}, {"LINE", `(Get-Date -Format "'WORD'")`},
}
