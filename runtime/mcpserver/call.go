package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A call is one tools/call, whichever way it came.
type call struct {
	bridge *bridge
	// request is nil if the call came over one of the SDK's own transports.
	request   *request
	version   string
	header    http.Header // nil unless it came over HTTP
	name      string
	arguments json.RawMessage
	shape     shape
	dialogue  dialogue
}

type callKey struct{}

func (c *call) sessionless() bool { return c.version >= sessionlessVersion }

// run calls the tool, once [call.lookUp] has found its shape. A failure of the
// tool is a reply, and only one of the protocol is an error.
func (c *call) run(ctx context.Context) (reply, *jsonrpc.Error) {
	if len(c.arguments) == 0 || string(c.arguments) == "null" {
		c.arguments = json.RawMessage("{}")
	}
	if c.header != nil && c.sessionless() {
		if err := checkParamHeaders(c.shape.headers, c.header, c.arguments); err != nil {
			return reply{}, &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: err.Error()}
		}
	}
	res, err := c.bridge.reg.Call(context.WithValue(ctx, callKey{}, c), c.name, c.arguments)
	switch runtime.FailureOf(err) {
	case "":
		if !c.shape.known { // it was registered just now
			c.lookUp(ctx)
		}
		return newReply(res, c.shape.wrapped, c.version), nil
	case runtime.FailedUnknownTool:
		message := err.Error()
		if !c.bridge.private {
			// These are the SDK's words. The registry's may suggest a tool that the server's middleware hides.
			message = fmt.Sprintf("unknown tool %q", c.name)
		}
		return reply{}, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
	case runtime.FailedDenied:
		// Only a denial says that the function has not run, so that the client may repeat the call.
		if pending := c.dialogue.pending.Load(); pending != nil {
			return reply{question: pending.question}, pending.failure
		}
	}
	return failedReply(err), nil
}

// callTool answers a call that came through the SDK.
func (b *bridge) callTool(sdk context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, r, err := b.callerContext(sdk, req)
	if err != nil {
		return nil, err
	}
	c := &call{bridge: b, request: r, version: req.ProtocolVersion(), name: req.Params.Name, arguments: req.Params.Arguments}
	if r != nil {
		c.header = r.header
	} else if req.Extra != nil {
		c.header = req.Extra.Header
	}
	c.dialogue.sent = req
	c.dialogue.session = req.Session
	c.dialogue.withSDK = func(do func(context.Context)) { do(sdk) }

	progress := &progressQueue{sdk: sdk, session: req.Session, token: progressToken(req, r), shared: &b.progress}
	if progress.token != nil {
		caller := ctx
		ctx = runtime.WithProgress(ctx, func(p runtime.Progress) {
			p.Message = runtime.Redact(caller, p.Message)
			progress.report(p)
		})
	}

	// The SDK would wait for ever on a function that calls runtime.Goexit, so it gets a goroutine of its own.
	answer := failedReply(runtime.ErrPanic)
	var failure *jsonrpc.Error
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.lookUp(ctx)
		answer, failure = c.run(ctx)
	}()
	<-done

	// The answer waits behind the reports, so it counts among what the client has yet to read.
	if r != nil {
		r.unsent.add(answer.bytes)
		defer r.unsent.release(answer.bytes)
	}
	progress.flush()

	switch {
	case failure != nil:
		return nil, failure
	case answer.structured != nil && !rawjson.Valid(answer.structured):
		// Only middleware can have put that there, and the SDK would send no response at all.
		answer = failedReply(runtime.ErrInvalidResult)
	}
	return answer.result(), nil
}
