package mcpserver

import (
	"bytes"
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rpc"
	"github.com/toolgen/toolgen/runtime"
)

const aliasHeader = "Toolgen-Request"

var errRequestEnded = errors.New("the request has ended")

// An sdkRequest is a request that has been forwarded to the SDK.
//
// The SDK runs every message of a session in one context, and gives a handler only the
// message's headers. So a header has an alias, by which the handler finds the request.
// The alias also replaces the request's id, which the SDK would round if it were a large integer.
type sdkRequest struct {
	*request
	alias rpc.ID

	// Over HTTP, onResult runs when the SDK's handler has succeeded, in its context and before
	// the response is sent. onHandled runs last, whether it succeeded or not. Each may be nil.
	onResult  func(context.Context, mcp.Request, mcp.Result)
	onHandled func()
	// On a stream, onResponse takes the SDK's response.
	onResponse func(response []byte)
}

// register gives f its alias, adds it to sdkRequests, and returns its text as the SDK gets it.
func (svc *service) register(f *sdkRequest) []byte {
	f.alias = rpc.NewAlias(svc.aliasPrefix)
	svc.sdkRequests.Add(f.alias, f)
	switch {
	case !f.IsRequest():
		return f.Text
	case svc.ownsServer && f.Method == rpc.CallTool:
		// The SDK would copy and decode the arguments several times, and nobody else is there to see them.
		short := f.WithoutArguments()
		return short.WithID(f.alias)
	}
	return f.WithID(f.alias)
}

// restoreID returns a message from the SDK with the client's id in place of the alias.
// That is the id of a response, or the subscription's id in a notification.
func (f *sdkRequest) restoreID(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(f.alias), []byte(f.ID))
}

func aliasOf(req mcp.Request) rpc.ID {
	if extra := req.GetExtra(); extra != nil {
		return rpc.ID(extra.Header.Get(aliasHeader))
	}
	return ""
}

// inRequestContext is middleware that runs the SDK's handlers in the context of the request that they serve.
func (svc *service) inRequestContext(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		alias := aliasOf(req)
		if !alias.HasPrefix(svc.aliasPrefix) {
			return next(ctx, method, req)
		}
		f := svc.sdkRequests.Get(alias)
		if f == nil {
			return nil, errRequestEnded
		}
		if f.onHandled != nil {
			defer f.onHandled()
		}
		ctx, cancel := mergeContexts(ctx, f.ctx)
		defer cancel()
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok {
			// The SDK goes by the version that was asked for, even where it has answered with another.
			params.ProtocolVersion = negotiate(params.ProtocolVersion)
		}
		f.awaitStart(ctx)
		call, isCall := req.(*mcp.CallToolRequest)
		if isCall && !svc.ownsServer && svc.resource.hasToolScopes() {
			if err := svc.checkOwnToolScopes(ctx, call); err != nil {
				return nil, err
			}
		}
		if isCall && svc.ownsServer {
			call.Params.Arguments = f.Arguments // register left them out
			if !svc.reg.Has(call.Params.Name) {
				// The registry words the error, so that an unknown tool and a hidden one get the same.
				return svc.callTool(ctx, call)
			}
		}
		result, err := next(ctx, method, req)
		if err == nil && f.onResult != nil {
			f.onResult(ctx, req, result)
		}
		return result, err
	}
}

// callerContext returns the context for the hooks and the tool of req, and the
// open request if it came through this package's transports.
func (svc *service) callerContext(ctx context.Context, req mcp.Request) (context.Context, *request, error) {
	alias, extra := aliasOf(req), req.GetExtra()
	if f := svc.sdkRequests.Get(alias); f != nil {
		return runtime.WithRun(ctx, runtime.RunFrom(f.ctx)), f.request, nil
	}
	switch {
	case extra == nil || extra.Header == nil: // it did not come over HTTP
		return ctx, nil, nil
	case alias.HasPrefix(svc.aliasPrefix):
		return nil, nil, errRequestEnded
	case alias != "":
		return nil, nil, errors.New("mcpserver.HandlerFor serves this server for another registry: " +
			"put all the tools in that one, and do not also call AddTools or NewServer")
	case svc.options.Authenticate != nil || svc.options.OAuth != nil:
		return nil, nil, errors.New("the request was not authenticated: serve it with mcpserver.Handler or HandlerFor")
	case req.GetSession().ID() != "":
		// On the SDK's own HTTP handler, ctx has the values of whoever opened the session.
		return withoutValues(ctx), nil, nil
	}
	return ctx, nil, nil
}
