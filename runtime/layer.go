package runtime

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"weak"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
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

// A Route turns a tool's validated arguments into a call of the inner registry,
// or of the own tool of this layer or an outer one, unless that has a Route too.
// Unless the registry is [Exact], a blank string is repaired to {} where an object is wanted.
type Route func(args json.RawMessage) (name string, arguments json.RawMessage)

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
			return nil, fmt.Errorf("a tool named %s is already registered", t.Name)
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
		e.layer = ready
		ready.entries = append(ready.entries, e)
	}
	if l.ForgetRun != nil {
		r.addLayer(ready)
	}
	return ready.over(r), nil
}

// errRouteChanged is for a call of a routing tool that was invalid until middleware rewrote it.
var errRouteChanged = errors.New("the arguments were invalid as they were sent")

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

// dispatch takes a call through r's layer. The way that a call takes depends on its name and
// never on whether a tool is registered under it, or the error would tell a hidden tool from an unknown one.
func (r *Registry) dispatch(ctx context.Context, req Request) (Result, error) {
	origin := r.originOf(ctx, req.Name)
	if routed, ok := r.layer.route(ctx, req); ok {
		ctx = context.WithValue(ctx, originKey{}, callOrigin{name: routed.Name, asked: r.inner, via: cmp.Or(origin.via, req.Name)})
		if outer := origin.asked.withOwnTool(routed.Name, r); outer != nil {
			return outer.callHere(context.WithValue(ctx, registryKey{}, outer), routed)
		}
		return r.inner.passOn(ctx, routed)
	}
	ctx = context.WithValue(ctx, originKey{}, origin)
	if r.keeps(req.Name) {
		return r.inner.passOn(ctx, req)
	}
	return r.callHere(ctx, req)
}

// route returns the call that req stands for, if req is a valid call of a tool with a Route.
func (l *layer) route(ctx context.Context, req Request) (routed Request, ok bool) {
	route, e := l.Routes[req.Name], l.find(req.Name)
	if route == nil || e == nil {
		return req, false
	}
	if len(req.Arguments) > e.registry.limits.ArgumentBytes {
		return req, false
	}
	session := engine.Open()
	defer session.Close()
	args, problems := e.unedited.compile().normalize(ctx, session, req.Arguments)
	if problems != nil && !e.registry.exact {
		args, problems = e.unedited.compile().normalize(ctx, session, withBlanksAsObjects(req.Arguments, problems))
	}
	if problems != nil {
		return req, false
	}
	req.Name, req.Arguments = route(bytes.Clone(args))
	return req, true
}

// withBlanksAsObjects returns args with {} for each parameter that was refused and is a blank string.
// Models write that for the arguments of a tool that takes none, as they do in a direct call.
func withBlanksAsObjects(args []byte, problems []Problem) []byte {
	root, err := jsontree.Parse(jsontext.View(args))
	if err != nil || !root.Is(jsontree.Object) {
		return args
	}
	for i, m := range root.Members {
		isBlank := m.Value.Is(jsontree.String) && strings.TrimSpace(m.Value.Text) == ""
		if isBlank && slices.ContainsFunc(problems, func(p Problem) bool { return p.Path == "/"+m.Key }) {
			root.Members[i].Value = jsontree.NewObject()
		}
	}
	return root.Append(nil)
}

// A callOrigin is the context's note of how a call came through the layers.
type callOrigin struct {
	name  string    // of the tool that is being called
	asked *Registry // the outermost registry that was asked for that name
	via   string    // the tool that the caller named, if a Route turned that call into this one
}

type originKey struct{}

// originOf returns the origin of a call of name that has reached r. It ignores the
// note of another call, which the context has when a tool's function calls a registry.
func (r *Registry) originOf(ctx context.Context, name string) callOrigin {
	origin, ok := ctx.Value(originKey{}).(callOrigin)
	if ok && origin.name == name && origin.asked.registryState == r.registryState {
		return origin
	}
	return callOrigin{name: name, asked: r}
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
