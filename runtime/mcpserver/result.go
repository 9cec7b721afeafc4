package mcpserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// A toolResult is how a call ends, in MCP's terms.
type toolResult struct {
	// The content is either a text and the parts after it, or blocks, a JSON array that the tool made itself.
	text   string
	parts  []mcp.Content
	blocks []byte

	structured json.RawMessage
	meta       []jsontree.Member
	isError    bool
	size       int // an estimate of its memory

	// One of these, if set, is sent in place of all the rest.
	inputRequest  *mcp.CallToolResult
	protocolError *jsonrpc.Error
}

// errorResult reports a failure of the tool, which the model gets to read.
func errorResult(err error) toolResult { return toolResult{text: err.Error(), isError: true} }

// failedResult is errorResult for a call's error, which may be made of blocks.
func failedResult(err error, version string) toolResult {
	if blocks := runtime.ErrorBlocks(err); blocks != nil {
		return passThrough(blocks, nil, noSchema, version)
	}
	return errorResult(err)
}

func newToolResult(res runtime.Result, shape resultShape, version string) toolResult {
	if blocks := res.Blocks(); blocks != nil {
		return passThrough(blocks, res.JSON, shape, version)
	}
	r := toolResult{size: 2 * len(res.JSON)}
	// A file's data is sent once, in a content block of its own. An empty file needs none.
	value, files := res.SplitFiles(func(file runtime.File) bool { return len(file.Data) > 0 })
	for _, file := range files {
		r.parts = append(r.parts, fileContent(file, version))
	}
	if version >= linksVersion { // an older client has the links in the text
		r.parts = appendLinks(r.parts, res.Links())
	}
	// Middleware may have put anything in the result's place.
	value = bytes.TrimSpace(value)
	if len(value) == 0 {
		value = []byte("null")
	}

	r.structured = structuredContent(value, shape)
	r.text = jsontext.View(r.structured)
	if text, isString := rawjson.Unquote(value); isString {
		r.text = text
	} else if shape != wrapped && string(value) == "null" {
		r.text = "null"
	}
	return r
}

// structuredContent returns a result's JSON as an object, or nil if it needs none.
func structuredContent(value []byte, shape resultShape) []byte {
	isNull := string(value) == "null"
	switch {
	case isNull && shape == optionalObject:
		return []byte("{}")
	case isNull && shape != wrapped:
		return nil
	case shape == wrapped || value[0] != '{':
		return slices.Concat([]byte(`{"`+resultKey+`":`), value, []byte("}"))
	}
	return value
}

// appendLinks leaves out a link whose URI is not absolute, for which some clients would refuse the whole result.
func appendLinks(parts []mcp.Content, links []runtime.Link) []mcp.Content {
	for _, link := range links {
		if address, err := url.Parse(link.URI); err != nil || !address.IsAbs() {
			continue
		}
		part := &mcp.ResourceLink{
			URI: link.URI, Name: cmp.Or(link.Name, link.URI),
			Title: link.Title, Description: link.Description, MIMEType: link.MediaType,
		}
		if link.Size > 0 {
			part.Size = new(link.Size)
		}
		parts = append(parts, part)
	}
	return parts
}

// attachmentURI returns the URI of a file that has no address, since every embedded resource needs one.
func attachmentURI(name string) string { return "attachment:///" + url.PathEscape(name) }

func fileContent(file runtime.File, version string) mcp.Content {
	mediaType, _, _ := mime.ParseMediaType(file.MediaType)
	textual := mcpcontent.IsText(mediaType)
	switch {
	case strings.HasPrefix(mediaType, "image/") && !textual:
		return &mcp.ImageContent{Data: file.Data, MIMEType: mediaType}
	case strings.HasPrefix(mediaType, "audio/") && version >= audioVersion:
		return &mcp.AudioContent{Data: file.Data, MIMEType: mediaType}
	}
	resource := &mcp.ResourceContents{URI: attachmentURI(file.Name), MIMEType: file.MediaType}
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
	result := &mcp.CallToolResult{IsError: r.isError}
	if r.structured != nil {
		result.StructuredContent = r.structured
	}
	if r.blocks == nil {
		result.Content = append([]mcp.Content{&mcp.TextContent{Text: r.text}}, r.parts...)
		return result, nil
	}
	var err error
	result.Content, err = blocksForSDK(r.blocks)
	if err == nil && len(r.meta) > 0 {
		result.Meta, err = metaForSDK(appendObject(nil, r.meta))
	}
	if err != nil {
		result = &mcp.CallToolResult{}
		result.SetError(runtime.ErrInvalidResult)
	}
	return result, nil
}

func appendObject(dst []byte, members []jsontree.Member) []byte {
	object := jsontree.Value{Kind: jsontree.Object, Members: members}
	return object.Append(dst)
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
	dst = slices.Grow(dst, spareBytes+len(r.text)*5/4+len(r.blocks)+len(r.structured))
	dst = r.appendContent(append(dst, `"content":`...))
	if r.structured != nil {
		dst = appendOnOneLine(append(dst, `,"structuredContent":`...), r.structured)
	}
	if r.isError {
		dst = append(dst, `,"isError":true`...)
	}
	return dst
}

func (r *toolResult) appendContent(dst []byte) []byte {
	if r.blocks != nil {
		return appendOnOneLine(dst, r.blocks)
	}
	dst = append(dst, `[{"type":"text","text":`...)
	dst = append(jsontext.AppendString(dst, r.text), '}')
	for _, part := range r.parts {
		text, _ := part.MarshalJSON() // strings and bytes always marshal
		dst = append(append(dst, ','), text...)
	}
	return append(dst, ']')
}

// appendOnOneLine drops the line breaks in JSON, which are always white space.
func appendOnOneLine(dst, text []byte) []byte {
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		for part := range bytes.SplitSeq(line, []byte("\r")) {
			dst = append(dst, part...)
		}
	}
	return dst
}
