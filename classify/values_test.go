package classify

import (
	"slices"
	"testing"

	"permit-rpc/classify/effect"
)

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
			git pull -- origin --upload-pack=x
			git remote update -- --upload-pack=x
			git cherry-pick -- --output=out HEAD
			git revert -- --output=out HEAD
			git bundle create -- x --all --output=out
			git bisect skip -- --output=a..b
			git worktree add -b x -- trees/x -f
			unzip -l -- -lo a.zip
			jar tf a.zip -- -J-Xloggc:out`,
		"read": `
			git log -S--force --grep="$A" --author "me$B" -n 5 -- src
			git diff -- $(git ls-files src)
			git grep -e --force -- src
			rg -- --force src`,
	})
}

func TestAnEqualsSignAfterOneLetterMayBeDropped(t *testing.T) {
	expectAll(t, map[string]string{
		"outside": `zstd -c -o=../x README.md`,
		"secret":  `rg -f=.env README.md`,
		"unknown": `
			rg -g= KEY src
			rg -g"$(seq 0)"=x KEY src`,
		"read": `
			awk -F= 1 data.csv
			cut -d= -f1 data.csv
			yq -o=json . data.json`,
	})
	expectNoRead(t, `rg -g=.env KEY`, `fd -e=pem -x cat`)
}

func TestAGlobIsReadAsALineOfAnIgnoreFile(t *testing.T) {
	expectNoRead(t, `rg -g '.env ' KEY`, `rg -g '#x' KEY`, `rg -g ' ' KEY`, `rg -g "$X.go" KEY`)
	expectAll(t, map[string]string{"read": `rg -g "*$X.go" KEY`})
}

func TestWhatSeemsToBeTheOutputMayBeTheInput(t *testing.T) {
	p := newProject(t)
	reads := func(e *effect.Effect) bool {
		return e.Subject == p.Root+"/go.mod" && e.Kind == effect.Read
	}
	for _, line := range []string{"uniq +1 go.mod", "xxd -skip 0 go.mod"} {
		if !slices.ContainsFunc(p.effects(line), reads) {
			t.Errorf("%q does not read go.mod", line)
		}
	}
}

func TestAShellReadsMoreFlagsInAJoinedValue(t *testing.T) {
	expectAll(t, map[string]string{
		"unknown": `
			cat README.md | bash -n -opipefail errexit
			bash -oxtrace errexit 'touch x'
			sh -c -oerrexit ls`,
		"read": `
			bash -euo pipefail -c ls`,
	})
}

func TestAnUnknownFlagMayFollowAValueInACluster(t *testing.T) {
	expectAll(t, map[string]string{
		"secret": `
			zstd -c -ozzz/ x .env
			tar cfZZZ/ x .env`,
	})
}

func TestNpmsParserSplitsAndTakesMoreWords(t *testing.T) {
	expectAll(t, map[string]string{
		"unknown": `
			npm --color=exec ls
			npm ls --color=--logs-dir=out
			npm -Cgm ls config list
			npm version --preid --logs-dir=out
			npm -Call ls exec x
			npm run --silent true build
			npm run x --json=--script-shell=x
			npm test --offline=--script-shell=x
			pnpm --color=publish test
			pnpm --reporter --script-shell=x test`,
		"read": `
			npm ls -ws --depth=0 --json=true
			npm -w=web --color ls`,
		"project": `
			npm test -- --offset=-1`,
	})
}

func TestAFlagMayMakeAPathOfStashsSubcommand(t *testing.T) {
	expectAll(t, map[string]string{
		"unknown": `
			git stash -p show README.md
			git stash -q list`,
		"read": `
			git --no-pager stash show -p`,
	})
}

func TestBunTakesAFlagsValueForItsSubcommand(t *testing.T) {
	expectAll(t, map[string]string{
		"unknown": `
			bun --conditions add left-pad
			bun --conditions exec 'touch x'
			bun --silent --conditions x some-package
			bun --conditions "$X" lint`,
		"project": `
			bun --conditions=add lint
			bun --conditions web lint
			bun run --conditions add lint`,
	})
}

func TestAClassInAFilterMayMatchASlash(t *testing.T) {
	p := newProject(t)
	p.expect(t, "sensitive", `rg --hidden -g 'certs[!a]server.pem' KEY`)
	p.expect(t, "sensitive", `rg --hidden -g 'certs[+-0]server.pem' KEY`)
	p.expect(t, "read", `rg --hidden -g '[a-z]*[0-9].go' KEY`)
}
