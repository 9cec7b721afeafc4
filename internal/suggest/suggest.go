// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const longest = 80

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) string { return separators.Replace(strings.ToLower(s)) }

// Nearest returns the choice closest to word, if one is close enough to be
// what was meant.
func Nearest(word string, choices []string) (nearest string, ok bool) {
	if len(word) > longest {
		return "", false
	}
	word = fold(word)
	best := min(len(word)/4+1, 3) + 1
	for _, choice := range choices {
		folded := fold(choice)
		if len(folded) > len(word)+best {
			continue
		}
		distance := levenshtein.ComputeDistance(word, folded)
		// Two edits make another word of a short one, unless they only move or add letters.
		unrelated := distance == 2 && len(word) <= 5 && strings.ContainsFunc(word, func(r rune) bool { return !strings.ContainsRune(folded, r) })
		if distance < min(best, max(len(word), 1)) && !unrelated {
			best, nearest, ok = distance, choice, true
		}
	}
	return nearest, ok
}

// Hint returns `; did you mean "x"?` for the nearest choice, or "".
func Hint(word string, choices []string) string {
	if nearest, ok := Nearest(word, choices); ok {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}
