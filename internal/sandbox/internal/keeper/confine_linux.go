package keeper

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Before version 2, Landlock refuses every rename from one folder to another.
const (
	minLandlock     = 2
	truncateVersion = 3
	socketVersion   = 9
)

// restrictFiles repeats the view's rules in Landlock. That closes the ways around mounts: the files behind the standard
// streams, and other calls' views and memory in /proc.
func restrictFiles(v *view, streams []int) error {
	version, err := ll.LandlockGetABIVersion()
	if err != nil || version < minLandlock {
		return errors.New("the kernel has no Landlock of version 2 or later: it takes Linux 5.19, with landlock in the lsm= boot option")
	}
	const read = ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSReadDir
	var (
		write   landlock.AccessFSSet = ll.AccessFSWriteFile
		connect landlock.AccessFSSet
	)
	if version >= truncateVersion {
		write |= ll.AccessFSTruncate
	}
	if version >= socketVersion {
		connect = ll.AccessFSResolveUnix
	}
	change := write | ll.AccessFSRefer | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile |
		ll.AccessFSMakeDir | ll.AccessFSMakeReg | ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeSym

	rules := []landlock.Rule{
		landlock.PathAccess(read, "/"),
		landlock.PathAccess(write, "/dev"),
		// With read repeated here, the kernel need not look further up for each file that is opened.
		landlock.PathAccess(read|change|connect, slices.Concat(v.root.Temporary, v.root.Private)...).IgnoreIfMissing(),
		landlock.PathAccess(read|change, v.root.Caches...).IgnoreIfMissing(),
	}
	for _, t := range v.trees {
		if t.Writable && fileType(t.fd) == unix.S_IFDIR {
			rules = append(rules, landlock.PathAccess(change, fdPath(t.fd)))
		} else if t.Writable {
			rules = append(rules, landlock.PathAccess(write, fdPath(t.fd)))
		}
	}
	for i, stream := range streams { // so that "> /dev/stderr" works
		if kind := fileType(stream); kind != unix.S_IFREG && kind != unix.S_IFCHR {
			continue
		}
		access := write
		if i == 0 {
			access = ll.AccessFSReadFile
		}
		rules = append(rules, landlock.PathAccess(access, fdPath(stream)))
	}

	handled := read | change | connect | ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	ruleset, flags, err := landlock.Config{HandledAccessFS: handled}.NewRulesetFD(rules...)
	if err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	defer unix.Close(ruleset)
	return os.NewSyscallError("landlock_restrict_self", ll.LandlockRestrictSelf(ruleset, flags))
}

// dropPrivileges leaves no capability to a program that the thread starts, even as root.
// The thread keeps its permitted set, unused: a process cannot trace one that is permitted more than itself.
func dropPrivileges() error {
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if errors.Is(err, unix.EINVAL) && capability > 0 { // past the last
			break
		}
		if err != nil {
			return os.NewSyscallError("prctl", err)
		}
	}
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return os.NewSyscallError("capget", err)
	}
	for i := range sets {
		sets[i].Effective, sets[i].Inheritable = 0, 0 // which empties the ambient set too
	}
	if err := unix.Capset(&header, &sets[0]); err != nil {
		return os.NewSyscallError("capset", err)
	}
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
}
