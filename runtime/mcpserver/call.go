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
)

// A call is one tools/call, on either path.
type call struct {
	svc       *service
	request   *request // nil if the call came over one of the SDK's own transports
	version   string
	header    http.Header // nil unless it came over HTTP
	name      string
	arguments json.RawMessage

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
	if info != nil && info.hasParamHeaders && c.header != nil && isSessionless(c.version) {
		if err := c.checkParamHeaders(ctx); err != nil {
			return toolResult{protocolError: &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: err.Error()}}
		}
	}
	res, err := c.svc.reg.Call(context.WithValue(ctx, callKey{}, c), c.name, c.arguments)
	switch runtime.FailureOf(err) {
	case "":
		if info == nil { // it was registered just now
			info = c.svc.toolInfo(c.name)
		}
		return newToolResult(res, info != nil && info.wrapsResult, c.version)
	case runtime.FailedUnknownTool:
		if _, lookupErr := c.svc.reg.Definition(ctx, c.name); lookupErr == nil {
			break // the tool is there, and passed the call on to one that is not, as call_tool may
		}
		message := err.Error()
		if !c.svc.ownsServer {
			// These are the SDK's words. The registry's may suggest a tool that the server's middleware hides.
			message = fmt.Sprintf("unknown tool %q", c.name)
		}
		return toolResult{protocolError: &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}}
	case runtime.FailedDenied:
		// Only after a denial is it certain that the function has not run, so that the client may repeat the call.
		if result := c.inputRequired.Load(); result != nil {
			return *result
		}
	}
	return errorResult(err)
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
		caller := ctx
		ctx = runtime.WithProgress(ctx, func(p runtime.Progress) {
			p.Message = runtime.Redact(caller, p.Message)
			progress.report(p)
		})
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
