package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// The SDK runs every message of a session in the context of the request that
// opened it, and hands on only the headers of the present one. So a header
// carries a ticket for the present request's context.
const ticketHeader = "Toolgen-Request"

func (b *bridge) withTicket(ctx context.Context, r *http.Request) (_ *http.Request, release func()) {
	ticket := rand.Text()
	b.requests.Store(ticket, ctx)
	r = r.Clone(ctx)
	r.Header.Set(ticketHeader, ticket)
	return r, func() { b.requests.Delete(ticket) }
}

// requestContext returns the context of the HTTP request that brought req, or nil.
func (b *bridge) requestContext(req mcp.Request) context.Context {
	extra := req.GetExtra()
	if extra == nil {
		return nil
	}
	found, _ := b.requests.Load(extra.Header.Get(ticketHeader))
	ctx, _ := found.(context.Context)
	return ctx
}

// callerContext returns ctx with the Run and the values of whoever sent req.
func (b *bridge) callerContext(ctx context.Context, req mcp.Request) (context.Context, error) {
	switch request, extra := b.requestContext(req), req.GetExtra(); {
	case request != nil:
		return runtime.WithRun(layered{ctx, context.WithoutCancel(request)}, runtime.RunFrom(request)), nil
	case extra == nil || extra.Header == nil:
		return ctx, nil
	case extra.Header.Get(ticketHeader) != "":
		return nil, errors.New("the request has ended")
	case b.options.Authenticate != nil:
		return nil, errors.New("the request was not authenticated: serve it with mcpserver.Handler or HandlerFor")
	case req.GetSession().ID() != "":
		// Any Run here is that of the session's opener, who may be someone else.
		return runtime.WithRun(ctx, nil), nil
	}
	return ctx, nil
}

// A layered context looks for a value in top first.
type layered struct {
	context.Context
	top context.Context
}

func (c layered) Value(key any) any {
	if value := c.top.Value(key); value != nil {
		return value
	}
	return c.Context.Value(key)
}

// ownerOf names whom a session or a question belongs to.
func ownerOf(run *runtime.Run) string {
	switch {
	case run == nil:
		return ""
	case run.User != "":
		return "user " + run.User
	}
	return "run " + run.ID
}
