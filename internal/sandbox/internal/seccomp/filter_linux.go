// Package seccomp refuses the system calls that lead around namespaces and Landlock, and lets a listener see those
// that name a path, an address or a process.
package seccomp

import (
	"errors"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Install filters the calling thread and all that it starts. Until the listener is served, their watched calls wait.
func Install() (*Listener, error) {
	if architecture == 0 {
		return nil, errors.New("the system call filter is written for amd64 and arm64 only")
	}
	code := filter()
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil, os.NewSyscallError("seccomp", errno)
	}
	return &Listener{FD: int(fd)}, nil
}

type code = []unix.SockFilter

// Offsets in struct seccomp_data. Both architectures are little-endian, so an argument starts with its low half.
const (
	numberOffset       = 0
	architectureOffset = 4
	argumentsOffset    = 16
)

const x32Bit = 0x40000000

func filter() code {
	allow, notify := verdict(unix.SECCOMP_RET_ALLOW), verdict(unix.SECCOMP_RET_USER_NOTIF)
	refuse, absent := fail(unix.EPERM), fail(unix.ENOSYS)
	// A new user namespace would bring capabilities back.
	noUserNamespace := slices.Concat(argument(0), ifAnyBit(unix.CLONE_NEWUSER, refuse), allow)
	program := slices.Concat(
		load(architectureOffset), unlessEqual(architecture, verdict(unix.SECCOMP_RET_KILL_PROCESS)),
		load(numberOffset), ifAnyBit(x32Bit, absent),
		// Tools that walk a tree read relative to a folder's descriptor. Watching those would double their time.
		ifEqual(unix.SYS_OPENAT, argument(2), ifAnyBit(writingFlags, notify), ifAnyBit(unix.O_PATH, allow),
			argument(0), ifEqual(unix.AT_FDCWD&0xffffffff, notify), allow),
		ifEqual(unix.SYS_SENDTO, argument(5), ifEqual(0, allow), notify), // with no address, connect has named it
		ifEqual(unix.SYS_IOCTL, argument(1), ifEqual(unix.TIOCSTI, refuse), ifEqual(unix.TIOCLINUX, refuse), allow),
		ifEqual(unix.SYS_PRLIMIT64, argument(0), ifEqual(0, allow), refuse), // the keeper runs as the same user
		ifEqual(unix.SYS_CLONE, noUserNamespace),
		ifEqual(unix.SYS_UNSHARE, noUserNamespace),
	)
	// Other families, such as vsock, are not held by a network namespace.
	families := argument(0)
	for _, family := range []uint32{unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK} {
		families = append(families, ifEqual(family, allow)...)
	}
	for _, number := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
		program = append(program, ifEqual(number, families, fail(unix.EAFNOSUPPORT))...)
	}
	// A filter cannot see the arguments of these. Told that they are absent, programs use the older calls.
	for _, number := range []uint32{unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER} {
		program = append(program, ifEqual(number, absent)...)
	}
	for _, number := range []uint32{
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, // the keyring has no namespace
		unix.SYS_SETNS, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_PIDFD_GETFD, unix.SYS_OPEN_TREE, unix.SYS_MOUNT_SETATTR,
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
	} {
		program = append(program, ifEqual(number, refuse)...)
	}
	for _, call := range watched() {
		program = append(program, ifEqual(call.number, notify)...)
	}
	return append(program, allow...)
}

func load(offset uint32) code {
	return code{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func argument(index uint32) code { return load(argumentsOffset + 8*index) }

func verdict(action uint32) code { return code{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func fail(errno unix.Errno) code { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// ifEqual, like the other branches, tests the value last loaded. Its body must end in a verdict.
func ifEqual(value uint32, body ...code) code {
	then := slices.Concat(body...)
	return append(code{{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(len(then))}}, then...)
}

func unlessEqual(value uint32, then code) code {
	return append(code{{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(len(then))}}, then...)
}

func ifAnyBit(bits uint32, then code) code {
	return append(code{{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: bits, Jf: uint8(len(then))}}, then...)
}
