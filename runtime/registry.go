package runtime

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/suggest"
	"github.com/toolgen/toolgen/runtime/codec"
)

// A Registry lists and calls tools. It is safe for concurrent use.
type Registry struct {
	*shared
	allows  func(name string) bool // nil, unless this is a subset
	handler Handler                // nil, unless there is middleware
}

// shared is what a registry and its subsets have in common.
type shared struct {
	config
	reading codec.Options
	cache   func() *cache
	views   func() *viewCache

	// Calls read the snapshot without a lock. A change drops it, and the next reader builds another.
	snapshot atomic.Pointer[snapshot]

	mu        sync.Mutex
	entries   map[string]*entry
	added     uint64
	fields    fieldsFile
	listeners map[*func()]struct{}
}

type snapshot struct {
	byName  map[string]*entry
	ordered []*entry
	names   func() *suggest.Index
}

// NewRegistry returns an empty registry.
func NewRegistry(options ...Option) *Registry {
	s := &shared{entries: map[string]*entry{}, listeners: map[*func()]struct{}{}}
	for _, option := range options {
		option(&s.config)
	}
	s.limits = s.limits.orDefaults()
	s.reading = codec.Options{MaxDepth: s.limits.Depth, MaxProblems: s.limits.Problems, Repair: !s.exact, Defaults: true}
	s.cache = sync.OnceValue(func() *cache { return newCache(s.limits.CacheBytes) })
	s.views = sync.OnceValue(newViewCache)
	return s.registry(nil)
}

func (s *shared) registry(allows func(string) bool) *Registry {
	r := &Registry{shared: s, allows: allows}
	if len(s.middleware) > 0 {
		r.handler = r.handle
		for _, wrap := range slices.Backward(s.middleware) {
			r.handler = wrap(r.handler)
		}
	}
	return r
}

func (s *shared) log() *slog.Logger { return cmp.Or(s.logger, slog.Default()) }

// Limits returns the limits in force.
func (r *Registry) Limits() Limits { return r.limits }

// Logger returns the registry's logger, for the ways out to log with.
func (r *Registry) Logger() *slog.Logger { return r.log() }

// Subset returns a live view of r that has only the named tools. It shares r's
// options and cache. Tools are registered on r, not on the subset.
func (r *Registry) Subset(names ...string) *Registry {
	chosen := make(map[string]bool, len(names))
	for _, name := range names {
		chosen[name] = true
	}
	return r.SubsetFunc(func(name string) bool { return chosen[name] })
}

// SubsetFunc is [Registry.Subset] for the tools whose names keep agrees to.
func (r *Registry) SubsetFunc(keep func(name string) bool) *Registry {
	return r.registry(func(name string) bool { return r.has(name) && keep(name) })
}

func (r *Registry) has(name string) bool { return r.allows == nil || r.allows(name) }

func (s *shared) current() *snapshot {
	if snap := s.snapshot.Load(); snap != nil {
		return snap
	}
	return s.rebuild()
}

func (s *shared) rebuild() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot.Load() == nil {
		snap := &snapshot{byName: maps.Clone(s.entries), ordered: s.inOrder()}
		snap.names = sync.OnceValue(snap.indexNames)
		s.snapshot.Store(snap)
	}
	return s.snapshot.Load()
}

func (s *snapshot) indexNames() *suggest.Index {
	names := make([]string, len(s.ordered))
	for i, e := range s.ordered {
		names[i] = e.Name
	}
	return suggest.NewIndex(names)
}

func (s *shared) inOrder() []*entry {
	return slices.SortedFunc(maps.Values(s.entries), func(a, b *entry) int { return cmp.Compare(a.place, b.place) })
}

// find returns the tool called name if it can be called here, or nil.
func (r *Registry) find(name string) *entry { return r.findIn(r.current(), name) }

func (r *Registry) findIn(snap *snapshot, name string) *entry {
	if e := snap.byName[name]; e != nil && e.Native == nil && r.has(name) {
		return e
	}
	return nil
}

// Names returns the names of the tools that can be called, in the order of
// listing. It runs no hook, so it is for the application and not for a caller.
func (r *Registry) Names() []string {
	var names []string
	for _, e := range r.current().ordered {
		if e.Native == nil && r.has(e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// Has reports whether [Registry.Names] has name.
func (r *Registry) Has(name string) bool { return r.find(name) != nil }
