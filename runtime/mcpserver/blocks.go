package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// reservedPrefix starts the keys of _meta that are the protocol's own. An outside server's are not about this one.
const reservedPrefix = "io.modelcontextprotocol/"

// passThrough returns a result that a tool made of blocks itself. It changes only what this client could not read.
// plain is the result's JSON, or nil for an error.
func passThrough(blocks runtime.Blocks, plain []byte, shape resultShape, version string) toolResult {
	// The registry has checked them, so their parts are only cut out here. To parse them again would double a long text's cost.
	r := toolResult{blocks: []byte("[]"), size: 2 * len(blocks)}
	var structured []byte
	in := rawjson.NewReader(blocks)
	in.Object(func(key string) {
		switch value := in.Raw(); {
		case string(value) == "null" && (key != mcpcontent.StructuredKey || shape == noSchema):
			// It counts as absent. Under a schema, though, null is a value, such as a nil pointer's.
		case key == mcpcontent.ContentKey:
			r.blocks = value
		case key == mcpcontent.StructuredKey:
			structured = value
		case key == mcpcontent.IsErrorKey:
			r.isError = string(value) == "true"
		case key == mcpcontent.MetaKey:
			r.meta = slices.DeleteFunc(jsontree.MustParse(string(value)).Members, isReserved)
		}
	})
	if version < linksVersion {
		content := jsontree.MustParse(string(r.blocks))
		for i, block := range content.Items {
			content.Items[i] = blockFor(block, version)
		}
		r.blocks = content.Append(nil)
	}

	switch {
	case structured != nil && shape == noSchema && version >= anyStructureVersion:
		r.structured = structured
	case structured != nil:
		r.structured = structuredContent(structured, shape)
	case shape != noSchema && !r.isError:
		r.structured = structuredContent(plain, shape) // clients insist on it where there is a schema
	}
	return r
}

func isReserved(m jsontree.Member) bool { return strings.HasPrefix(m.Key, reservedPrefix) }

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
