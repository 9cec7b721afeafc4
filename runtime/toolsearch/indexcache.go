package toolsearch

import (
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

var (
	catalogIndexes weakMap[runtime.Catalog, catalogIndex]
	// latestIndexes lets a registry's next catalog add to the index of its last one.
	latestIndexes weakMap[runtime.Registry, atomic.Pointer[index]]
)

// A catalogIndex is an index, with the documents of one catalog's tools that have no hooks.
type catalogIndex struct {
	mu       sync.Mutex
	index    *index
	unhooked []*document
}

// indexOf returns an index of reg's tools, and the documents that are the same for every caller.
func indexOf(reg *runtime.Registry) (*index, []*document) {
	catalog := reg.Catalog()
	c := catalogIndexes.at(catalog)
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := latestIndexes.at(reg)
	if c.index == nil || c.index.isOvergrown() {
		c.index = latest.Load()
		if c.index == nil || c.index.isOvergrown() || c.index.isMostlyStale(len(reg.Names())) {
			c.index = newIndex()
		}
		c.unhooked = c.index.documentsOf(catalog.Unhooked())
	}
	latest.Store(c.index)
	return c.index, c.unhooked
}

// A weakMap keeps a value for each key, until that key is collected.
type weakMap[K, V any] struct{ values sync.Map }

// at returns the value for key, which starts as V's zero value.
func (m *weakMap[K, V]) at(key *K) *V {
	pointer := weak.Make(key)
	value, loaded := m.values.LoadOrStore(pointer, new(V))
	if !loaded {
		goruntime.AddCleanup(key, m.values.Delete, any(pointer))
	}
	return value.(*V) //nolint:forcetypeassert // nothing else is stored
}
