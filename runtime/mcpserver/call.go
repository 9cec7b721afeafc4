package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A call is one tools/call, whichever way it came.
type call struct {
	bridge    *bridge
	name      string
	arguments json.RawMessage
	shape     shape
	known     bool
	dialogue  dialogue
}

type callKey struct{}

// run calls the tool. Its one error is that of an unknown tool.
func (c *call) run(ctx context.Context) (reply, *jsonrpc.Error) {
	if len(c.arguments) == 0 || string(c.arguments) == "null" {
		c.arguments = json.RawMessage("{}")
	}
	res, err := c.bridge.reg.Call(context.WithValue(ctx, callKey{}, c), c.name, c.arguments)
	switch {
	case runtime.FailureOf(err) == runtime.FailedUnknownTool:
		// These are the SDK's words for a tool that it does not have.
		return reply{}, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", c.name)}
	case err != nil:
		return reply{text: err.Error(), failed: true}, nil
	case !c.known: // it appeared just now
		c.shape, _ = c.bridge.shapeOf(ctx, c.name)
	}
	return newReply(res, c.shape.wrapped), nil
}

// callTool answers a call that came through the SDK.
func (b *bridge) callTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, err := b.callerContext(ctx, req)
	if err != nil {
		return nil, err
	}
	if token := req.Params.GetProgressToken(); token != nil {
		ctx = runtime.WithProgress(ctx, progressReporter(ctx, req.Session, token))
	}
	c := &call{bridge: b, name: req.Params.Name, arguments: req.Params.Arguments}
	c.shape, c.known = b.shapeOf(ctx, c.name)
	if c.dialogue.request = req; req.ProtocolVersion() < sessionlessVersion {
		c.dialogue.session = req.Session
	}
	answer, unknown := c.run(ctx)
	if unknown != nil {
		return nil, unknown
	}
	if question := c.dialogue.question.Load(); question != nil && answer.failed {
		return question, nil
	}
	return answer.result(), nil
}

func progressReporter(ctx context.Context, session *mcp.ServerSession, token any) func(runtime.Progress) {
	var mu sync.Mutex
	last := math.Inf(-1)
	return func(p runtime.Progress) {
		mu.Lock()
		defer mu.Unlock()
		// The protocol wants each value above the last, also when only the message is new.
		if p.Done > last {
			last = p.Done
		} else {
			last = math.Nextafter(max(last, 0), math.Inf(1))
		}
		// A client that no longer listens is no reason to fail the tool.
		_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: last, Total: p.Total, Message: runtime.Redact(ctx, p.Message),
		})
	}
}
