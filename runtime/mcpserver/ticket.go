package mcpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const ticketHeader = "Toolgen-Request"

// A ticket stands for a request while the SDK has it.
//
// The SDK runs every message of a session in one context, and gives a handler
// only the message's headers. So a header has the ticket's number, by which the
// handler finds the request. The number also replaces the request's id, which the
// SDK would round if it were a large integer.
type ticket struct {
	*request
	number string
	// handle, if set, is the transport's own step around the SDK's handler.
	handle func(ctx context.Context, req mcp.Request, next func() (mcp.Result, error)) (mcp.Result, error)
	// handled, if set, is called when the SDK's handler has returned.
	handled func()
	// respond, on a stream, takes the SDK's response.
	respond func(response []byte)
}

// issue gives t its number, until [bridge.revoke].
func (b *bridge) issue(t *ticket) {
	t.number = b.ticketPrefix + rand.Text()
	b.tickets.Store(t.number, t)
}

func (b *bridge) revoke(t *ticket) { b.tickets.Delete(t.number) }

func (b *bridge) findTicket(number string) *ticket {
	found, _ := b.tickets.Load(number)
	t, _ := found.(*ticket)
	return t
}

// alias returns the id under which the SDK knows the request.
func (t *ticket) alias() string { return `"` + t.number + `"` }

// textFor returns the request as the SDK gets it. The SDK would copy and decode a
// call's arguments several times, so it gets them only if others may want to see them.
func (b *bridge) textFor(t *ticket) []byte {
	return t.rewritten(t.alias(), b.private && t.method == methodCall)
}

// restoreID returns a message from the SDK with the client's id for the request.
// It is the id of a response, and the subscription's id in a notification.
func (t *ticket) restoreID(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(t.alias()), t.id)
}

func ticketNumber(req mcp.Request) string {
	if extra := req.GetExtra(); extra != nil {
		return extra.Header.Get(ticketHeader)
	}
	return ""
}

// enterRequest is middleware that runs the SDK's handlers in the context of the
// request that they serve.
func (b *bridge) enterRequest(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		number := ticketNumber(req)
		if !strings.HasPrefix(number, b.ticketPrefix) {
			return next(ctx, method, req)
		}
		t := b.findTicket(number)
		if t == nil {
			return nil, errRequestEnded
		}
		if t.handled != nil {
			defer t.handled()
		}
		ctx, cancel := join(ctx, t.ctx)
		defer cancel()
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok {
			// The SDK goes by the version that was asked for, also where it has answered with another.
			params.ProtocolVersion = negotiate(params.ProtocolVersion)
		}
		t.awaitStart(ctx)
		if call, ok := req.(*mcp.CallToolRequest); ok && b.private {
			call.Params.Arguments = t.arguments
			if !b.reg.Has(call.Params.Name) {
				// The registry words the error, as it does for a hidden tool.
				result, err := b.callTool(ctx, call)
				if err != nil {
					return nil, err
				}
				return result, nil
			}
		}
		if t.handle == nil {
			return next(ctx, method, req)
		}
		return t.handle(ctx, req, func() (mcp.Result, error) { return next(ctx, method, req) })
	}
}

var errRequestEnded = errors.New("the request has ended")

// join returns a context that ends with either of the two, and has the values of
// both. Those of sdk come first: they are the SDK's own and its middleware's.
func join(sdk, request context.Context) (context.Context, context.CancelFunc) {
	var ctx context.Context = layered{sdk, context.WithoutCancel(request)}
	var cancel context.CancelFunc
	if deadline, ok := request.Deadline(); ok {
		ctx, cancel = context.WithDeadline(ctx, deadline)
	} else {
		ctx, cancel = context.WithCancel(ctx)
	}
	follow := func() {
		if errors.Is(request.Err(), context.Canceled) {
			cancel()
		}
	}
	follow()
	stop := context.AfterFunc(request, follow)
	return ctx, func() {
		stop()
		cancel()
	}
}

// A layered context looks in below for the values that it lacks.
type layered struct {
	context.Context
	below context.Context
}

func (c layered) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.below.Value(key)
}

// callerContext returns the context for the hooks and the tool of req, and the
// open request if it came through this package's transports.
func (b *bridge) callerContext(ctx context.Context, req mcp.Request) (context.Context, *request, error) {
	number, extra := ticketNumber(req), req.GetExtra()
	if t := b.findTicket(number); t != nil {
		return runtime.WithRun(ctx, runtime.RunFrom(t.ctx)), t.request, nil
	}
	switch {
	case extra == nil || extra.Header == nil:
		return ctx, nil, nil
	case number != "":
		return nil, nil, errRequestEnded
	case b.options.Authenticate != nil:
		return nil, nil, errors.New("the request was not authenticated: serve it with mcpserver.Handler or HandlerFor")
	case req.GetSession().ID() != "":
		// The SDK's own handler has left here the values of whoever opened the session.
		return valueless{ctx}, nil, nil
	}
	return ctx, nil, nil
}

// A valueless context has only the deadline and the cancellation of another.
type valueless struct{ context.Context }

func (valueless) Value(any) any { return nil }
