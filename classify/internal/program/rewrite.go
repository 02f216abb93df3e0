package program

import (
	"path/filepath"
	"slices"
	"strings"

	"permit-rpc/classify/effect"
	"permit-rpc/classify/internal/catalog"
	"permit-rpc/classify/internal/wildcard"
	"permit-rpc/classify/internal/word"
)

var (
	// formatters are programs, subcommands and tasks that rewrite what they are given, unless told only to check it.
	formatters = wildcard.Of(`*fmt *format *formatter *fix *fixer black isort pyupgrade toml-sort sort-package-json alejandra
		stylua pint phpcbf rector csharpier ormolu fourmolu jscodeshift`)
	// rewriters read the operands that they write, and can print or copy them on the way. To uniq and xxd, what seems
	// to be the output may be the input: uniq +1 file, xxd -skip 0 file.
	rewriters      = wildcard.Of(`sed gsed yq zip gofmt gofumpt goimports shfmt dos2unix unix2dos perl ruby uniq xxd`)
	rewritingFlags = wildcard.Of(`--write --write-* --fix --fix-* --fix=* --apply* --in-place --inplace --replace --autocorrect* --auto-correct*`)
	checkingFlags  = wildcard.Of(`--check* -check --diff --dry-run --verify* --test`)
	// shortRewritingFlags are by program, since elsewhere -w is watch or workspace and -i is input.
	shortRewritingFlags = map[string]wildcard.List{
		"prettier": {"-w"}, "goimports": {"-w", "-w=*"}, "golines": {"-w"}, "autopep8": {"-i", "-ri", "-ir"},
		"yapf": {"-i", "-ri", "-ir"}, "autoflake": {"-i", "-ri", "-ir"}, "rubocop": {"-a", "-A", "-x"},
		"standardrb": {"-a", "-A"}, "ast-grep": {"-U", "--update-all"},
	}
	settingsWords = wildcard.Of(`config* ignore* exclude* settings rules*`)
)

// rewrites reports whether the program reads a path that it writes.
func (c *call) rewrites(use catalog.Use) bool {
	action := c.rec.Facts.Action()
	return use.Flag == "" && use.Index != catalog.Implied && len(action) > 0 && rewriters.Match(filepath.Base(action[0]))
}

// mayWrite reports whether a command's words say that it writes a path which the catalog does not call written.
func (c *call) mayWrite(use catalog.Use) bool {
	if c.changesDatabase && use.Flag == "" {
		return true
	}
	if c.inv.Class >= effect.RemoteRead || c.isGit() || use.Role != catalog.Path || use.Index < 1 {
		return false
	}
	words := c.cmd.Words()
	flag := flagOf(words, use.Index)
	if hasAny(nameWords(flag), settingsWords) {
		return false
	}
	has := func(flags wildcard.List) bool {
		return slices.ContainsFunc(words, func(w word.Word) bool { return flags.Match(w.Text) })
	}
	isFormatter := func(name string) bool { return formatters.Match(filepath.Base(name)) }
	formats := slices.ContainsFunc(c.rec.Facts.Action(), isFormatter) ||
		(use.Index > 1 && !strings.HasPrefix(words[1].Text, "-") && formatters.Match(words[1].Text))
	abbreviates := false
	for program, flags := range shortRewritingFlags {
		abbreviates = abbreviates || (strings.Contains(words[0].Text, program) && has(flags))
	}
	return namesReport(flag) || has(rewritingFlags) || abbreviates || (formats && !has(checkingFlags))
}
