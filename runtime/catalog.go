package runtime

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/suggest"
)

// A Catalog is the registered tools at one moment. It never changes, so calls
// read it without a lock, and an index that is built from it can be kept by its address.
type Catalog struct {
	byName     map[string]*toolEntry
	ordered    []*toolEntry
	hasConfirm bool // some tool needs approval
	names      func() *suggest.Index
}

// Catalog returns the same value until the tools or the operator's fields change.
// A registry shares it with its subsets and layers, so it may hold tools that this
// one does not have: [Registry.Has] tells. It holds none of a layer's own.
func (s *registryState) Catalog() *Catalog {
	if c := s.catalog.Load(); c != nil {
		return c
	}
	return s.rebuildCatalog()
}

func (s *registryState) rebuildCatalog() *Catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.catalog.Load(); c != nil {
		return c
	}
	c := &Catalog{byName: maps.Clone(s.entries), ordered: s.inOrder()}
	c.hasConfirm = slices.ContainsFunc(c.ordered, func(e *toolEntry) bool { return e.Confirm })
	c.names = sync.OnceValue(func() *suggest.Index { return suggest.NewIndex(namesOf(c.ordered)) })
	s.catalog.Store(c)
	return c
}

// inOrder returns the tools in the order of registration. The lock is held.
func (s *registryState) inOrder() []*toolEntry {
	return slices.SortedFunc(maps.Values(s.entries), func(a, b *toolEntry) int { return cmp.Compare(a.order, b.order) })
}

// Unhooked returns the definitions of the tools that have no hooks, and so are
// the same for every caller. [Registry.Hooked] returns the others.
func (c *Catalog) Unhooked() []Definition {
	var listings []*listing
	for _, e := range c.ordered {
		if e.Native == nil && len(e.hooks) == 0 {
			listings = append(listings, e.withDynamicFields.Load().listing())
		}
	}
	return definitionsOf(listings)
}
