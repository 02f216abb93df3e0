//go:build unix

package main

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// watchHost notices, while nothing is being written, that stdout has lost its reader or that the
// parent has ended. Nobody would hear the answer to a prompt, and a shell is about to take the terminal back.
func watchHost(ctx context.Context, stdout *os.File, readerGone, parentGone func()) {
	const parentCheckMs = 200
	watched := []unix.PollFd{{Fd: int32(stdout.Fd()), Events: unix.POLLHUP}}
	for parent := os.Getppid(); ctx.Err() == nil; {
		_, err := unix.Poll(watched, parentCheckMs)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil || watched[0].Revents&unix.POLLNVAL != 0:
			watched[0].Fd = -1 // macOS cannot poll a device
		case watched[0].Revents != 0:
			readerGone()
			return
		}
		if now := os.Getppid(); now != parent {
			parent = now
			parentGone()
		}
	}
}
