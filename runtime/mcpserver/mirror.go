package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mirror gives the server a stand-in for each tool, so that calls pass through
// all of its middleware. What a caller is shown comes from the registry, in list.
func (b *bridge) mirror(names func() []string) {
	taken := b.othersTools()
	b.mu.Lock()
	defer b.mu.Unlock()
	standIns := map[string]bool{}
	for _, name := range names() {
		if taken[name] {
			b.reg.Logger().Warn("the MCP server keeps its own tool, and leaves out the registry's of the same name; runtime.Prefixed tells them apart", "tool", name)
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

// surveyKey marks a list as that of othersTools, which another bridge is to leave as it is.
type surveyKey struct{}

// othersTools returns the names of the server's tools that are not b's. The SDK
// shows them only in a list, so that has to pass the middleware that came before b.
func (b *bridge) othersTools() map[string]bool {
	const unknown = "the MCP server's own tools cannot be listed, so one with the name of a registry's tool is replaced"
	defer func() {
		if v := recover(); v != nil { // middleware may count on a client
			b.reg.Logger().Warn(unknown, "panic", v)
		}
	}()
	result, err := b.survey()
	if err != nil {
		b.reg.Logger().Warn(unknown, "error", err)
		return nil
	}
	names := map[string]bool{}
	for _, tool := range result.Tools {
		names[tool.Name] = tool.InputSchema != (standInSchema{b})
	}
	return names
}

// survey lists in a session that has no client: the SDK finds its server through one.
func (b *bridge) survey() (*mcp.ListToolsResult, error) {
	ctx := context.WithValue(context.Background(), surveyKey{}, true)
	in, out := io.Pipe()
	_ = out.Close() // never fails
	session, err := b.server.Connect(ctx, &mcp.IOTransport{Reader: in, Writer: out}, nil)
	if err != nil {
		return nil, err
	}
	_ = session.Close() // it has ended with its input
	return allPages(ctx, &mcp.ListToolsRequest{Session: session, Extra: &mcp.RequestExtra{}}, b.inner)
}

// A standInSchema marks a tool as a stand-in, even if middleware has copied it.
type standInSchema struct{ owner *bridge }

func (standInSchema) MarshalJSON() ([]byte, error) { return []byte(`{"type":"object"}`), nil }
