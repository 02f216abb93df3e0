//go:build unix

package edit

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFIFOIsNotWaitedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	var change Change
	change.Replace(path, Simultaneous, []Replacement{{Old: "a", New: "b"}})
	wantFailure(t, &change, "")
}
