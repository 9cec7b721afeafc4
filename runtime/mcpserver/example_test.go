package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

func ExampleHandler() {
	reg := runtime.NewRegistry(runtime.WithApprover(mcpserver.Elicit))
	err := reg.Register(runtime.NewTool("greet", "Greets the caller.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		return "Hello, " + runtime.RunFrom(ctx).User, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(mcpserver.Handler(reg, &mcpserver.Options{
		Authenticate: func(*http.Request) (*runtime.Run, error) { return &runtime.Run{User: "guest"}, nil },
	}))
	defer server.Close()

	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "example"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "greet"})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.StructuredContent)
	// Output: map[result:Hello, guest]
}

func ExampleExport() {
	list, err := mcpserver.Export([]runtime.Definition{{
		Name:         "count",
		Description:  "Counts the documents.",
		InputSchema:  json.RawMessage(`{"type":"object","properties":{}}`),
		OutputSchema: json.RawMessage(`{"type":"integer"}`),
	}})
	fmt.Println(string(list), err)
	// Output: {"tools":[{"description":"Counts the documents.","inputSchema":{"type":"object","properties":{}},"name":"count","outputSchema":{"type":"object","properties":{"result":{"type":"integer"}},"required":["result"],"additionalProperties":false}}]} <nil>
}
