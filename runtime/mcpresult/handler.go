package mcpresult

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/runtime/codec"
)

// WriteWith writes the results of a function that has the shape of the SDK's typed handlers.
// As there, the value that writeOutput writes becomes the structured content of res, which may
// be nil. It is for generated code.
func WriteWith(e *codec.Encoder, res *mcp.CallToolResult, writeOutput func()) {
	switch {
	case res == nil:
		writeOutput()
		return
	case res.IsError:
		Write(e, res) // the output is then a zero value, which need not fit its schema
		return
	}
	output := engine.Capture(e, writeOutput)
	if output == nil {
		return
	}
	merged := *res
	merged.StructuredContent = json.RawMessage(output)
	if merged.Content == nil {
		merged.Content = []mcp.Content{&mcp.TextContent{Text: string(output)}}
	}
	Write(e, &merged)
}
