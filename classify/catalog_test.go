package classify

import (
	"testing"

	"permit-rpc/classify/internal/catalog"
)

func TestCatalogExamples(t *testing.T) {
	examples, err := catalog.Examples()
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	labels := map[string]map[string]bool{}
	for _, example := range examples {
		if labels[example.Key] == nil {
			labels[example.Key] = map[string]bool{}
		}
		if example.Command != "" {
			labels[example.Key][example.Label] = true
			p.expect(t, example.Label, example.Command)
		}
	}
	for key, kinds := range labels {
		if len(kinds) < 2 {
			t.Errorf("%s needs examples of two labels", key)
		}
	}
	t.Logf("%d entries, %d examples", len(labels), len(examples))
}
