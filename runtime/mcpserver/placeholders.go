package mcpserver

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// syncPlaceholders gives the server a placeholder for each of the named tools, so that calls
// pass through all of its middleware. listTools swaps each for the definition that the caller may see.
func (svc *service) syncPlaceholders(names func() []string) {
	taken, err := svc.othersTools()
	if err != nil {
		const message = "the MCP server's own tools cannot be listed, so the registry's are not brought up to date"
		svc.reg.Logger().Error(message, "error", err)
		return
	}
	svc.mu.Lock()
	defer svc.mu.Unlock()
	placeholders := map[string]bool{}
	for _, name := range names() {
		if taken[name] {
			const warning = "the MCP server keeps its own tool, and leaves out the registry's of the same name; " +
				"runtime.Prefixed tells them apart"
			svc.reg.Logger().Warn(warning, "tool", name)
			continue
		}
		// The first is added even if it is there, since the SDK has no other way to announce a change.
		if !svc.placeholders[name] || len(placeholders) == 0 {
			svc.server.AddTool(&mcp.Tool{Name: name, InputSchema: placeholderSchema{svc}}, svc.callTool)
		}
		placeholders[name] = true
	}
	for name := range svc.placeholders {
		if !placeholders[name] && !taken[name] {
			svc.server.RemoveTools(name)
		}
	}
	svc.placeholders = placeholders
}

// othersTools returns the names of the server's tools that are not this service's placeholders.
func (svc *service) othersTools() (_ map[string]bool, err error) {
	defer func() {
		if v := recover(); v != nil { // ServerOptions.SetCacheable may count on a client
			err = fmt.Errorf("panic: %v", v)
		}
	}()
	// The SDK lists tools only to a session, so one is opened that has no client.
	in, out := io.Pipe()
	_ = out.Close() // never fails
	ctx := context.Background()
	session, err := svc.server.Connect(ctx, &mcp.IOTransport{Reader: in, Writer: out}, nil)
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
		names[tool.Name] = !svc.isPlaceholder(tool)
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

// A placeholderSchema marks a tool as a placeholder, even if middleware has copied it.
type placeholderSchema struct{ owner *service }

func (placeholderSchema) MarshalJSON() ([]byte, error) { return []byte(`{"type":"object"}`), nil }

func (svc *service) isPlaceholder(tool *mcp.Tool) bool {
	return tool.InputSchema == placeholderSchema{svc}
}
