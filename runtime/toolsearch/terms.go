package toolsearch

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// A term is what a query and a tool can have in common.
type term struct {
	text string
	// fragment is set for a few letters of a word, and not for the stem of a whole one.
	fragment bool
}

// enoughEvidence is what the terms that a tool shares with a query must add up to. One
// fragment is not enough, since "security" has one in common with "city".
const enoughEvidence = 2

func (t term) evidence() int {
	if t.fragment {
		return 1
	}
	return enoughEvidence
}

const (
	// longestWord keeps out hashes and base64, which nobody searches for. It is in bytes.
	longestWord    = 64
	fragmentLength = 4
	// fragmentWeight is what all the fragments of a query's word count for together, where its stem counts for 1.
	fragmentWeight = 0.5
	// stopWordWeight lets words such as "on" and "off" decide between tools that are otherwise alike.
	stopWordWeight = 0.2
)

// isStopWord reports whether an English word says nothing of a subject. The library's
// list is for documents, so this adds the words of a request.
func isStopWord(word string) bool {
	switch word {
	case "could", "would", "may", "might", "must", "shall", "also", "us",
		"please", "thanks", "hi", "hey", "want", "need", "like", "know", "tell",
		"d", "ll", "m", "re", "ve": // what is left of I'd, we'll and so on
		return true
	}
	return english.IsStopWord(word)
}

// wordTerms returns a word's stem and then its fragments. Fragments find it within a
// compound such as "airquality", in forms that the stemmer lacks, and despite a typo.
func wordTerms(word string) []term {
	if len(word) > longestWord {
		return nil
	}
	terms := []term{{text: stem(word)}}
	if isStopWord(word) || strings.ContainsFunc(word, isUnspaced) || !strings.ContainsFunc(word, unicode.IsLetter) {
		return terms
	}
	// The spaces make a fragment of a word's start, and of its end.
	runes := []rune(" " + word + " ")
	for i := 0; i+fragmentLength <= len(runes); i++ {
		terms = append(terms, term{string(runes[i : i+fragmentLength]), true})
	}
	return terms
}

func stem(word string) string {
	// The stemmer keeps the s of a plural with no vowel, such as "pdfs".
	singular, isPlural := strings.CutSuffix(word, "s")
	if isPlural && len(singular) > 1 && !strings.ContainsAny(singular, "aeiouy") && !strings.HasSuffix(singular, "s") {
		return singular
	}
	return english.Stem(word, false)
}

// A weightedTerm is a term of a query.
type weightedTerm struct {
	term
	weight float64
}

// queryTerms returns the terms of each distinct word of a query.
func queryTerms(query string) []weightedTerm {
	var all []weightedTerm
	seen := map[string]bool{}
	for _, word := range words(query) {
		terms := wordTerms(word)
		if len(terms) == 0 || seen[terms[0].text] {
			continue
		}
		seen[terms[0].text] = true
		weight := 1.0
		if isStopWord(word) {
			weight = stopWordWeight
		}
		all = append(all, weightedTerm{terms[0], weight})
		for _, fragment := range terms[1:] {
			all = append(all, weightedTerm{fragment, fragmentWeight / float64(len(terms)-1)})
		}
	}
	return all
}
