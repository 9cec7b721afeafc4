// Package mcpresult converts the MCP SDK's results to [runtime.Blocks].
//
// Generated code uses it for a function that returns a [*mcp.CallToolResult].
// It stands apart from package runtime so that other programs do not link the SDK.
package mcpresult

import (
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// Encode returns res as a [runtime.Func] may return it. nil is a result with no blocks.
// The error is [runtime.ErrInvalidResult].
func Encode(res *mcp.CallToolResult) (runtime.Blocks, error) {
	text, err := encode(res)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", runtime.ErrInvalidResult, err)
	}
	return text, nil
}

// Write writes res as a tool's whole result. It is for generated code.
func Write(e *codec.Encoder, res *mcp.CallToolResult) {
	text, err := encode(res)
	if err != nil {
		e.Fail("cannot be written: " + err.Error())
		return
	}
	engine.WriteBlocks(e, text)
}

// wireResult is a CallToolResult that the engine encodes in one pass. The SDK's own
// methods take several, which is most of the cost of a long text or a large image.
type wireResult struct {
	Content    []any    `json:"content"`
	Structured any      `json:"structuredContent,omitempty"`
	IsError    bool     `json:"isError,omitempty"`
	Meta       mcp.Meta `json:"_meta,omitempty"`
}

type textBlock struct {
	Type        string           `json:"type"`
	Text        string           `json:"text"`
	Meta        mcp.Meta         `json:"_meta,omitempty"`
	Annotations *mcp.Annotations `json:"annotations,omitempty"`
}

type mediaBlock struct {
	Type        string           `json:"type"`
	MIMEType    string           `json:"mimeType"`
	Data        []byte           `json:"data"`
	Meta        mcp.Meta         `json:"_meta,omitempty"`
	Annotations *mcp.Annotations `json:"annotations,omitempty"`
}

type resourceBlock struct {
	Type        string                `json:"type"`
	Resource    *mcp.ResourceContents `json:"resource"`
	Meta        mcp.Meta              `json:"_meta,omitempty"`
	Annotations *mcp.Annotations      `json:"annotations,omitempty"`
}

type linkBlock struct {
	Type        string           `json:"type"`
	URI         string           `json:"uri"`
	Name        string           `json:"name"`
	Title       string           `json:"title,omitempty"`
	Description string           `json:"description,omitempty"`
	MIMEType    string           `json:"mimeType,omitempty"`
	Size        *int64           `json:"size,omitempty"`
	Icons       []mcp.Icon       `json:"icons,omitempty"`
	Meta        mcp.Meta         `json:"_meta,omitempty"`
	Annotations *mcp.Annotations `json:"annotations,omitempty"`
}

func encode(res *mcp.CallToolResult) ([]byte, error) {
	if res == nil {
		res = &mcp.CallToolResult{}
	}
	if len(res.InputRequests) > 0 {
		return nil, errors.New("a tool cannot ask the client for input")
	}
	if text, ok := loneText(res); ok {
		return mcpcontent.WriteLoneText(text), nil
	}
	wire := wireResult{Content: make([]any, len(res.Content)), Structured: res.StructuredContent, IsError: res.IsError, Meta: res.Meta}
	for i, block := range res.Content {
		wire.Content[i] = wireBlock(block)
	}
	text, _, err := engine.Encode(func(e *engine.Encoder) { engine.WriteAny(e, &wire) })
	return text, err
}

// loneText returns the text of a result that has one block of it, and nothing else.
func loneText(res *mcp.CallToolResult) (text string, ok bool) {
	if len(res.Content) != 1 || res.StructuredContent != nil || res.IsError || len(res.Meta) > 0 {
		return "", false
	}
	block, _ := res.Content[0].(*mcp.TextContent)
	if block == nil || len(block.Meta) > 0 || block.Annotations != nil {
		return "", false
	}
	return block.Text, true
}

func wireBlock(block mcp.Content) any {
	switch b := block.(type) {
	case *mcp.TextContent:
		return &textBlock{"text", b.Text, b.Meta, b.Annotations}
	case *mcp.ImageContent:
		return &mediaBlock{"image", b.MIMEType, nonNil(b.Data), b.Meta, b.Annotations}
	case *mcp.AudioContent:
		return &mediaBlock{"audio", b.MIMEType, nonNil(b.Data), b.Meta, b.Annotations}
	case *mcp.ResourceLink:
		return &linkBlock{"resource_link", b.URI, b.Name, b.Title, b.Description, b.MIMEType, b.Size, b.Icons, b.Meta, b.Annotations}
	case *mcp.EmbeddedResource:
		return &resourceBlock{"resource", b.Resource, b.Meta, b.Annotations}
	}
	return block
}

// nonNil keeps empty data from being written as null.
func nonNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
