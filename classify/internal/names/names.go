// Package names looks words up in lists that are plain strings. Unlike maps, those cost nothing at start-up.
package names

import (
	"strings"

	"permit-rpc/classify/pattern"
)

// In reports whether a name is one of the words of a list, which single spaces separate.
func In(list, name string) bool {
	if name == "" || strings.IndexByte(name, ' ') >= 0 {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
}

// Match is In for a list whose words may hold * and ?.
func Match(list, name string) bool {
	for rest := list; rest != "" && name != ""; {
		var each string
		each, rest, _ = strings.Cut(rest, " ")
		first, last := each[0], each[len(each)-1]
		if (first == name[0] || first == '*') && (last == name[len(name)-1] || last == '*' || last == '?') && pattern.Wildcard(each, name) {
			return true
		}
	}
	return false
}
