//go:build unix

package place

import (
	"errors"
	"syscall"
)

// lstat is os.Lstat without its allocations, which count on a path that every check takes.
func lstat(path string) fileType {
	var info syscall.Stat_t
	err := syscall.Lstat(path, &info)
	for errors.Is(err, syscall.EINTR) {
		err = syscall.Lstat(path, &info)
	}
	switch kind := info.Mode & syscall.S_IFMT; {
	case err != nil:
		return missing
	case kind == syscall.S_IFLNK:
		return symlink
	case kind == syscall.S_IFDIR:
		return folder
	}
	return file
}
