package runtime

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Route turns a tool's validated arguments into a call of the inner registry,
// or of the own tool of this layer or an outer one, unless that has a Route too.
// Unless the registry is [Exact], a blank string is repaired to {} where an object is wanted.
type Route func(args json.RawMessage) (name string, arguments json.RawMessage)

// errRouteChanged is for a call of a routing tool that was invalid until middleware rewrote it.
var errRouteChanged = errors.New("the arguments were invalid as they were sent")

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
		if isBlank && slices.ContainsFunc(problems, func(p Problem) bool { return p.Path == jsontree.Step(m.Key) }) {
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

// Destination returns the call that req stands for once r's layers have routed it, as call_tool's
// are, and the registry in which to look its tool up. It runs no hook, middleware or tool. It is
// for a way out that must check a call against the tool that will really run.
func (r *Registry) Destination(ctx context.Context, req Request) (*Registry, Request) {
	holder := r
	for at := r; at.layer != nil; at = at.inner {
		routed, ok := at.layer.route(ctx, req)
		if !ok && !at.keeps(req.Name) {
			break
		}
		if !ok {
			continue
		}
		req, holder = routed, at.inner
		if outer := r.withOwnTool(req.Name, at); outer != nil {
			return outer, req
		}
	}
	return holder, req
}

// withOwnTool returns the registry, from r in to last, whose layer answers calls of name itself. It returns nil if there is none.
func (r *Registry) withOwnTool(name string, last *Registry) *Registry {
	for outer := r; outer != last.inner && outer.layer != nil; outer = outer.inner {
		if outer.layer.find(name) != nil && outer.layer.Routes[name] == nil {
			return outer
		}
	}
	return nil
}
