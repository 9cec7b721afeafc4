package runtime

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A Registry lists and calls tools. It is safe for concurrent use.
type Registry struct {
	*registryState
	allows  func(name string) bool // nil, unless this is a subset
	handler Handler                // nil, unless there is middleware or a layer
	// The rest are set by Wrap.
	callHere Handler // runs one of the layer's own tools, or refuses a name that it does not keep
	layer    *layer
	inner    *Registry
}

// registryState is what a registry, its subsets and its layers have in common.
type registryState struct {
	config
	cache     func() *resultCache
	editCache func() *editCache // both are made on first use

	catalog atomic.Pointer[Catalog] // a change drops it, and the next reader builds another

	mu        sync.Mutex
	entries   map[string]*toolEntry
	added     uint64 // how many tools have ever been registered
	fields    fieldsFile
	listeners map[*func()]struct{}
	layers    []weak.Pointer[layer]
	groups    []*Group // the open ones
}

// NewRegistry returns an empty registry.
func NewRegistry(options ...Option) *Registry {
	s := &registryState{entries: map[string]*toolEntry{}, listeners: map[*func()]struct{}{}}
	for _, option := range options {
		option(&s.config)
	}
	s.limits = s.limits.orDefaults()
	if s.pending == nil {
		s.pending = s.defaultPendingStore()
	}
	s.cache = sync.OnceValue(func() *resultCache { return newResultCache(s.limits.CacheBytes) })
	s.editCache = sync.OnceValue(newEditCache)
	return s.newRegistry(nil)
}

// newRegistry returns a registry of the tools that allows returns true for, or of all if it is nil.
func (s *registryState) newRegistry(allows func(string) bool) *Registry {
	r := &Registry{registryState: s, allows: allows}
	if len(s.middleware) > 0 {
		r.handler = r.withMiddleware(r.handle)
	}
	return r
}

func (s *registryState) withMiddleware(h Handler) Handler {
	for _, wrap := range slices.Backward(s.middleware) {
		h = wrap(h)
	}
	return h
}

// Limits returns the limits in force.
func (r *Registry) Limits() Limits { return r.limits }

// Logger returns the registry's logger, for the ways out to log with.
func (s *registryState) Logger() *slog.Logger { return cmp.Or(s.logger, slog.Default()) }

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

// SubsetFunc is [Registry.Subset] for the tools for whose names keep returns true.
func (r *Registry) SubsetFunc(keep func(name string) bool) *Registry {
	if r.layer != nil {
		return r.layer.over(r.inner.SubsetFunc(keep))
	}
	return r.newRegistry(func(name string) bool { return r.inSubset(name) && keep(name) })
}

// inSubset reports whether r is no subset, or one that has name.
func (r *Registry) inSubset(name string) bool { return r.allows == nil || r.allows(name) }

// find returns the tool called name if it can be called here, or nil.
func (r *Registry) find(name string) *toolEntry {
	if r.layer == nil {
		if e := r.Catalog().byName[name]; e != nil && e.Native == nil && r.inSubset(name) {
			return e
		}
		return nil
	}
	if r.keeps(name) {
		return r.inner.find(name)
	}
	return r.layer.find(name)
}

// callable returns the tools that can be called here, in the order of listing.
func (r *Registry) callable() []*toolEntry {
	if r.layer == nil {
		all := slices.Clone(r.Catalog().ordered)
		return slices.DeleteFunc(all, func(e *toolEntry) bool { return e.Native != nil || !r.inSubset(e.Name) })
	}
	kept := slices.DeleteFunc(r.inner.callable(), func(e *toolEntry) bool { return !r.keeps(e.Name) })
	return append(kept, r.layer.entries...)
}

// Names returns the names of the tools that can be called, in the order of
// listing. It runs no hook, so it is for the application and not for a caller.
func (r *Registry) Names() []string { return namesOf(r.callable()) }

func namesOf(entries []*toolEntry) (names []string) {
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return names
}

// Has reports whether [Registry.Names] has name.
func (r *Registry) Has(name string) bool { return r.find(name) != nil }
