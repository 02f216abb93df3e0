package keeper

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"permit-rpc/internal/sandbox/internal/paths"
	"permit-rpc/internal/sandbox/internal/plan"
	"permit-rpc/internal/sandbox/internal/wire"
)

// What is mounted over a hidden path. Their mode is 000: git would stage a readable empty file in place of the secret.
const (
	maskFile   = "/dev/.hidden-file"
	maskFolder = "/dev/.hidden-folder"
)

// emptyFolder can be listed, since test runners stop at a folder that they cannot search.
const emptyFolder = "/dev/.empty-folder"

// root is the mount namespace that each call's is copied from. No process stays in it.
type root struct {
	plan.Root
	namespace, folder int
	overlays          []int
	shared            *shared
}

// shared is what the roots have in common.
type shared struct {
	// temporary holds a copy of each temporary folder that the first root has mounted, for the second.
	temporary   map[string]int
	mountPoints mountPoints
}

// build leaves the calling thread in the new root. While it builds, "/x" is the real path and "./x" the new one.
func (r *root) build() error {
	unix.Umask(0)
	for _, step := range []func() error{r.begin, r.addSystem, r.addDevices, r.addTemporary, r.addPrivate, r.addCaches, r.enter} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, link := range r.Links {
		makeLink(link)
	}
	for _, folder := range r.Empty {
		fd, _ := makeFolder(folder)
		wire.Close(fd)
	}
	return nil
}

func (r *root) begin() error {
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	context, err := unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return os.NewSyscallError("fsopen", err)
	}
	defer unix.Close(context)
	if err := errors.Join(unix.FsconfigSetString(context, "mode", "755"), unix.FsconfigCreate(context)); err != nil {
		return os.NewSyscallError("fsconfig", err)
	}
	r.folder, err = unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, writable)
	if err != nil {
		return os.NewSyscallError("fsmount", err)
	}
	// On top of the real root it covers nothing, as a path that starts there does not enter it.
	return failed("mount", "/", errors.Join(attach(r.folder, unix.AT_FDCWD, "/"), unix.Fchdir(r.folder)))
}

func (r *root) addSystem() error {
	for _, folder := range r.System {
		if err := show(folder, readOnly); err != nil {
			return err
		}
	}
	// Even with no capabilities, root owns the kernel's settings in /proc.
	return show("/proc", readOnly|unix.MOUNT_ATTR_NOEXEC)
}

func (r *root) addDevices() error {
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		if err := show("/dev/"+name, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NOSUID); err != nil {
			return err
		}
	}
	return errors.Join(
		mountNew("devpts", "/dev/pts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620"),
		os.Symlink("pts/ptmx", "dev/ptmx"),
		os.Symlink("/proc/self/fd", "dev/fd"),
		os.Symlink("fd/0", "dev/stdin"),
		os.Symlink("fd/1", "dev/stdout"),
		os.Symlink("fd/2", "dev/stderr"),
		os.WriteFile("."+maskFile, nil, 0),
		os.Mkdir("."+maskFolder, 0),
		os.Mkdir("."+emptyFolder, 0o555),
	)
}

func (r *root) addTemporary() (err error) {
	for _, folder := range r.Temporary {
		if tree, isMounted := r.shared.temporary[folder]; isMounted {
			err = errors.Join(os.MkdirAll("."+folder, 0o755), attach(tree, unix.AT_FDCWD, "."+folder), unix.Close(tree))
		} else if err = mountScratch(folder, "mode=1777"); err == nil {
			r.shared.temporary[folder], err = clone(unix.AT_FDCWD, "."+folder, writable)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addPrivate gives the home folder a file system of its own, as it may lie in /tmp or in a system folder.
func (r *root) addPrivate() error {
	for _, folder := range slices.SortedFunc(slices.Values(append([]string{r.Home}, r.Private...)), paths.Compare) {
		if folder == "" {
			continue
		}
		if err := mountNew("tmpfs", folder, noPrivileges, "mode=700"); err != nil {
			return err
		}
	}
	return nil
}

// addCaches keeps the overlays' changes in memory. So they end with the keeper, and no two overlays can share them.
func (r *root) addCaches() error {
	const layers = "/.layers"
	if err := mountScratch(layers, "mode=700"); err != nil {
		return err
	}
	for i, cache := range r.Caches {
		if r.addOverlay(cache, "."+layers+"/"+strconv.Itoa(i)) == nil {
			continue
		}
		// It is missing, or on a file system that cannot be overlaid. An empty one is as safe, only slower.
		if err := mountNew("tmpfs", cache, noPrivileges, "mode=700"); err != nil && !errors.Is(err, unix.EROFS) {
			return err
		}
	}
	return failed("unmount", layers, errors.Join(unix.Unmount("."+layers, unix.MNT_DETACH), os.Remove("."+layers)))
}

func (r *root) addOverlay(cache, layer string) error {
	lower, err := openPath(unix.AT_FDCWD, cache) // by descriptor, its name needs no escaping
	if err != nil {
		return err
	}
	defer unix.Close(lower)
	if err := errors.Join(os.MkdirAll(layer+"/upper", 0o755), os.Mkdir(layer+"/work", 0o700)); err != nil {
		return err
	}
	options := fmt.Sprintf("userxattr,lowerdir=%s,upperdir=%s/upper,workdir=%[2]s/work", fdPath(lower), layer)
	if err := mountNew("overlay", cache, noPrivileges, options); err != nil {
		return err
	}
	overlay, err := openPath(unix.AT_FDCWD, "."+cache)
	r.overlays = append(r.overlays, overlay)
	return err
}

// refreshCaches makes the overlays forget which names were missing, since a download outside may have added them.
// Configuring a file system again, even with no option, drops the names that it has cached.
func (r *root) refreshCaches() {
	for _, overlay := range r.overlays {
		if context, err := unix.Fspick(overlay, "", unix.FSPICK_CLOEXEC|unix.FSPICK_EMPTY_PATH); err == nil {
			_ = unix.FsconfigReconfigure(context) // at worst, the cache is a little colder
			wire.Close(context)
		}
	}
}

func (r *root) enter() (err error) {
	if err := unix.PivotRoot(".", "."); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	if err := errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/")); err != nil {
		return failed("unmount", "the real root", err)
	}
	r.namespace, err = unix.Open("/proc/thread-self/ns/mnt", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	return failed("open", "the root's namespace", err)
}

// show mounts a real path at the same place in the new root.
func show(file string, attributes uint64) error {
	tree, err := clone(unix.AT_FDCWD, file, attributes)
	if err != nil {
		return failed("show", file, err)
	}
	defer unix.Close(tree)
	if fileType(tree) == unix.S_IFDIR {
		err = os.MkdirAll("."+file, 0o755)
	} else {
		err = errors.Join(os.MkdirAll("."+path.Dir(file), 0o755), os.WriteFile("."+file, nil, 0))
	}
	if err != nil {
		return err
	}
	return failed("show", file, attach(tree, unix.AT_FDCWD, "."+file))
}

// mountScratch gives large files large pages, where the kernel has them. Linking and starting a test program then takes
// no more page faults than on a disk.
func mountScratch(folder, options string) error {
	if mountNew("tmpfs", folder, noPrivileges, options+",huge=within_size") == nil {
		return nil
	}
	return mountNew("tmpfs", folder, noPrivileges, options)
}

func mountNew(kind, folder string, flags uintptr, options string) error {
	if err := os.MkdirAll("."+folder, 0o755); err != nil {
		return err
	}
	return failed("mount "+kind+" on", folder, unix.Mount(kind, "."+folder, kind, flags, options))
}
