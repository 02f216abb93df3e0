package classify

import (
	"os"
	"slices"
	"strings"
	"testing"

	"permit-rpc/classify/effect"
)

func TestTheManualListsEveryDangerWithAnExampleThatFires(t *testing.T) {
	page, err := os.ReadFile("../docs/dangers.md")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	var keys []string
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if !strings.HasPrefix(line, "| `") || len(cells) != 4 {
			continue
		}
		key := strings.Trim(cells[0], "`")
		keys = append(keys, key)
		if hazard, _ := effect.HazardOf(key); hazard.Does != cells[1] || hazard.Safer != cells[3] {
			t.Errorf("the row of %s differs from %+v", key, hazard)
		}
		p.expect(t, key, strings.Trim(cells[2], "`"))
	}
	if !slices.Equal(keys, effect.DangerKeys()) {
		t.Errorf("the manual has %v, and the code %v", keys, effect.DangerKeys())
	}
}
