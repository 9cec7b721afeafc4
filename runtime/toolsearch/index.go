package toolsearch

import (
	"hash/maphash"
	"math"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// An index is an inverted index of definitions. It may hold tools that were removed or
// that a caller cannot see, and several versions of one that hooks edit. So it keeps no
// totals: each search works them out from the documents that its caller may see.
type index struct {
	seed maphash.Seed

	mu       sync.RWMutex
	count    int32 // of documents
	postings map[term][]posting
	// versions has the documents by name and by a hash of their text.
	versions map[string]map[uint64]*document
	// surplus counts the postings of each tool's second and later versions.
	surplus int
}

// A document is one version of a tool's definition.
type document struct {
	id      int32
	name    string
	lengths [fieldCount]int // in words
}

// A posting says how often a term stands in each field of a document.
type posting struct {
	document int32
	counts   [fieldCount]uint8
}

// maxSurplus bounds what hooks that give each caller another text can add to an index, at about 8 MiB of postings.
const maxSurplus = 1 << 20

func newIndex() *index {
	return &index{seed: maphash.MakeSeed(), postings: map[term][]posting{}, versions: map[string]map[uint64]*document{}}
}

// A termCache keeps the terms of words, since stemming is most of the work of indexing.
type termCache map[string][]term

func (c termCache) terms(word string) []term {
	terms, ok := c[word]
	if !ok {
		terms = wordTerms(word)
		c[word] = terms
	}
	return terms
}

// add indexes a definition, and returns how many postings that took.
func (x *index) add(def *runtime.Definition, known termCache) (doc *document, added int) {
	doc = &document{id: x.count, name: def.Name}
	x.count++
	for i, text := range fieldTexts(def) {
		f := field(i)
		for _, word := range words(text) {
			// In a name even a stop word matters, as in turn_on.
			if f >= descriptionField && isStopWord(word) {
				continue
			}
			doc.lengths[f]++
			for _, t := range known.terms(word) {
				if t.fragment && f == parameterField {
					break // they would make most of the index, and add little
				}
				list := x.postings[t]
				if len(list) == 0 || list[len(list)-1].document != doc.id {
					list = append(list, posting{document: doc.id})
					x.postings[t] = list
					added++
				}
				if count := &list[len(list)-1].counts[f]; *count < math.MaxUint8 {
					*count++
				}
			}
		}
	}
	return doc, added
}

// documentsOf returns the document of each definition, and indexes those that are new.
func (x *index) documentsOf(defs []runtime.Definition) []*document {
	if len(defs) == 0 {
		return nil
	}
	hashes := make([]uint64, len(defs))
	for i := range defs {
		hashes[i] = x.hash(&defs[i])
	}
	docs, known := make([]*document, len(defs)), termCache{}
	x.mu.Lock()
	defer x.mu.Unlock()
	for i, hash := range hashes {
		versions := x.versions[defs[i].Name]
		if versions == nil {
			versions = map[uint64]*document{}
			x.versions[defs[i].Name] = versions
		}
		if versions[hash] == nil {
			doc, added := x.add(&defs[i], known)
			if len(versions) > 0 {
				x.surplus += added
			}
			versions[hash] = doc
		}
		docs[i] = versions[hash]
	}
	return docs
}

// hash covers the parts of a definition that a search reads, besides its name.
func (x *index) hash(def *runtime.Definition) uint64 {
	type parts struct {
		title, tags, description string
		schema                   uint64
	}
	return maphash.Comparable(x.seed, parts{def.Title, strings.Join(def.Tags, " "), def.Description, maphash.Bytes(x.seed, def.InputSchema)})
}

// isMostlyStale reports whether the index knows more than twice as many names as there now are tools.
func (x *index) isMostlyStale(tools int) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.versions) > 2*tools
}

func (x *index) isOvergrown() bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.surplus > maxSurplus
}
