package mcpserver_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpresult"
	"github.com/toolgen/toolgen/runtime/mcpserver"
)

// benchHandler serves one tool, f, whose function is fn.
func benchHandler(b *testing.B, options *mcpserver.Options, fn func(context.Context) (any, error)) http.Handler {
	reg := runtime.NewRegistry()
	if err := reg.Register(withFunc("f", fn)); err != nil {
		b.Fatal(err)
	}
	return mcpserver.Handler(reg, options)
}

func benchCall(b *testing.B, h http.Handler, meta ...string) {
	message := callAt(newVersion, "1", `"name":"f"`, meta...)
	headers := append(newHeaders("f"), "Authorization", "Bearer ann,read,write")
	if body := postTo(b, h, message, headers...).Body.String(); strings.Contains(body, `"isError"`) {
		b.Fatal(body)
	}
	b.ReportAllocs()
	for b.Loop() {
		postTo(b, h, message, headers...)
	}
}

// BenchmarkContent times each kind of content as blocks, beside the same as a plain result.
func BenchmarkContent(b *testing.B) {
	for _, size := range []int{100, 100_000, 1_000_000} {
		text := strings.Repeat("a line of \"text\"\n", size/17)
		image := bytes.Repeat([]byte{1, 2, 3, 250}, size/4)
		var links []runtime.Link
		var linkBlocks []mcp.Content
		for i := range size / 100 {
			uri := fmt.Sprint("https://example.com/files/", i)
			links = append(links, runtime.Link{URI: uri, Name: "a file"})
			linkBlocks = append(linkBlocks, &mcp.ResourceLink{URI: uri, Name: "a file"})
		}
		for _, c := range []struct {
			name   string
			plain  any
			blocks []mcp.Content
		}{
			{"text", text, []mcp.Content{&mcp.TextContent{Text: text}}},
			{"image", runtime.File{MediaType: "image/png", Data: image}, []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: image}}},
			{"links", links, linkBlocks},
		} {
			b.Run(fmt.Sprintf("%s/%dB/plain", c.name, size), func(b *testing.B) {
				benchCall(b, benchHandler(b, nil, func(context.Context) (any, error) { return c.plain, nil }))
			})
			b.Run(fmt.Sprintf("%s/%dB/blocks", c.name, size), func(b *testing.B) {
				benchCall(b, benchHandler(b, nil, func(context.Context) (any, error) {
					return mcpresult.Encode(&mcp.CallToolResult{Content: c.blocks})
				}))
			})
		}
	}
}

// BenchmarkRequest times what OAuth and a trace add to a small call.
func BenchmarkRequest(b *testing.B) {
	answer := func(context.Context) (any, error) { return "done", nil }
	oauth := mcpserver.OAuth{
		Resource: "https://example.com", AuthorizationServers: []string{"https://issuer.example"},
		Verify: verifyToken, Scopes: []string{"read"},
	}
	perTool := oauth
	perTool.ToolScopes = func(runtime.Definition) []string { return []string{"write"} }

	b.Run("plain", func(b *testing.B) { benchCall(b, benchHandler(b, nil, answer)) })
	b.Run("trace", func(b *testing.B) {
		benchCall(b, benchHandler(b, nil, answer), `"traceparent":"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"`)
	})
	b.Run("oauth", func(b *testing.B) { benchCall(b, benchHandler(b, &mcpserver.Options{OAuth: &oauth}, answer)) })
	b.Run("tool scopes", func(b *testing.B) { benchCall(b, benchHandler(b, &mcpserver.Options{OAuth: &perTool}, answer)) })
}
