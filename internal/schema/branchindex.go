package schema

// A BranchIndex finds, among many branches that take objects, the few that an object can fit.
// Each branch is indexed by one key that it requires, and by that key's values if they are an
// enum. A branch is known by its position in Taking(Object).
type BranchIndex struct {
	// ByKey has the branches by key, and then by the value's canonical JSON, or by "" if any value may fit.
	ByKey     map[string]map[string][]int
	Unindexed []int // the branches that require no key
}

// Up to this many branches, trying each is quicker than reading an object's keys first.
const fewBranches = 4

// An indexEntry is a key, with one value of its enum or with "".
type indexEntry struct{ key, value string }

// indexBranches returns nil if the branches are few.
func indexBranches(branches []*Rule) *BranchIndex {
	if len(branches) <= fewBranches {
		return nil
	}
	sharedBy := map[indexEntry]int{}
	for _, branch := range branches {
		for _, p := range branch.Properties {
			for _, entry := range p.indexEntries() {
				sharedBy[entry]++
			}
		}
	}
	index := &BranchIndex{ByKey: map[string]map[string][]int{}}
	for i, branch := range branches {
		entries := rarestEntries(branch, sharedBy)
		if entries == nil {
			index.Unindexed = append(index.Unindexed, i)
		}
		for _, entry := range entries {
			if index.ByKey[entry.key] == nil {
				index.ByKey[entry.key] = map[string][]int{}
			}
			byValue := index.ByKey[entry.key]
			byValue[entry.value] = append(byValue[entry.value], i)
		}
	}
	return index
}

// indexEntries returns the entries under which p's branch could be indexed. An optional property has none.
func (p *Property) indexEntries() (entries []indexEntry) {
	if !p.Required {
		return nil
	}
	if !p.Rule.isScalarEnum() {
		return []indexEntry{{p.Name, ""}}
	}
	for value := range valueSet(p.Rule.enum) {
		entries = append(entries, indexEntry{p.Name, value})
	}
	return entries
}

// rarestEntries returns the entries of the branch's property that the fewest other branches share.
func rarestEntries(branch *Rule, sharedBy map[indexEntry]int) (rarest []indexEntry) {
	least := 0
	for _, p := range branch.Properties {
		entries, most := p.indexEntries(), 0
		for _, entry := range entries {
			most = max(most, sharedBy[entry])
		}
		if entries != nil && (rarest == nil || most < least) {
			rarest, least = entries, most
		}
	}
	return rarest
}
