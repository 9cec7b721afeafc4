package suggest

import (
	"math/bits"
	"strings"
)

// An Index finds near names among many, such as those of tools.
type Index struct{ names []indexed }

type indexed struct {
	name, folded string
	letters      letterSet
}

// A letterSet has a bit for each byte of a word. Some bytes share one.
type letterSet uint64

func lettersOf(word string) (set letterSet) {
	for i := range len(word) {
		set |= 1 << (word[i] % 64)
	}
	return set
}

// fewestEdits is a lower bound on the distance between two words.
func (s letterSet) fewestEdits(other letterSet) int {
	return max(bits.OnesCount64(uint64(s&^other)), bits.OnesCount64(uint64(other&^s)))
}

// NewIndex returns an index of names.
func NewIndex(names []string) *Index {
	index := &Index{make([]indexed, len(names))}
	for i, name := range names {
		folded := fold(name)
		index.names[i] = indexed{name, folded, lettersOf(folded)}
	}
	return index
}

// How near a name is, from the nearest. Further ranks are for more edits.
const (
	sameLetters = iota // getWeather for get_weather
	otherPrefix        // mcp__web__search for search, or search for web_search
	oneEdit
	ranks = oneEdit + maxEdits
)

const longestQualified = 256

// Nearest returns up to n names that word may have been meant as, all equally near.
// Only names that allowed agrees to count, and it is asked as little as possible.
func (x *Index) Nearest(word string, n int, allowed func(name string) bool) (nearest []string) {
	if len(word) > longestQualified {
		return nil
	}
	for _, names := range x.ranked(word) {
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

func (x *Index) ranked(word string) (byRank [ranks][]string) {
	whole := fold(strings.ReplaceAll(word, ".", ""))
	// Models put a namespace first, as in functions.search or default_api:search.
	bare := word[strings.LastIndexAny(word, ".:/")+1:]
	folded := fold(bare)
	letters, limit := lettersOf(folded), editLimit(folded)
	for _, c := range x.names {
		switch {
		case c.folded == whole || c.folded == folded:
			byRank[sameLetters] = append(byRank[sameLetters], c.name)
		case endsInWords(bare, c.name) || endsInWords(c.name, bare):
			byRank[otherPrefix] = append(byRank[otherPrefix], c.name)
		case letters.fewestEdits(c.letters) <= limit:
			if distance, ok := near(folded, c.folded); ok {
				rank := oneEdit + distance - 1
				byRank[rank] = append(byRank[rank], c.name)
			}
		}
	}
	return byRank
}

// endsInWords reports whether name is some prefix, a separator and then end.
func endsInWords(name, end string) bool {
	prefix, ok := strings.CutSuffix(name, end)
	return ok && end != "" && (strings.HasSuffix(prefix, "_") || strings.HasSuffix(prefix, "-"))
}
