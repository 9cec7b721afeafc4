package suggest

import (
	"math/bits"
	"strings"
)

// An Index finds near names among many, such as those of tools.
type Index struct{ names []indexedName }

type indexedName struct {
	name, folded string
	letters      letterSet
}

// A letterSet has a bit set for each byte value in a word. Values that differ by 64 share a bit.
type letterSet uint64

func lettersOf(word string) (set letterSet) {
	for i := range len(word) {
		set |= 1 << (word[i] % 64)
	}
	return set
}

// fewestEdits is a lower bound on the edit distance between two words, which is far cheaper than the distance.
func (s letterSet) fewestEdits(other letterSet) int {
	return max(bits.OnesCount64(uint64(s&^other)), bits.OnesCount64(uint64(other&^s)))
}

// NewIndex returns an index of names.
func NewIndex(names []string) *Index {
	index := &Index{make([]indexedName, len(names))}
	for i, name := range names {
		folded := fold(name)
		index.names[i] = indexedName{name, folded, lettersOf(folded)}
	}
	return index
}

// The ranks of a match, from the nearest. After oneEdit there is one for each further edit.
const (
	sameLetters = iota // getWeather for get_weather
	otherPrefix        // mcp__web__search for search, or search for web_search
	oneEdit
	rankCount = oneEdit + maxEdits
)

// maxQualifiedLength is the longest name that is looked up, with any namespace before it.
const maxQualifiedLength = 256

// Nearest returns up to n names that word may have been meant as, all equally near.
// It skips those for which allowed returns false, and calls allowed as seldom as it can.
func (x *Index) Nearest(word string, n int, allowed func(name string) bool) (nearest []string) {
	if len(word) > maxQualifiedLength {
		return nil
	}
	for _, names := range x.matchesByRank(word) {
		for _, name := range names {
			if len(nearest) < n && allowed(name) {
				nearest = append(nearest, name)
			}
		}
		if nearest != nil {
			break
		}
	}
	return nearest
}

// matchesByRank groups the names that are near word by their rank.
func (x *Index) matchesByRank(word string) (byRank [rankCount][]string) {
	whole := fold(strings.ReplaceAll(word, ".", ""))
	// Models put a namespace first, as in functions.search or default_api:search.
	bare := word[strings.LastIndexAny(word, ".:/")+1:]
	folded := fold(bare)
	letters, limit := lettersOf(folded), editLimit(folded)
	for _, c := range x.names {
		switch {
		case c.folded == whole || c.folded == folded:
			byRank[sameLetters] = append(byRank[sameLetters], c.name)
		case hasSuffixAfterSeparator(bare, c.name) || hasSuffixAfterSeparator(c.name, bare):
			byRank[otherPrefix] = append(byRank[otherPrefix], c.name)
		case letters.fewestEdits(c.letters) <= limit:
			distance, isNear := typoDistance(folded, c.folded)
			if isNear {
				rank := oneEdit + distance - 1
				byRank[rank] = append(byRank[rank], c.name)
			}
		}
	}
	return byRank
}

// hasSuffixAfterSeparator reports whether name ends in "_" or "-" and then suffix.
func hasSuffixAfterSeparator(name, suffix string) bool {
	prefix, ok := strings.CutSuffix(name, suffix)
	return ok && suffix != "" && (strings.HasSuffix(prefix, "_") || strings.HasSuffix(prefix, "-"))
}
