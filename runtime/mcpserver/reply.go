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
	bytes      int // about what it keeps
	// question, if set, is sent in place of all the rest.
	question *mcp.CallToolResult
}

func failedReply(err error) reply { return reply{text: err.Error(), failed: true} }

func newReply(res runtime.Result, wrapped bool, version string) reply {
	r := reply{bytes: 2 * len(res.JSON)}
	// A file's content goes in its own block alone. An empty one has none to send.
	value, files := res.SplitFiles(func(file runtime.File) bool { return len(file.Data) > 0 })
	for _, file := range files {
		r.files = append(r.files, fileContent(file, version))
	}
	// Middleware may have put anything in the result's place.
	value = bytes.TrimSpace(value)
	if len(value) == 0 {
		value = []byte("null")
	}
	if !wrapped && string(value) == "null" {
		return reply{text: "null"}
	}

	r.structured = value
	if wrapped || value[0] != '{' {
		r.structured = slices.Concat([]byte(`{"`+resultKey+`":`), value, []byte("}"))
	}
	var isString bool
	if r.text, isString = rawjson.Unquote(value); !isString {
		r.text = jsontext.View(r.structured)
	}
	return r
}

func fileContent(file runtime.File, version string) mcp.Content {
	mediaType, _, _ := mime.ParseMediaType(file.MediaType)
	textual := strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "xml")
	switch {
	case strings.HasPrefix(mediaType, "image/") && !textual:
		return &mcp.ImageContent{Data: file.Data, MIMEType: mediaType}
	case strings.HasPrefix(mediaType, "audio/") && version >= audioVersion:
		return &mcp.AudioContent{Data: file.Data, MIMEType: mediaType}
	}
	resource := &mcp.ResourceContents{URI: "attachment:///" + url.PathEscape(file.Name), MIMEType: file.MediaType}
	if textual && utf8.Valid(file.Data) {
		resource.Text = string(file.Data)
	} else {
		resource.Blob = file.Data
	}
	return &mcp.EmbeddedResource{Resource: resource}
}

func (r reply) result() *mcp.CallToolResult {
	if r.question != nil {
		return r.question
	}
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
			for part := range bytes.SplitSeq(line, []byte("\r")) {
				dst = append(dst, part...)
			}
		}
	}
	if r.failed {
		dst = append(dst, `,"isError":true`...)
	}
	return dst
}
