package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

// A call is one tools/call, on either path.
type call struct {
	svc       *service
	request   *request // nil if the call came over one of the SDK's own transports
	version   string
	header    http.Header // nil unless it came over HTTP
	name      string
	arguments json.RawMessage
	lookupErr error // why checkRequest could not find the tool

	// The rest is for Elicit. Before the sessionless protocol it sends the client a request,
	// in sdkContext, or for a direct call over HTTP in a context that post gets from the SDK.
	session    *mcp.ServerSession // nil for a direct call outside a session
	sdkContext context.Context
	post       *post
	// On the sessionless protocol it reads the client's answer from viaSDK, or else sets inputRequired.
	viaSDK        *mcp.CallToolRequest // nil for a direct call
	asked         atomic.Bool
	inputRequired atomic.Pointer[toolResult]
}

type callKey struct{}

// run calls the tool.
func (c *call) run(ctx context.Context) toolResult {
	if len(c.arguments) == 0 || string(c.arguments) == "null" {
		c.arguments = json.RawMessage("{}")
	}
	info := c.svc.toolInfo(c.name)
	if failure := c.checkRequest(ctx, info); failure != nil {
		return toolResult{protocolError: failure}
	}
	ctx = tracecontext.WithIncoming(ctx, c.traceFields())
	res, err := c.svc.reg.Do(context.WithValue(ctx, callKey{}, c), runtime.Request{Name: c.name, Arguments: c.arguments, Err: c.lookupErr})
	switch runtime.FailureOf(err) {
	case "":
		if info == nil { // it was registered just now
			info = c.svc.toolInfo(c.name)
		}
		if info == nil { // and has gone again, or middleware answered
			return newToolResult(res, noSchema, c.version)
		}
		return newToolResult(res, info.shape, c.version)
	case runtime.FailedUnknownTool:
		if _, lookupErr := c.svc.reg.Definition(ctx, c.name); lookupErr == nil {
			break // the tool is there, and passed the call on to one that is not, as call_tool may
		}
		if !c.svc.ownsServer {
			// The registry's words may suggest a tool that the server's middleware hides.
			return toolResult{protocolError: unknownTool(c.name)}
		}
		return toolResult{protocolError: &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}}
	case runtime.FailedDenied:
		// Only after a denial is it certain that the function has not run, so that the client may repeat the call.
		if result := c.inputRequired.Load(); result != nil {
			return *result
		}
	}
	return failedResult(err, c.version)
}

// unknownTool returns the error in the SDK's words.
func unknownTool(name string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", name)}
}

// checkRequest checks the HTTP request's token and headers against the tool that will run,
// which is another than the named one if that passes calls on, as call_tool does. info may be nil.
func (c *call) checkRequest(ctx context.Context, info *toolInfo) *jsonrpc.Error {
	mayPassOn := c.svc.reg.Unwrap() != nil
	checksHeaders := c.header != nil && isSessionless(c.version) &&
		(info != nil && info.hasParamHeaders || mayPassOn && hasParamHeader(c.header))
	if !checksHeaders && !c.checksToolScopes() {
		return nil
	}

	reg, target := c.svc.reg.Destination(ctx, runtime.Request{Name: c.name, Arguments: c.arguments})
	def, err := reg.Definition(ctx, target.Name) // a hook may have taken a parameter out
	if err != nil {
		// Any other error would give a hidden tool away, so the call reports this one. Where
		// scopes are at stake it is not even made, since the tool may have appeared by then.
		if c.checksToolScopes() {
			c.lookupErr = err
		}
		return nil
	}
	if c.checksToolScopes() {
		if failure := c.svc.resource.checkToolScopes(c.request.ctx, def); failure != nil {
			return failure
		}
	}
	if checksHeaders {
		if err := checkParamHeaders(c.header, def, target.Arguments, target.Name == c.name); err != nil {
			return &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: err.Error()}
		}
	}
	return nil
}

// callTool is the SDK's handler for each of the registry's tools.
func (svc *service) callTool(sdkContext context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, r, err := svc.callerContext(sdkContext, req)
	if err != nil {
		return nil, err
	}
	c := &call{
		svc:        svc,
		request:    r,
		version:    req.ProtocolVersion(),
		name:       req.Params.Name,
		arguments:  req.Params.Arguments,
		session:    req.Session,
		sdkContext: sdkContext,
		viaSDK:     req,
	}
	if r != nil {
		c.header = r.conn.header
	} else if req.Extra != nil {
		c.header = req.Extra.Header
	}

	progress := &progressQueue{call: c, token: c.progressToken(), last: math.Inf(-1)}
	if progress.token != nil {
		ctx = runtime.WithProgress(ctx, progress.report)
	}

	// The SDK would wait for ever on a function that calls runtime.Goexit, so it gets a goroutine of its own.
	result := errorResult(runtime.ErrPanic)
	var running sync.WaitGroup
	running.Go(func() { result = c.run(ctx) })
	running.Wait()

	// The result waits behind the progress reports, so it counts among what the client has yet to read.
	if r != nil {
		r.conn.unsent.add(result.size)
		defer r.conn.unsent.release(result.size)
	}
	progress.flush()

	if result.structured != nil && !rawjson.Valid(result.structured) {
		// Only middleware can have put that there, and the SDK would send no response at all.
		result = errorResult(runtime.ErrInvalidResult)
	}
	return result.forSDK()
}
