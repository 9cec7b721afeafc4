// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const longest, maxEdits = 80, 3

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) string { return separators.Replace(strings.ToLower(s)) }

// Nearest returns the choice closest to word, if one is close enough to be
// what was meant.
func Nearest(word string, choices []string) (nearest string, ok bool) {
	if len(word) > longest {
		return "", false
	}
	word = fold(word)
	best := maxEdits + 1
	for _, choice := range choices {
		if distance, isNear := near(word, fold(choice)); isNear && distance < best {
			best, nearest, ok = distance, choice, true
		}
	}
	return nearest, ok
}

func editLimit(word string) int { return min(len(word)/4+1, maxEdits, max(len(word)-1, 0)) }

// near returns the distance between two folded words, if it is short enough for a slip.
func near(word, choice string) (distance int, ok bool) {
	limit := editLimit(word)
	difference := utf8.RuneCountInString(word) - utf8.RuneCountInString(choice)
	if max(difference, -difference) > limit {
		return 0, false
	}
	distance = levenshtein.ComputeDistance(word, choice)
	// Two edits make another word of a short one, unless they only move or add letters.
	isNew := func(r rune) bool { return !strings.ContainsRune(choice, r) }
	unrelated := distance == 2 && len(word) <= 5 && strings.ContainsFunc(word, isNew)
	return distance, distance <= limit && !unrelated
}

// Hint returns `; did you mean "x"?` for the nearest choice, or "".
func Hint(word string, choices []string) string {
	if nearest, ok := Nearest(word, choices); ok {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}
