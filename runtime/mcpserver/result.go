package mcpserver

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A toolResult is how a call ends, in MCP's terms.
type toolResult struct {
	text       string
	files      []mcp.Content
	structured json.RawMessage
	isError    bool
	size       int // an estimate of its memory

	// One of these, if set, is sent in place of all the rest.
	inputRequest  *mcp.CallToolResult
	protocolError *jsonrpc.Error
}

// errorResult reports a failure of the tool, which the model gets to read.
func errorResult(err error) toolResult { return toolResult{text: err.Error(), isError: true} }

func newToolResult(res runtime.Result, wrapped bool, version string) toolResult {
	r := toolResult{size: 2 * len(res.JSON)}
	// A file's data is sent once, in a content block of its own. An empty file needs none.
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
		return toolResult{text: "null"}
	}

	r.structured = value
	if wrapped || value[0] != '{' {
		r.structured = slices.Concat([]byte(`{"`+resultKey+`":`), value, []byte("}"))
	}
	r.text = jsontext.View(r.structured)
	if text, isString := rawjson.Unquote(value); isString {
		r.text = text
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

// forSDK returns the result as one of the SDK's handlers does.
func (r *toolResult) forSDK() (*mcp.CallToolResult, error) {
	if r.protocolError != nil {
		return nil, r.protocolError
	}
	if r.inputRequest != nil {
		return r.inputRequest, nil
	}
	content := append([]mcp.Content{&mcp.TextContent{Text: r.text}}, r.files...)
	result := &mcp.CallToolResult{Content: content, IsError: r.isError}
	if r.structured != nil {
		result.StructuredContent = r.structured
	}
	return result, nil
}

func (r *toolResult) resultType() string {
	if r.inputRequest != nil {
		return "input_required"
	}
	return "complete"
}

// appendMembers appends the members of the result's JSON object, on one line.
func (r *toolResult) appendMembers(dst []byte) []byte {
	if r.inputRequest != nil {
		object, _ := r.inputRequest.MarshalJSON() // it holds only strings and a constant schema
		return append(dst, object[1:len(object)-1]...)
	}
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
		// A line break in JSON is always white space, so it can be dropped.
		for line := range bytes.SplitSeq(r.structured, []byte("\n")) {
			for part := range bytes.SplitSeq(line, []byte("\r")) {
				dst = append(dst, part...)
			}
		}
	}
	if r.isError {
		dst = append(dst, `,"isError":true`...)
	}
	return dst
}
