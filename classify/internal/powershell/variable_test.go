package powershell

import (
	"strings"
	"testing"

	"permit-rpc/classify/internal/powershell/pwshtest"
)

func TestNoVariableThatPowerShellGuardsIsTakenForTheLinesOwn(t *testing.T) {
	var names []string
	pwshtest.Run(t, "testdata/guarded.ps1", nil, &names)
	if len(names) == 0 {
		t.Fatal("no variable was compared")
	}
	for _, name := range names {
		if name != "?" && !ownVariables.Match(strings.ToLower(name)) {
			t.Errorf("setting $%s may fail, and the line then goes on with its old value", name)
		}
	}
}
