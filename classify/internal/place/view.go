package place

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	maxPath = 4096
	// nowhere stands for a path too long to follow. No workspace holds it.
	nowhere      = string(filepath.Separator) + "…"
	maxLinks     = 40              // as Linux has it
	entryBudget  = 20_000          // folder entries that one call may list
	walkBudget   = 5 * entryBudget // and may pass over, some of them more than once
	maxSmallFile = 1 << 20
)

// View is one call's look at the file system. It remembers what it saw, and is not safe for concurrent use.
type View struct {
	*Place
	types          map[string]fileType
	folders        map[string][]fs.DirEntry
	ignores        map[string][]ignoreRule
	listed, walked int
}

type fileType uint8

const (
	missing fileType = iota
	file
	folder
	symlink
)

// View starts a fresh look.
func (p *Place) View() *View { return &View{Place: p} }

func (v *View) typeOf(path string) fileType {
	if path == v.Root {
		return folder
	}
	if known, seen := v.types[path]; seen {
		return known
	}
	found := lstat(path)
	if v.types == nil {
		v.types = map[string]fileType{}
	}
	v.types[path] = found
	return found
}

func typeOfMode(mode fs.FileMode) fileType {
	switch {
	case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
		return symlink
	case mode.IsDir():
		return folder
	}
	return file
}

// Exists reports whether anything is at a resolved path.
func (v *View) Exists(path string) bool { return v.typeOf(path) != missing }

// IsFolder reports whether a resolved path is a folder.
func (v *View) IsFolder(path string) bool { return v.typeOf(path) == folder }

// IsLink reports whether the last name of an otherwise resolved path is a symlink.
func (v *View) IsLink(path string) bool { return v.typeOf(path) == symlink }

// CanEnter reports whether cd to a resolved path would succeed.
func (v *View) CanEnter(path string) bool {
	return path == v.Root || v.IsFolder(path) && v.Exists(child(path, "."))
}

// Resolve follows a path from the resolved folder dir as the kernel would. Its tail need not exist.
func (v *View) Resolve(dir, path string) string {
	resolved, _ := v.Trace(dir, path, nil)
	return resolved
}

// Trace is Resolve, but reports false if the path cannot be followed, or passes a place that is unsettled.
func (v *View) Trace(dir, path string, unsettled func(path string) bool) (string, bool) {
	at, rest := v.start(dir, path)
	sure, absent := true, 0 // absent counts the trailing names that do not exist
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch name {
		case "", ".":
			continue
		case "..":
			at, absent = filepath.Dir(at), max(absent-1, 0)
			continue
		}
		if len(at)+len(name) > maxPath {
			return nowhere, false
		}
		next := child(at, name)
		if unsettled != nil && unsettled(next) {
			sure = false
		}
		if absent > 0 || !v.Exists(next) {
			at, absent = next, absent+1
			continue
		}
		if v.typeOf(next) != symlink {
			at = next
			continue
		}
		target, err := os.Readlink(next)
		// A link under /proc leads somewhere else for the command than it does for us.
		if links++; err != nil || links > maxLinks || Within("/proc", next) {
			return child(next, rest), false
		}
		at, target = v.start(at, target)
		rest = target + "/" + rest
	}
	return at, sure
}

// start splits a path into the resolved folder it starts from and the rest, with forward slashes.
func (v *View) start(dir, path string) (at, rest string) {
	volume := filepath.VolumeName(path)
	switch {
	case Within(v.Root, path):
		at, rest = v.Root, path[len(v.Root):]
	case volume != "":
		at, rest = volume+string(filepath.Separator), path[len(volume):]
	case path != "" && os.IsPathSeparator(path[0]):
		at, rest = filepath.VolumeName(dir)+string(filepath.Separator), path
	default:
		at, rest = dir, path
	}
	return at, filepath.ToSlash(rest)
}

func child(dir, name string) string {
	if name == "" || dir != "" && os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// List gives a folder's entries by name. It reports false once the call's budget is spent.
func (v *View) List(dir string) ([]fs.DirEntry, bool) {
	if entries, seen := v.folders[dir]; seen {
		return entries, true
	}
	if v.listed > entryBudget {
		return nil, false
	}
	entries := readEntries(dir, entryBudget-v.listed+1)
	if v.listed += len(entries) + 1; v.listed > entryBudget {
		return nil, false
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	if v.folders == nil {
		v.folders = map[string][]fs.DirEntry{}
	}
	v.folders[dir] = entries
	return entries, true
}

func readEntries(dir string, most int) []fs.DirEntry {
	handle, err := open(dir)
	if err != nil {
		return nil
	}
	defer handle.Close()
	entries, _ := handle.ReadDir(most) // what we cannot list, the command cannot either
	return entries
}

// ReadSmall reads a regular file of modest size.
func ReadSmall(path string) ([]byte, error) {
	handle, err := open(path)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	if info, err := handle.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxSmallFile {
		return nil, errors.New("not a small regular file")
	}
	return io.ReadAll(io.LimitReader(handle, maxSmallFile))
}

// open does not wait on a FIFO.
func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
