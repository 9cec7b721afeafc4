package runtime

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/toolgen/toolgen/internal/engine"
)

// A Registry lists and calls tools. It is safe for concurrent use.
type Registry struct {
	*shared
	allows  func(name string) bool // nil, unless this is a subset
	handler Handler                // nil, unless there is middleware or a layer
	// These two are set by Wrap.
	layer *layer
	inner *Registry
}

// shared is what a registry, its subsets and its layers have in common.
type shared struct {
	config
	reading engine.Options
	cache   func() *cache
	views   func() *viewCache

	catalog atomic.Pointer[Catalog] // a change drops it, and the next reader builds another

	mu        sync.Mutex
	entries   map[string]*entry
	added     uint64
	fields    fieldsFile
	listeners map[*func()]struct{}
	layers    []weak.Pointer[layer]
}

// NewRegistry returns an empty registry.
func NewRegistry(options ...Option) *Registry {
	s := &shared{entries: map[string]*entry{}, listeners: map[*func()]struct{}{}}
	for _, option := range options {
		option(&s.config)
	}
	s.limits = s.limits.orDefaults()
	s.reading = engine.Options{MaxDepth: s.limits.Depth, MaxProblems: s.limits.Problems, Repair: !s.exact, Defaults: true}
	s.cache = sync.OnceValue(func() *cache { return newCache(s.limits.CacheBytes) })
	s.views = sync.OnceValue(newViewCache)
	return s.registry(nil)
}

func (s *shared) registry(allows func(string) bool) *Registry {
	r := &Registry{shared: s, allows: allows}
	if len(s.middleware) > 0 {
		r.handler = r.withMiddleware(r.handle)
	}
	return r
}

func (s *shared) withMiddleware(h Handler) Handler {
	for _, wrap := range slices.Backward(s.middleware) {
		h = wrap(h)
	}
	return h
}

func (s *shared) log() *slog.Logger { return cmp.Or(s.logger, slog.Default()) }

// Limits returns the limits in force.
func (r *Registry) Limits() Limits { return r.limits }

// Logger returns the registry's logger, for the ways out to log with.
func (r *Registry) Logger() *slog.Logger { return r.log() }

// Store returns the store given to [WithStore], or nil.
func (r *Registry) Store() Store { return r.store }

// Subset returns a live view of r that has only the named tools. It shares r's
// options and cache. Tools are registered on r, not on the subset.
// A [Layer] keeps its own tools, which then reach only the named ones.
func (r *Registry) Subset(names ...string) *Registry {
	chosen := make(map[string]bool, len(names))
	for _, name := range names {
		chosen[name] = true
	}
	return r.SubsetFunc(func(name string) bool { return chosen[name] })
}

// SubsetFunc is [Registry.Subset] for the tools whose names keep agrees to.
func (r *Registry) SubsetFunc(keep func(name string) bool) *Registry {
	if r.layer != nil {
		return r.layer.over(r.inner.SubsetFunc(keep))
	}
	return r.registry(func(name string) bool { return r.has(name) && keep(name) })
}

func (r *Registry) has(name string) bool { return r.allows == nil || r.allows(name) }

// find returns the tool called name if it can be called here, or nil.
func (r *Registry) find(name string) *entry {
	if r.layer == nil {
		if e := r.Catalog().byName[name]; e != nil && e.Native == nil && r.has(name) {
			return e
		}
		return nil
	}
	if e := r.inner.find(name); e != nil && r.layer.keeps(e) {
		return e
	}
	return r.layer.find(name)
}

// callable returns the tools that can be called here, in the order of listing.
func (r *Registry) callable() []*entry {
	if r.layer == nil {
		return slices.DeleteFunc(slices.Clone(r.Catalog().ordered), func(e *entry) bool { return e.Native != nil || !r.has(e.Name) })
	}
	kept := slices.DeleteFunc(r.inner.callable(), func(e *entry) bool { return !r.layer.keeps(e) })
	return append(kept, r.layer.entries...)
}

// Names returns the names of the tools that can be called, in the order of
// listing. It runs no hook, so it is for the application and not for a caller.
func (r *Registry) Names() []string {
	var names []string
	for _, e := range r.callable() {
		names = append(names, e.Name)
	}
	return names
}

// Has reports whether [Registry.Names] has name.
func (r *Registry) Has(name string) bool { return r.find(name) != nil }
