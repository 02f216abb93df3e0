//go:build !linux

package tty

import "github.com/gofrs/flock"

func deviceLocks() []*flock.Flock { return nil }
