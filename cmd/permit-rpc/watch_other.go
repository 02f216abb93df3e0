//go:build !unix

package main

import (
	"context"
	"os"
)

// watchHost waits for the parent's end. A lost reader shows only at the next write here.
func watchHost(_ context.Context, _ *os.File, _, parentGone func()) {
	parent, err := os.FindProcess(os.Getppid())
	if err != nil {
		return
	}
	if _, err := parent.Wait(); err == nil {
		parentGone()
	}
}
