package toolsearch

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// The usual constants of BM25: how soon a repeated term stops counting, and how much a long text is discounted.
const saturation, lengthDiscount = 1.2, 0.75

// rank returns the names of the n visible documents that fit the query best, by BM25F.
func (x *index) rank(query string, visible []*document, n int) []string {
	scores := x.score(queryTerms(query), visible)
	exact := strings.TrimSpace(query)
	var best []*document
	order := func(a, b *document) int {
		return cmp.Or(cmp.Compare(scores[b.id], scores[a.id]), strings.Compare(a.name, b.name))
	}
	for _, doc := range visible {
		if doc.name == exact {
			scores[doc.id] = math.Inf(1)
		}
		if scores[doc.id] == 0 || len(best) == n && order(doc, best[n-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, doc, order)
		best = slices.Insert(best, at, doc)
		best = best[:min(len(best), n)]
	}
	names := make([]string, len(best))
	for i, doc := range best {
		names[i] = doc.name
	}
	return names
}

// score returns each document's score, by its id.
func (x *index) score(terms []weightedTerm, visible []*document) []float64 {
	x.mu.RLock()
	defer x.mu.RUnlock()
	weights := occurrenceWeights(visible, x.count)
	isVisible := make([]bool, x.count)
	for _, doc := range visible {
		isVisible[doc.id] = true
	}

	scores := make([]float64, x.count)
	evidence := make([]int, x.count)
	for _, t := range terms {
		postings, matches := x.postings[t.term], 0.0
		for _, p := range postings {
			if isVisible[p.document] {
				matches++
			}
		}
		rarity := math.Log(1 + (float64(len(visible))-matches+0.5)/(matches+0.5))
		for _, p := range postings {
			frequency := 0.0 // and it stays so for a document that is not visible
			for f, count := range p.counts {
				frequency += float64(count) * float64(weights[p.document][f])
			}
			scores[p.document] += t.weight * rarity * frequency / (saturation + frequency)
			evidence[p.document] += t.evidence()
		}
	}
	for id := range scores {
		if evidence[id] < enoughEvidence {
			scores[id] = 0
		}
	}
	return scores
}

// occurrenceWeights returns, by document id, what one occurrence of a term in each field counts for.
func occurrenceWeights(visible []*document, count int32) [][fieldCount]float32 {
	// A field's average length is among the documents that have it, as few may have tags.
	var totals, having [fieldCount]float64
	for _, doc := range visible {
		for f, length := range doc.lengths {
			totals[f] += float64(length)
			having[f] += float64(min(length, 1))
		}
	}
	weights := make([][fieldCount]float32, count)
	for _, doc := range visible {
		for f, length := range doc.lengths {
			if length > 0 {
				relativeLength := float64(length) * having[f] / totals[f]
				weights[doc.id][f] = float32(fieldWeights[f] / (1 - lengthDiscount + lengthDiscount*relativeLength))
			}
		}
	}
	return weights
}
