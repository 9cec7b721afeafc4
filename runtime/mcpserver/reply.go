package mcpserver

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A reply is a tool's result in MCP's terms.
type reply struct {
	text       string
	files      []mcp.Content
	structured json.RawMessage
	failed     bool
}

func newReply(res runtime.Result, wrapped bool) reply {
	// Middleware may have put anything in the result's place.
	if res.JSON = bytes.TrimSpace(res.JSON); len(res.JSON) == 0 {
		res.JSON = []byte("null")
	}
	if !wrapped && string(res.JSON) == "null" {
		return reply{text: "null"}
	}
	plain, isString := rawjson.Unquote(res.JSON)
	if wrapped || res.JSON[0] != '{' {
		res.JSON = slices.Concat([]byte(`{"`+resultKey+`":`), res.JSON, []byte("}"))
	}
	r := reply{text: plain, structured: res.JSON}
	if !isString {
		rest, files := res.SplitFiles(func(runtime.File) bool { return true })
		r.text = string(rest)
		for _, file := range files {
			r.files = append(r.files, fileContent(file))
		}
	}
	return r
}

func fileContent(file runtime.File) mcp.Content {
	mediaType, _, _ := mime.ParseMediaType(file.MediaType)
	textual := strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "xml")
	switch {
	case strings.HasPrefix(mediaType, "image/") && !textual:
		return &mcp.ImageContent{Data: file.Data, MIMEType: mediaType}
	case strings.HasPrefix(mediaType, "audio/"):
		return &mcp.AudioContent{Data: file.Data, MIMEType: mediaType}
	}
	resource := &mcp.ResourceContents{URI: "attachment:///" + url.PathEscape(file.Name), MIMEType: file.MediaType}
	if textual && len(file.Data) > 0 && utf8.Valid(file.Data) {
		resource.Text = string(file.Data)
	} else {
		resource.Blob = file.Data
	}
	return &mcp.EmbeddedResource{Resource: resource}
}

func (r reply) result() *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: append([]mcp.Content{&mcp.TextContent{Text: r.text}}, r.files...), IsError: r.failed}
	if r.structured != nil {
		result.StructuredContent = r.structured
	}
	return result
}

// appendMembers appends the members of the result's JSON object, on one line.
func (r reply) appendMembers(dst []byte) []byte {
	dst = slices.Grow(dst, spareBytes+len(r.text)*5/4+len(r.structured))
	dst = append(dst, `"content":[{"type":"text","text":`...)
	dst = append(jsontext.AppendString(dst, r.text), '}')
	for _, file := range r.files {
		part, _ := file.MarshalJSON() // strings and bytes always marshal
		dst = append(append(dst, ','), part...)
	}
	dst = append(dst, ']')
	if r.structured != nil {
		dst = append(dst, `,"structuredContent":`...)
		// JSON can have a line break only as white space.
		for line := range bytes.SplitSeq(r.structured, []byte("\n")) {
			dst = append(dst, line...)
		}
	}
	if r.failed {
		dst = append(dst, `,"isError":true`...)
	}
	return dst
}
