package mcpclient

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

// A session is the SDK's, with what this package needs to list and call its tools.
type session struct {
	sdk    *mcp.ClientSession
	server string // its name, for messages
	logger *slog.Logger
	// progress is nil if the application opened the session, and so gets its notifications.
	progress     *progressRouter
	warnRounding sync.Once
}

// call is a [callFunc].
func (s *session) call(ctx context.Context, name string, args json.RawMessage) (any, error) {
	answer := &reply{isOfCall: true}
	ctx = withReply(ctx, answer)
	params := &mcp.CallToolParams{Name: name, Arguments: args, Meta: tracecontext.Outgoing(ctx).AddTo(nil)}
	var result *mcp.CallToolResult
	var err error
	if s.progress != nil && runtime.WantsProgress(ctx) {
		s.progress.during(ctx, params, func() { result, err = s.sdk.CallTool(ctx, params) })
	} else {
		result, err = s.sdk.CallTool(ctx, params)
	}
	got := answer.take()
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case got.result != nil: // even if the SDK could not decode it
		return blocksAsSent(ctx, got.result, err)
	case err == nil:
		return s.resultAsDecoded(ctx, name, result)
	}
	return nil, s.failure(err, got)
}
