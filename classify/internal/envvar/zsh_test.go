package envvar

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestEveryVariableThatZshCallsSpecialIsListed(t *testing.T) {
	zsh, err := exec.LookPath("zsh")
	if err != nil {
		t.Skip("zsh is not installed")
	}
	list := exec.CommandContext(t.Context(), zsh, "-fc", `print -l ${(k)parameters[(R)*special*|integer*|array*|association*]}`)
	list.Env = []string{"HOME=" + t.TempDir()}
	out, err := list.Output()
	names := strings.Fields(string(out))
	if err != nil || !slices.Contains(names, "path") {
		t.Fatalf("zsh lists %q: %v", out, err)
	}
	for _, name := range names {
		holdsWhatItIsGiven := name == "OPTARG" || name == "TERM" || name == "LANG" || strings.HasPrefix(name, "LC_")
		isNeverKnown := name == "_"
		if IsName(name) && !holdsWhatItIsGiven && !isNeverKnown && !AffectsShell(name) && !AffectsZsh(name) && !MayBeInteger(name) {
			t.Errorf("%s counts as an ordinary variable", name)
		}
	}
}
