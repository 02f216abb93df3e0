package layers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// plain drops what people vary when they spell a word: case, blanks, dashes and underscores.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(strings.TrimSpace(word)))
}

// respelled returns the choice that text spells in another way, or else text.
func respelled(text string, choices []string) string {
	if slices.Contains(choices, text) {
		return text
	}
	for _, choice := range choices {
		if plain(choice) == plain(text) {
			return choice
		}
	}
	return text
}

// asTyped mends what copying from a page does to a pattern. Unseen, it would keep a deny from ever matching.
func asTyped(text string) (string, error) {
	mended := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text))
	if mended == "" {
		return "", errors.New("it is blank")
	}
	for _, r := range mended {
		if !unicode.IsPrint(r) && r != '\n' && r != '\t' {
			return "", fmt.Errorf("%s holds the invisible character %U; remove it, or write ? for it", shown(text), r)
		}
	}
	return mended, nil
}

func notOneOf(text string, choices []string) error {
	if near := nearest(text, choices); near != "" {
		return fmt.Errorf("%s is not known; did you mean %q?", shown(text), near)
	}
	return fmt.Errorf("%s is not one of %s", shown(text), strings.Join(choices, ", "))
}

// nearest returns the choice that word is most likely a slip for, or "".
func nearest(word string, choices []string) string {
	word = plain(fmt.Sprintf("%.64s", word))
	best, least := "", len(word)/3+2
	for _, choice := range choices {
		if slips := distance(word, plain(choice)); slips < least && slips < len(word) {
			best, least = choice, slips
		}
	}
	return best
}

// distance counts the letters to add, drop or change to make b of a.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			changed := diagonal
			if a[i] != b[j] {
				changed++
			}
			diagonal, row[j+1] = row[j+1], min(changed, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
