package mcpserver

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mirror gives the server a stand-in for each tool, so that calls pass through
// all of its middleware. What a caller is shown comes from the registry, in list.
func (b *bridge) mirror(names func() []string) {
	taken, err := b.othersTools()
	if err != nil {
		b.reg.Logger().Error("the MCP server's own tools cannot be listed, so the registry's are not brought up to date", "error", err)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	standIns := map[string]bool{}
	for _, name := range names() {
		if taken[name] {
			const warning = "the MCP server keeps its own tool, and leaves out the registry's of the same name; runtime.Prefixed tells them apart"
			b.reg.Logger().Warn(warning, "tool", name)
			continue
		}
		// Adding a tool, even again, is the SDK's only way to announce a change.
		if !b.standIns[name] || len(standIns) == 0 {
			b.server.AddTool(&mcp.Tool{Name: name, InputSchema: standInSchema{b}}, b.callTool)
		}
		standIns[name] = true
	}
	for name := range b.standIns {
		if !standIns[name] && !taken[name] {
			b.server.RemoveTools(name)
		}
	}
	b.standIns = standIns
}

// othersTools returns the names of the server's tools that are not b's.
func (b *bridge) othersTools() (_ map[string]bool, err error) {
	defer func() {
		if v := recover(); v != nil { // ServerOptions.SetCacheable may count on a client
			err = fmt.Errorf("panic: %v", v)
		}
	}()
	// The SDK finds the server through a session, so this is one that has no client.
	in, out := io.Pipe()
	_ = out.Close() // never fails
	ctx := context.Background()
	session, err := b.server.Connect(ctx, &mcp.IOTransport{Reader: in, Writer: out}, nil)
	if err != nil {
		return nil, err
	}
	_ = session.Close() // it has ended with its input
	result, err := allPages(ctx, &mcp.ListToolsRequest{Session: session, Extra: &mcp.RequestExtra{}}, bareHandler())
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, tool := range result.Tools {
		names[tool.Name] = tool.InputSchema != (standInSchema{b})
	}
	return names, nil
}

// bareHandler returns the SDK's handler with no middleware around it, which could
// refuse a list or leave tools out. It serves whichever server a request's session belongs to.
var bareHandler = sync.OnceValue(func() (bare mcp.MethodHandler) {
	mcp.NewServer(&mcp.Implementation{}, nil).AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		bare = next
		return next
	})
	return bare
})

// A standInSchema marks a tool as a stand-in, even if middleware has copied it.
type standInSchema struct{ owner *bridge }

func (standInSchema) MarshalJSON() ([]byte, error) { return []byte(`{"type":"object"}`), nil }
