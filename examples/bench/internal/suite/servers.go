package suite

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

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

func toolgenStream(ctx context.Context, reg *runtime.Registry) streamServer {
	return func(in io.ReadCloser, out io.WriteCloser) error {
		return mcpserver.ServeStream(ctx, reg, in, out, nil)
	}
}

// mcpGoStream makes a server for each stream, since one can serve only one.
func mcpGoStream(server func() *mcpgo.MCPServer) streamServer {
	return func(in io.ReadCloser, out io.WriteCloser) error {
		return mcpgo.NewStdioServer(server()).Listen(context.Background(), in, out)
	}
}

// overStdio gives each server the same client and the same pipes.
func overStdio[In, Out any](t tool[In, Out]) []side {
	return []side{
		{"toolgen", ours, callsOver(t.name, pipes(toolgenStream(context.Background(), registry(t.generated))))},
		{"go-sdk", schemaValidator, callsOver(t.name, pipes(goSDKStream(goSDKServer(t))))},
		{"mcp-go", schemaValidator, callsOver(t.name, pipes(mcpGoStream(func() *mcpgo.MCPServer { return mcpGoServer(t) })))},
	}
}

// overHTTP gives each MCP server, with its default options, the same client on loopback.
func overHTTP[In, Out any](t tool[In, Out]) []side {
	sdk := goSDKServer(t)
	sdkHandler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, nil)
	return []side{
		{"toolgen", ours, callsOver(t.name, posts(mcpserver.Handler(registry(t.generated), nil), "/mcp"))},
		{"go-sdk", schemaValidator, callsOver(t.name, posts(sdkHandler, "/mcp"))},
		{"mcp-go", schemaValidator, callsOver(t.name, posts(mcpgo.NewStreamableHTTPServer(mcpGoServer(t)), "/mcp"))},
	}
}

// overREST sets toolgen's handler beside the least that one could write by hand.
func overREST[In, Out any](t tool[In, Out]) []side {
	all := []side{{"toolgen", ours, restCalls(posts(rest.Handler(registry(t.generated), nil), "/tools/"+t.name))}}
	for _, s := range structDecoders(t) {
		all = append(all, side{s.name, s.kind, restCalls(posts(bareHandler(s.bind), "/"))})
	}
	return all
}

// bareHandler has no routes, limits or guards.
func bareHandler(bind binder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := make([]byte, r.ContentLength)
		must(io.ReadFull(r.Body, body))
		result, err := bind(body)(r.Context())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		must(w.Write(result))
	}
}

// listings times the ways to list the tools. Each one's result is how many it listed.
// The peers only list over MCP, so the ways that stay in the process are compared with nothing.
func listings(tools []runtime.Tool) []workload {
	prefix := tools[0].Name
	reg := sync.OnceValue(func() *runtime.Registry { return registry(tools...) })
	over := func(server func() streamServer) binder {
		return func(args []byte) call { return listsOver(pipes(server()), prefix)(args) }
	}
	overMCP := []side{
		{"toolgen", ours, over(func() streamServer { return toolgenStream(context.Background(), reg()) })},
		{"go-sdk", schemaValidator, over(func() streamServer { return goSDKStream(goSDKListing(tools)) })},
		{"mcp-go", schemaValidator, listsOver(pipes(mcpGoStream(func() *mcpgo.MCPServer { return mcpGoListing(tools) })), prefix)},
	}
	inProcess := []side{{"Definitions", ours, ignoringArgs(func(ctx context.Context) ([]byte, error) {
		defs, err := reg().Definitions(ctx)
		return must(json.Marshal(len(defs))), err
	})}}
	for _, p := range provider.All() {
		inProcess = append(inProcess, side{p.Name(), ours, ignoringArgs(func(ctx context.Context) ([]byte, error) {
			list, err := p.Tools(ctx, reg(), provider.MaxTools(0))
			return countNames(ctx, list.JSON, prefix), err
		})})
	}
	return []workload{
		{name: "MCP on stdio, list 1,000", group: servedGroup, sides: overMCP},
		{name: "list 1,000", group: listingGroup, sides: inProcess},
	}
}

func goSDKListing(tools []runtime.Tool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	for _, t := range tools {
		server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, OutputSchema: t.OutputSchema}, nil)
	}
	return server
}

func mcpGoListing(tools []runtime.Tool) *mcpgo.MCPServer {
	server := mcpgo.NewMCPServer("bench", "1")
	for _, t := range tools {
		server.AddTool(mcpGoTool(t), nil)
	}
	return server
}

func ignoringArgs(c call) binder { return func([]byte) call { return c } }
