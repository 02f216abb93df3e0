package seccomp

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"path"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Listener sees watched calls before they run. FD is readable when one waits, and hangs up when the last filtered
// process is gone.
type Listener struct {
	FD    int
	calls []call
	// caller is the thread that was last served.
	caller uint32
	buffer [unix.PathMax]byte
}

// Attempt is one target of a system call: a path, an address or a process.
// It is read from memory that the caller can change before the kernel reads it, so nothing may be allowed by it.
type Attempt struct {
	Operation Operation
	Path      string
	Address   netip.AddrPort
	Process   int
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type notification struct {
	id        uint64
	pid, _    uint32
	number, _ uint32
	_         uint64
	arguments [6]uint64
}

type response struct {
	id    uint64
	_     int64
	_     int32
	flags uint32
}

// Serve shows one waiting call to see, and lets it run. If see says that its work is done, it succeeds without running.
func (l *Listener) Serve(see func(Attempt) (done bool)) {
	var n notification
	if l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) != 0 {
		return // a signal has interrupted the caller
	}
	r := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for _, target := range l.targets(n.number) {
		attempt, known := l.read(&n, target)
		if known && see(attempt) {
			r.flags = 0
		}
	}
	// Waking every caller here would crowd a parallel build onto one processor.
	if n.pid != l.caller {
		l.caller = n.pid
		l.setFlags(0)
		defer l.setFlags(wakeHere)
	}
	for l.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)) == unix.EINTR {
		continue
	}
}

// wakeHere has a caller and the listener wake each other on the processor that they are about to leave.
const wakeHere = unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP

// setFlags fails before Linux 6.6, which only costs time.
func (l *Listener) setFlags(flags int) {
	_ = unix.IoctlSetInt(l.FD, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, flags)
}

func (l *Listener) ioctl(request uintptr, data unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l.FD), request, uintptr(data))
	return errno
}

func (l *Listener) targets(number uint32) []target {
	if l.calls == nil {
		l.calls = watched()
	}
	for _, call := range l.calls {
		if call.number == number {
			return call.targets
		}
	}
	return nil
}

func (l *Listener) read(n *notification, t target) (attempt Attempt, known bool) {
	value, next := n.arguments[t.argument], n.arguments[t.argument+1]
	attempt.Operation = t.operation
	switch t.operation {
	case Kill:
		attempt.Process = int(int32(value))
		return attempt, next != 0 // signal 0 only asks
	case Connect, Bind:
		var name string
		attempt.Address, name = parseAddress(l.memory(n.pid, value, int(min(next, unix.SizeofSockaddrUnix))))
		attempt.Path = absolute(n.pid, unix.AT_FDCWD, name)
		return attempt, attempt.Address.IsValid() || attempt.Path != ""
	case open:
		attempt.Operation = openOperation(next)
	}
	folder := unix.AT_FDCWD
	if t.hasFolder {
		folder = int(int32(n.arguments[t.argument-1]))
	}
	attempt.Path = absolute(n.pid, folder, l.text(n.pid, value))
	return attempt, attempt.Path != ""
}

func openOperation(flags uint64) Operation {
	switch {
	case flags&unix.O_CREAT != 0:
		return Write
	case flags&writingFlags != 0:
		return Change
	}
	return Read
}

// text reads a string. Most are short, and each page that is read costs time.
func (l *Listener) text(pid uint32, address uint64) string {
	for _, size := range [...]int{256, len(l.buffer)} {
		if text, _, whole := bytes.Cut(l.memory(pid, address, size), []byte{0}); whole {
			return string(text)
		}
	}
	return ""
}

// memory gives as much of the range as is mapped.
func (l *Listener) memory(pid uint32, address uint64, size int) []byte {
	local := []unix.Iovec{{Base: &l.buffer[0]}}
	local[0].SetLen(size)
	n, err := unix.ProcessVMReadv(int(pid), local, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	if err != nil {
		return nil
	}
	return l.buffer[:n]
}

func parseAddress(raw []byte) (address netip.AddrPort, socketPath string) {
	if len(raw) < 4 {
		return address, ""
	}
	port := binary.BigEndian.Uint16(raw[2:])
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == unix.AF_INET && len(raw) >= 8:
		address = netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	case family == unix.AF_INET6 && len(raw) >= 24:
		address = netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), port)
	case family == unix.AF_UNIX:
		socketPath = unix.ByteSliceToString(raw[2:])
	}
	return address, socketPath
}

func absolute(pid uint32, folder int, name string) string {
	switch {
	case name == "":
		return ""
	case path.IsAbs(name):
		return path.Clean(name)
	}
	link := "/cwd"
	if folder != unix.AT_FDCWD {
		link = "/fd/" + strconv.Itoa(folder)
	}
	start, err := os.Readlink("/proc/" + strconv.Itoa(int(pid)) + link)
	if err != nil || !path.IsAbs(start) {
		return ""
	}
	return path.Join(start, name)
}
