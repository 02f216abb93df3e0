package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"permit-rpc/internal/sandbox/internal/paths"
	"permit-rpc/internal/sandbox/internal/plan"
)

func (b *broker) listens(port int) bool {
	return hasListener(port, func(table string) string { return b.read("/proc/1/net/" + table) })
}

func (b *broker) serves(port int) bool {
	return b.listens(port) || (b.hasJobs() && !listensOutside(port))
}

func listensOutside(port int) bool {
	return !isFree(port) && hasListener(port, func(table string) string { return readText("/proc/net/" + table) })
}

// isFree reports whether a port can be bound on every address. That spares the kernel's tables, which take 15 ms to print.
func isFree(port int) bool {
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	return unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0) == nil &&
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1) == nil && // so that a server can still start just then
		unix.Bind(fd, &unix.SockaddrInet6{Port: port}) == nil
}

func (b *broker) hasJobs() bool {
	k := b.current()
	if k == nil {
		return false
	}
	processes, err := k.open("/proc", unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return false
	}
	defer processes.Close()
	names, _ := processes.Readdirnames(-1)
	return slices.ContainsFunc(names, func(name string) bool {
		pid, err := strconv.Atoi(name)
		return err == nil && pid > 1
	})
}

// hasListener searches the kernel's tables of TCP sockets.
func hasListener(port int, read func(table string) string) bool {
	const listening = "0A"
	suffix := fmt.Sprintf(":%04X", port)
	for _, table := range []string{"tcp", "tcp6"} {
		for line := range strings.Lines(read(table)) {
			if fields := strings.Fields(line); len(fields) > 3 && strings.HasSuffix(fields[1], suffix) && fields[3] == listening {
				return true
			}
		}
	}
	return false
}

// hasProcess takes no thread's number for a process's, so the keeper's threads do not count.
func (b *broker) hasProcess(pid int) bool {
	k := b.current()
	if k == nil || pid <= 1 {
		return false
	}
	if status := b.read(fmt.Sprintf("/proc/%d/status", pid)); status != "" {
		return strings.Contains(status, fmt.Sprintf("\nTgid:\t%d\n", pid))
	}
	return int64(pid) <= k.lastProcess.Load()
}

func (b *broker) hasTempFile(file string) bool {
	file = path.Clean(file)
	k := b.current()
	if k == nil || (!paths.Below("/tmp", file) && !paths.Below("/var/tmp", file)) {
		return false
	}
	opened, err := k.open(file, unix.O_PATH|unix.O_NOFOLLOW)
	if err != nil {
		return false
	}
	defer opened.Close()
	var own, outside unix.Stat_t
	if unix.Fstat(int(opened.Fd()), &own) != nil {
		return false
	}
	if own.Mode&unix.S_IFMT != unix.S_IFREG || own.Mode == unix.S_IFREG { // a mount point has no permissions
		return !k.isScaffolding(file)
	}
	return unix.Lstat(file, &outside) != nil || own.Ctim.Nano() > outside.Ctim.Nano()
}

func (k *keeperProcess) noteMountPoints(view plan.View) {
	for _, tree := range view.Trees {
		for file := tree.Path; file != "/"; file = path.Dir(file) {
			k.mountPoints.Store(file, true)
		}
	}
}

// isScaffolding reports whether a path is in the root only for something to be mounted on.
func (k *keeperProcess) isScaffolding(file string) bool {
	_, isMountPoint := k.mountPoints.Load(file)
	return isMountPoint || paths.Within(file, k.layout.Root.Home) || paths.Within(k.layout.Root.Home, file)
}

func (b *broker) current() *keeperProcess {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.keeper == nil || b.keeper.hasEnded() {
		return nil
	}
	return b.keeper
}

// read gives a file as it is inside, or "".
func (b *broker) read(file string) string {
	k := b.current()
	if k == nil {
		return ""
	}
	opened, err := k.open(file, unix.O_RDONLY)
	if err != nil {
		return ""
	}
	defer opened.Close()
	text, _ := io.ReadAll(opened)
	return string(text)
}

func (k *keeperProcess) open(file string, flags uint64) (*os.File, error) {
	root, err := k.root.SyscallConn()
	if err != nil {
		return nil, err
	}
	fd := -1
	closed := root.Control(func(folder uintptr) {
		fd, err = unix.Openat2(int(folder), file, &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT})
	})
	if closed != nil || err != nil {
		return nil, errors.Join(closed, err)
	}
	return os.NewFile(uintptr(fd), file), nil
}
