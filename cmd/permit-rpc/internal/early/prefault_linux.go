package early

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Starting up touches 2 MB of new heap, half of it in jsonschema, and would stop for a page fault every 4 KB.
const (
	prefaultSize = 2 << 20
	// prefaultStep is small, since the kernel locks the address space for the whole of each call.
	prefaultStep = 64 << 10
	maxWaits     = 30
)

var marker []byte

// heapEnd gives about the address from which the heap will grow. So large an object gets fresh pages of its own.
func heapEnd() uintptr {
	marker = make([]byte, 33<<10)
	return uintptr(unsafe.Pointer(&marker[0]))
}

// prefault has the kernel map pages ahead of their use, which leaves their contents alone. It waits where Go has yet to
// extend the heap. Before Linux 5.14 it gives up, and only time is lost.
func prefault(start uintptr) {
	for next, waits := start, 0; next < start+prefaultSize && waits < maxWaits; {
		if _, _, errno := unix.RawSyscall(unix.SYS_MADVISE, next, prefaultStep, unix.MADV_POPULATE_WRITE); errno == 0 {
			next += prefaultStep
			continue
		}
		waits++
		_ = unix.Nanosleep(&unix.Timespec{Nsec: 20_000}, nil)
	}
}
