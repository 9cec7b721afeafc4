package suite

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	mcpgo "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/rest"
)

// A streamServer serves MCP on a pair of streams until in ends.
type streamServer func(in io.ReadCloser, out io.WriteCloser) error

func goSDKServer[In, Out any](t tool[In, Out]) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: t.name, InputSchema: t.inputSchema, OutputSchema: t.outputSchema},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
			out, err := t.fn(ctx, in)
			return nil, out, err
		})
	return server
}

func goSDKStream(server *mcp.Server) streamServer {
	return func(in io.ReadCloser, out io.WriteCloser) error {
		return server.Run(context.Background(), &mcp.IOTransport{Reader: in, Writer: out})
	}
}

func toolgenStream(reg *runtime.Registry) streamServer {
	return func(in io.ReadCloser, out io.WriteCloser) error {
		return mcpserver.ServeStream(context.Background(), reg, in, out, nil)
	}
}

// overStdio gives each server the same client and the same pipes.
func overStdio[In, Out any](t tool[In, Out]) []side {
	mcpGoStream := func(in io.ReadCloser, out io.WriteCloser) error {
		return mcpgo.NewStdioServer(mcpGoServer(t)).Listen(context.Background(), in, out)
	}
	return []side{
		{"toolgen", ours, callsOver(t.name, pipes(toolgenStream(registry(t.generated))))},
		{"go-sdk", schemaValidator, callsOver(t.name, pipes(goSDKStream(goSDKServer(t))))},
		{"mcp-go", schemaValidator, callsOver(t.name, pipes(mcpGoStream))},
	}
}

// overHTTP gives each server, with its default options, the same client on loopback.
func overHTTP[In, Out any](t tool[In, Out]) []side {
	reg, sdk := registry(t.generated), goSDKServer(t)
	return []side{
		{"toolgen", ours, callsOver(t.name, posts(mcpserver.Handler(reg, nil), "/mcp"))},
		{"toolgen REST", ours, restCalls(posts(rest.Handler(reg, nil), "/tools/"+t.name))},
		{"go-sdk", schemaValidator, callsOver(t.name, posts(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, nil), "/mcp"))},
		{"mcp-go", schemaValidator, callsOver(t.name, posts(mcpgo.NewStreamableHTTPServer(mcpGoServer(t)), "/mcp"))},
	}
}

// listings has the ways to list the tools. Each one's result is how many it listed.
func listings(tools []runtime.Tool) []side {
	reg, sdk := registry(tools...), mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	for _, t := range tools {
		mcp.AddTool(sdk, &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, OutputSchema: t.OutputSchema},
			func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
				return nil, nil, nil
			})
	}
	all := []side{
		{"Definitions", ours, ignoringArgs(func(ctx context.Context) ([]byte, error) {
			defs, err := reg.Definitions(ctx)
			return must(json.Marshal(len(defs))), err
		})},
		{"toolgen MCP", ours, listsOver(pipes(toolgenStream(reg)), tools[0].Name)},
		{"go-sdk", schemaValidator, listsOver(pipes(goSDKStream(sdk)), tools[0].Name)},
	}
	for _, p := range provider.All() {
		all = append(all, side{p.Name(), ours, ignoringArgs(func(ctx context.Context) ([]byte, error) {
			list, err := p.Tools(ctx, reg, provider.MaxTools(0))
			return countNames(ctx, list.JSON, tools[0].Name), err
		})})
	}
	return all
}

func ignoringArgs(c call) binder { return func([]byte) call { return c } }
