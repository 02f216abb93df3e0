package classify

import "testing"

func TestSomeProgramsFindFlagsInValuesAndAfterDashes(t *testing.T) {
	expectAll(t, map[string]string{
		"unknown": `
			git log -S -q -S --output=out
			git show --grep "$A" --grep "$B"
			git log -S "$(git ls-files | head -1)" HEAD
			git stash show -S 0 -S --output=out
			git stash list -- --output=out
			git blame -- README.md --output=out
			git archive --prefix --exec=x --prefix --remote=src HEAD src
			unzip -l -- -lo a.zip
			jar tf a.zip -- -J-Xloggc:out`,
		"read": `
			git log -S--force --grep="$A" --author "me$B" -n 5 -- src
			git diff -- $(git ls-files src)
			git grep -e --force -- src
			rg -- --force src`,
	})
}
