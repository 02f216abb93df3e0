package classify

import "testing"

func TestOnlyVettedProgramsAreReads(t *testing.T) {
	expectAll(t, map[string]string{
		"read": `
			python3.12 --version
			timeout 5 cat README.md
			cargo install --help`,
		"project": `
			ast-grep --version
			hg --version
			terraform version
			docker run --help
			busybox cat README.md
			ksh -c 'cat README.md'
			timeout 5 eza src
			sponge out.txt
			brew list jq`,
		"install": `
			cargo rm --help
			cargo upgrade -h`,
	})
}

func TestAnUnvettedReaderIsStillCheckedAsOne(t *testing.T) {
	expectAll(t, map[string]string{
		"secret": `
			hexyl .env
			busybox cat .env
			hexyl <<< "$GITHUB_TOKEN"
			busybox cat <<< "$GITHUB_TOKEN"`,
		"outside": `
			eza ..`,
		"unknown": `
			FROB=fast hexyl README.md`,
		"inline": `
			echo 'all:' | sponge Makefile; make`,
	})
}
