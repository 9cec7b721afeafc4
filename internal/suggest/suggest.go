// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxWordLength bounds the work of comparing, which grows with both lengths.
	maxWordLength = 80
	maxEdits      = 3
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold drops case and separators, so that getWeather and get_weather are equal.
func fold(s string) string { return separators.Replace(strings.ToLower(s)) }

// Nearest returns the choice closest to word, if one is close enough to be
// what was meant.
func Nearest(word string, choices []string) (nearest string, ok bool) {
	if len(word) > maxWordLength {
		return "", false
	}
	word = fold(word)
	best := maxEdits + 1
	for _, choice := range choices {
		distance, isNear := typoDistance(word, fold(choice))
		if isNear && distance < best {
			best, nearest, ok = distance, choice, true
		}
	}
	return nearest, ok
}

// editLimit allows one edit, and one more for each four bytes, but never as many as replace the whole word.
func editLimit(word string) int {
	return min(1+len(word)/4, maxEdits, max(len(word)-1, 0))
}

// typoDistance returns the edit distance between two folded words, and whether it is small enough for a typo.
func typoDistance(word, choice string) (distance int, ok bool) {
	limit := editLimit(word)
	lengthDifference := utf8.RuneCountInString(word) - utf8.RuneCountInString(choice)
	if max(lengthDifference, -lengthDifference) > limit {
		return 0, false
	}
	distance = levenshtein.ComputeDistance(word, choice)
	// Two edits can turn a short word into an unrelated one, as "name" into "time".
	// They count as a typo only if the choice has every letter of the word.
	missingFromChoice := func(r rune) bool { return !strings.ContainsRune(choice, r) }
	unrelated := distance == 2 && len(word) <= 5 && strings.ContainsFunc(word, missingFromChoice)
	return distance, distance <= limit && !unrelated
}

// Hint returns `; did you mean "x"?` for the nearest choice, or "".
func Hint(word string, choices []string) string {
	if nearest, ok := Nearest(word, choices); ok {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}
