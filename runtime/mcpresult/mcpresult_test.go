package mcpresult_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpresult"
)

func TestEncodeAgreesWithTheSDK(t *testing.T) {
	meta, hints := mcp.Meta{"a/b": []any{1, "<c>"}}, &mcp.Annotations{Audience: []mcp.Role{"user"}, Priority: 0.5}
	result := &mcp.CallToolResult{
		Meta: meta, IsError: true, StructuredContent: json.RawMessage(`{"n": 9007199254740993}`),
		Content: []mcp.Content{
			&mcp.TextContent{},
			&mcp.TextContent{Text: "é\n", Meta: meta, Annotations: hints},
			&mcp.ImageContent{},
			&mcp.ImageContent{Data: []byte("png"), MIMEType: "image/png", Meta: meta, Annotations: hints},
			&mcp.AudioContent{Data: []byte("wav"), MIMEType: "audio/wav", Meta: meta, Annotations: hints},
			&mcp.ResourceLink{URI: "a:1", Name: "n", Size: new(int64(1)), Icons: []mcp.Icon{{Source: "a:2"}}, Meta: meta},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "a:3", Text: "t", Meta: meta}, Meta: meta, Annotations: hints},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "a:4", Blob: []byte{}}},
		},
	}
	got, err := mcpresult.Encode(result)
	if err != nil {
		t.Fatal(err)
	}
	want, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	if !jsontree.MustParse(string(got)).Equal(jsontree.MustParse(string(want))) {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestResultsThatCannotBeSent(t *testing.T) {
	for _, result := range []*mcp.CallToolResult{
		{StructuredContent: func() {}},
		{InputRequests: mcp.InputRequestMap{"a": &mcp.ElicitParams{}}},
	} {
		if _, err := mcpresult.Encode(result); !errors.Is(err, runtime.ErrInvalidResult) {
			t.Errorf("%+v gave %v", result, err)
		}
	}
}
