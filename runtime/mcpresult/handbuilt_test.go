package mcpresult_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// This tests package runtime, where its import of the SDK would add to the go.sum of every user.
func TestAHandBuiltToolMayReturnTheSDKsResult(t *testing.T) {
	const blocks = `{"content":[{"type":"text","text":"hello"}]}`
	result := mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "hello"}}}
	for name, c := range map[string]struct {
		value        any
		json, blocks string
	}{
		"pointer": {&result, `"hello"`, blocks},
		"value":   {result, `"hello"`, blocks},
		"none":    {(*mcp.CallToolResult)(nil), "null", ""},
	} {
		reg := runtime.NewRegistry()
		tool := runtime.NewTool(name, "Answers.", nil, func(context.Context, json.RawMessage) (any, error) { return c.value, nil })
		if err := reg.Register(tool); err != nil {
			t.Fatal(err)
		}
		res, err := reg.Call(t.Context(), name, nil)
		if err != nil || string(res.JSON) != c.json || string(res.Blocks()) != c.blocks {
			t.Errorf("%s gave %s with the blocks %s, and %v", name, res.JSON, res.Blocks(), err)
		}
	}
}
