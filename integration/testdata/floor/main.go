// Floor links the four libraries that the protocol needs, and does nothing. One-shot runs are measured against it.
package main

import (
	_ "github.com/mattn/go-isatty"
	_ "github.com/santhosh-tekuri/jsonschema/v5"
	_ "github.com/sourcegraph/jsonrpc2"
	_ "mvdan.cc/sh/v3/syntax"
)

func main() {}
