package runtime

import "context"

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
