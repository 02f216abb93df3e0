package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the module's top-level folders. Each may import itself and those after it.
var layers = []string{"cmd", "rpc", "decide", "store", "classify", "schema"}

// layerOf gives a package's place among the layers, or -1.
func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(path+"/", "permit-rpc/"+layer+"/") })
}

func TestImportsRunDownwards(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "permit-rpc/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[int]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		layer := layerOf(paths[0])
		if layer < 0 {
			continue // clients and integration stand outside the binary
		}
		seen[layer] = true
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "permit-rpc/") && layerOf(imported) < layer {
				t.Errorf("%s imports %s, but the order is %s", paths[0], imported, strings.Join(layers, " > "))
			}
		}
	}
	if len(seen) != len(layers) {
		t.Errorf("only %d of the %d layers were listed", len(seen), len(layers))
	}
}
