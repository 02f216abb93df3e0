package pattern

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"permit-rpc/internal/syspath"
)

const globSigns = `*?[{\`

// Path is a compiled gitignore-style pattern. The zero value matches nothing.
type Path struct {
	system syspath.System
	base   string   // the absolute, literal start, with forward slashes
	globs  []string // one for each name below base; "**" stands for any number of names
}

// NewPath compiles a pattern that is absolute, starts with ~, or else starts from root.
// As in .gitignore, a lone name such as *.db matches at any depth.
func NewPath(pattern, root, home string) (Path, error) {
	return NewPathOn(syspath.Host, pattern, root, home)
}

// NewPathOn is NewPath by the rules of the given system.
func NewPathOn(system syspath.System, pattern, root, home string) (Path, error) {
	text := withSeparators(system, pattern)
	base := root
	switch {
	case strings.TrimSpace(text) == "":
		return Path{}, errors.New("the path pattern is empty")
	case text[0] == '!':
		return Path{}, fmt.Errorf("%q: a path pattern cannot be negated; write a second rule", pattern)
	case text == "~" || strings.HasPrefix(text, "~/"):
		if home == "" {
			return Path{}, fmt.Errorf("%q: the home folder is not known; write the path in full", pattern)
		}
		base, text = home, text[1:]
	case system == syspath.Windows && system.IsRooted(text):
		// The parser takes every backslash for a separator, and those that are left are escapes.
		parsed := syspath.ParseWindows(strings.ReplaceAll(text, `\`, "\x00"))
		base, text = parsed.Volume+"/", strings.ReplaceAll(parsed.Rest, "\x00", `\`)
	case text[0] == '/':
		base = "/"
	case isLoneName(text):
		text = "**/" + text
	}

	compiled := Path{system: system, base: system.ToSlash(base)}
	for name := range strings.SplitSeq(text, "/") {
		name, err := spellOutClasses(name)
		switch {
		case err != nil:
			return Path{}, fmt.Errorf("%q: %w", pattern, err)
		case name == "" || name == ".":
		case len(compiled.globs) == 0 && !strings.ContainsAny(name, globSigns):
			compiled.base = join(system, compiled.base, name)
		case name == "..":
			return Path{}, fmt.Errorf("%q: .. cannot follow a wildcard", pattern)
		case !doublestar.ValidatePattern(name):
			return Path{}, fmt.Errorf("%q: a bracket or brace in %q is not closed before the next slash", pattern, name)
		default:
			compiled.globs = append(compiled.globs, foldGlob(system, name))
		}
	}
	return compiled, nil
}

// withSeparators turns Windows' backslashes into slashes. One before a bracket or a brace stays an escape
// where the pattern shows that it is meant so: app/\[id\], but not app\[ab].
func withSeparators(system syspath.System, pattern string) string {
	if system != syspath.Windows {
		return pattern
	}
	hasEscapes := strings.Contains(pattern, "/") || strings.Contains(pattern, `\]`) || strings.Contains(pattern, `\}`)
	text := []byte(pattern)
	for i, c := range text {
		escapes := hasEscapes && i+1 < len(text) && strings.IndexByte("[]{}", text[i+1]) >= 0
		if c == '\\' && !escapes {
			text[i] = '/'
		}
	}
	return string(text)
}

// join is path.Join, but keeps the volume of a Windows path as it is.
func join(system syspath.System, base, name string) string {
	if system != syspath.Windows || (path.IsAbs(base) && !system.IsRemote(base)) {
		return path.Join(base, name)
	}
	parsed := syspath.ParseWindows(base)
	return system.ToSlash(parsed.Volume) + path.Join(parsed.Rest, name)
}

// foldGlob is Fold for one name of a pattern, whose backslashes are escapes.
func foldGlob(system syspath.System, glob string) string {
	pieces := strings.Split(glob, `\`)
	for i, piece := range pieces {
		pieces[i] = system.Fold(piece)
	}
	return strings.Join(pieces, `\`)
}

func isLoneName(text string) bool {
	name := strings.TrimRight(text, "/")
	return name != "." && name != ".." && !strings.Contains(name, "/")
}

// Match reports whether the pattern matches the clean, absolute path, or a folder above it.
func (p Path) Match(abs string) bool {
	rest, inside := below(p.folded(abs))
	return inside && matchNames(p.globs, rest, false)
}

// MayMatchBelow reports whether the pattern could match anything in the folder, at any depth.
func (p Path) MayMatchBelow(folder string) bool {
	base, folder := p.folded(folder)
	if rest, inside := below(base, folder); inside {
		return matchNames(p.globs, rest, true)
	}
	_, above := below(folder, base)
	return above
}

// folded spells the base and a path so that they can be compared. A base that names no drive holds on each.
func (p Path) folded(abs string) (base, file string) {
	if !p.system.IgnoresCase() {
		return p.base, abs
	}
	if strings.HasPrefix(p.base, "/") {
		abs = p.system.WithoutDrive(abs)
	}
	return p.system.Fold(p.base), p.system.Fold(abs)
}

// Base is the file or folder that the pattern names before its first wildcard.
func (p Path) Base() string { return filepath.FromSlash(p.base) }

// WithBase returns the pattern as it reads from another base, such as the target of a link.
func (p Path) WithBase(base string) Path {
	return Path{system: p.system, base: p.system.ToSlash(base), globs: p.globs}
}

// From returns what is left of the pattern at a folder that lies below its base, as patterns with that folder for a base.
// Together they match just what the pattern matches there.
func (p Path) From(folder string) (left []Path) {
	rest, inside := below(p.folded(folder))
	if !inside || rest == "" {
		return nil
	}
	tails := [][]string{p.globs}
	for name := range strings.SplitSeq(rest, "/") {
		var next [][]string
		for _, globs := range tails {
			next = append(next, pastName(globs, name)...)
		}
		slices.SortFunc(next, func(a, b []string) int { return len(a) - len(b) })
		tails = slices.CompactFunc(next, func(a, b []string) bool { return len(a) == len(b) })
	}
	for _, globs := range tails {
		left = append(left, Path{system: p.system, base: p.system.ToSlash(folder), globs: globs})
	}
	return left
}

// pastName lists the tails of globs that may be left to match after one name.
func pastName(globs []string, name string) [][]string {
	switch {
	case len(globs) == 0: // a folder above has matched
		return [][]string{globs}
	case globs[0] == "**":
		return append(pastName(globs[1:], name), globs)
	case matchName(globs[0], name):
		return [][]string{globs[1:]}
	}
	return nil
}

// Fragments lists texts that every matching path holds once it is folded, for an index to narrow its search by.
func (p Path) Fragments() []string {
	fragments := strings.Split(p.system.Fold(p.base), "/")
	for _, glob := range p.globs {
		if cut := strings.IndexAny(glob, `[{\`); cut >= 0 {
			glob = glob[:cut]
		}
		fragments = append(fragments, strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' })...)
	}
	return fragments
}

// below returns the names that lead from folder down to file.
func below(folder, file string) (rest string, inside bool) {
	rest, inside = strings.CutPrefix(file, folder)
	if !inside || folder == "" {
		return "", false
	}
	if rest == "" || strings.HasSuffix(folder, "/") {
		return rest, true
	}
	return rest[1:], rest[0] == '/'
}

// matchNames reports whether globs match the first names of rest.
// With more set, rest may go on with names that are not known yet.
func matchNames(globs []string, rest string, more bool) bool {
	var afterStars []string
	retry, starred := "", false
	for len(globs) > 0 {
		name, next, _ := strings.Cut(rest, "/")
		switch {
		case globs[0] == "**":
			globs = globs[1:]
			afterStars, retry, starred = globs, rest, true
		case rest == "":
			return more
		case matchName(globs[0], name):
			globs, rest = globs[1:], next
		case starred:
			_, retry, _ = strings.Cut(retry, "/")
			globs, rest = afterStars, retry
		default:
			return false
		}
	}
	return true
}

func matchName(glob, name string) bool {
	if strings.ContainsAny(glob, `[{\`) {
		return doublestar.MatchUnvalidated(glob, name)
	}
	return Wildcard(glob, name)
}
