// Command typegen writes both SDKs' message types from the JSON Schemas. Run it with "make types".
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const banner = `Generated from schema/ by "make types". Do not edit.`

// outputs maps each file, from the top of the repository, to what renders it.
var outputs = map[string]func([]declaration) string{
	"clients/ts/src/types.ts":                typeScript,
	"clients/python/src/permit_rpc/types.py": python,
}

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, "typegen:", err)
		os.Exit(1)
	}
}

func write() error {
	declarations, err := load()
	if err != nil {
		return err
	}
	for file, render := range outputs {
		if err := os.WriteFile(filepath.FromSlash(file), []byte(render(declarations)), 0o644); err != nil {
			return err
		}
	}
	return nil
}
