package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/runtime"
)

// reservedPrefix starts the keys of _meta that are the protocol's own. An outside server's are not about this one.
const reservedPrefix = "io.modelcontextprotocol/"

// passThrough returns a result that a tool made of blocks itself. It changes only what this client could not read.
// plain is the result's JSON, or nil for an error.
func passThrough(blocks runtime.Blocks, plain []byte, shape resultShape, version string) toolResult {
	content, err := mcpcontent.Parse(jsontext.View(blocks))
	if err != nil {
		return errorResult(runtime.ErrInvalidResult) // the registry has read them before, so this does not happen
	}
	r := toolResult{isError: content.IsError, size: 2 * len(blocks)}
	for i, block := range content.Content {
		content.Content[i] = blockFor(block, version)
	}
	r.blocks = jsontree.NewArray(content.Content...).Append(make([]byte, 0, len(blocks)))

	switch {
	case content.Structured != nil && shape == noSchema && version >= anyStructureVersion:
		r.structured = content.Structured.Append(nil)
	case content.Structured != nil:
		r.structured = structuredContent(content.Structured.Append(nil), shape)
	case shape != noSchema && !content.IsError:
		r.structured = structuredContent(plain, shape) // clients insist on it where there is a schema
	}

	r.meta = slices.DeleteFunc(content.Meta.Entries(), func(m jsontree.Member) bool { return strings.HasPrefix(m.Key, reservedPrefix) })
	return r
}

// blockFor returns a block in a form that this version of the protocol has.
func blockFor(block *jsontree.Value, version string) *jsontree.Value {
	var older *jsontree.Value
	switch kind := mcpcontent.TypeOf(block); {
	case kind == mcpcontent.Link && version < linksVersion:
		link := block.Clone()
		link.Delete("annotations")
		older = mcpcontent.NewText(link.String())
	case kind == mcpcontent.Audio && version < audioVersion:
		resource := jsontree.NewObject().
			Set("uri", jsontree.NewString(attachmentURI("audio"))).
			Set("mimeType", jsontree.NewString(block.Get("mimeType").Str())).
			Set("blob", block.Get("data"))
		older = jsontree.NewObject().Set("type", jsontree.NewString(mcpcontent.Resource)).Set("resource", resource)
	default:
		return block
	}
	if annotations := block.Get("annotations"); annotations != nil {
		older.Set("annotations", annotations)
	}
	return older
}

// blocksForSDK reads a JSON array of blocks into the SDK's types.
func blocksForSDK(blocks []byte) ([]mcp.Content, error) {
	var result mcp.CallToolResult
	err := result.UnmarshalJSON(slices.Concat([]byte(`{"content":`), blocks, []byte("}")))
	return result.Content, err
}

// metaForSDK reads a JSON object, and keeps the digits of its numbers.
func metaForSDK(object []byte) (mcp.Meta, error) {
	var meta mcp.Meta
	in := json.NewDecoder(bytes.NewReader(object))
	in.UseNumber()
	err := in.Decode(&meta)
	return meta, err
}
