package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSDKsHaveTheSchemasTypes(t *testing.T) {
	declarations, err := load()
	if err != nil {
		t.Fatal(err)
	}
	for file, render := range outputs {
		committed, err := os.ReadFile(filepath.Join("../../..", file))
		if err != nil {
			t.Fatal(err)
		}
		if strings.ReplaceAll(string(committed), "\r\n", "\n") != render(declarations) {
			t.Errorf("%s is behind schema/: run make types", file)
		}
	}
}
