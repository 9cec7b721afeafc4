package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"weak"
)

// A Layer says how a registry differs from the one that it wraps. The packages
// toolsearch and paging are built on it. Every field may be left out.
type Layer struct {
	// Tools are the layer's own. They are listed after the inner registry's, and
	// hide any that is later registered under the same name. Their calls pass
	// through the registry's middleware, but no hook runs for them, so every caller
	// sees them. In their functions, RegistryFrom(ctx).Unwrap() is the inner registry.
	Tools []Tool
	// Routes has a Route, by name, for each of Tools that only passes a call on.
	// Such a tool needs no Func, and middleware sees only the call that it passes on.
	Routes map[string]Route
	// Keep chooses the inner tools that are listed and can be called by name. A
	// Route reaches the others too. Native tools and an inner layer's own are always kept.
	// It is also asked about names that no tool has.
	Keep func(name string) bool
	// Define may change the definition of an inner tool, each time that one is returned.
	Define func(*Definition)
	// Middleware wraps every call, outside the registry's own middleware. It may change the result.
	Middleware Middleware
	// ForgetRun is called by [Registry.ForgetRun], of this registry or any other with the same tools.
	ForgetRun func(ctx context.Context, run *Run) error
}

// A layer is a Layer with its tools ready to be called.
type layer struct {
	Layer
	entries []*toolEntry
}

// Wrap returns a registry that stands in front of r. The two share their tools,
// options, cache and listeners, so a change to either is a change to both.
func (r *Registry) Wrap(l Layer) (*Registry, error) {
	ready := &layer{Layer: l}
	for _, t := range l.Tools {
		if r.Has(t.Name) || ready.find(t.Name) != nil {
			return nil, nameTaken(t.Name)
		}
		if t.Initialize != nil || t.Close != nil || t.Native != nil || len(t.Overrides)+len(t.Prepares) > 0 {
			return nil, fmt.Errorf("tool %q: a layer's tool cannot be native, or have hooks, Initialize or Close", t.Name)
		}
		if l.Routes[t.Name] != nil {
			t.Func = func(context.Context, json.RawMessage) (any, error) { return nil, errRouteChanged }
		}
		e, err := r.newEntry(t, nil, nil)
		if err != nil {
			return nil, err
		}
		if l.Routes[t.Name] != nil && (e.Confirm || e.hasChecks) {
			return nil, fmt.Errorf("tool %q: a tool with a Route only passes a call on, so it cannot have Confirm, ConfirmIf or Check", t.Name)
		}
		e.layer = ready
		ready.entries = append(ready.entries, e)
	}
	if l.ForgetRun != nil {
		r.addLayer(ready)
	}
	return ready.over(r), nil
}

// Unwrap returns the registry that r wraps, or nil. That of a subset is a subset too.
func (r *Registry) Unwrap() *Registry { return r.inner }

// over returns the registry that l makes of inner.
func (l *layer) over(inner *Registry) *Registry {
	r := &Registry{registryState: inner.registryState, allows: inner.allows, layer: l, inner: inner}
	r.callHere = r.withMiddleware(r.handle)
	r.handler = r.dispatch
	if l.Middleware != nil {
		r.handler = l.Middleware(r.handler)
	}
	return r
}

// find returns the layer's own tool called name, or nil.
func (l *layer) find(name string) *toolEntry {
	for _, e := range l.entries {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// keeps reports whether r's layer leaves name to the inner registry.
func (r *Registry) keeps(name string) bool {
	if r.layer.find(name) != nil {
		return false
	}
	if r.layer.Keep == nil || r.layer.Keep(name) {
		return true
	}
	e := r.inner.find(name)
	return e != nil && e.layer != nil
}

// applyLayers lets each layer in front of e change its definition, the innermost first.
func (r *Registry) applyLayers(e *toolEntry, def *Definition) {
	switch r.layer {
	case nil:
	case e.layer:
		// A way out must be ready to ask for approval of the call that is passed on.
		if r.layer.Routes[e.Name] != nil {
			def.Confirm = r.Catalog().hasConfirm
		}
	default:
		r.inner.applyLayers(e, def)
		if r.layer.Define != nil {
			r.layer.Define(def)
		}
	}
}

// addLayer notes l for ForgetRun. The pointers are weak, so that a layer that is no longer used can be collected.
func (s *registryState) addLayer(l *layer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.layers = slices.DeleteFunc(s.layers, func(p weak.Pointer[layer]) bool { return p.Value() == nil })
	s.layers = append(s.layers, weak.Make(l))
}

func (s *registryState) forgetRunInLayers(ctx context.Context, run *Run) error {
	s.mu.Lock()
	layers := slices.Clone(s.layers)
	s.mu.Unlock()
	var errs []error
	for _, p := range layers {
		if l := p.Value(); l != nil {
			errs = append(errs, l.ForgetRun(ctx, run))
		}
	}
	return errors.Join(errs...)
}
