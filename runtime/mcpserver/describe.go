package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/wording"
	"github.com/toolgen/toolgen/runtime"
)

// Export returns the result of tools/list for defs, in one page.
func Export(defs []runtime.Definition) ([]byte, error) {
	tools := make([]*mcp.Tool, len(defs))
	for i, def := range defs {
		tool, err := describe(def)
		if err != nil {
			return nil, err
		}
		tools[i] = tool
	}
	return json.Marshal(map[string][]*mcp.Tool{"tools": tools})
}

// describe returns a definition in MCP's form.
func describe(def runtime.Definition) (*mcp.Tool, error) {
	tool := &mcp.Tool{Name: def.Name, Title: def.Title, Description: wording.WithExamples(def.Description, def.Examples)}
	tool.Annotations, tool.Icons = annotationsOf(def.Annotations), iconsOf(def.Icons)
	meta, err := metaOf(def.Meta, def.Tags)
	if err != nil {
		return nil, fmt.Errorf("the _meta of %s: %w", def.Name, err)
	}
	tool.Meta = meta
	input, err := jsontree.Parse(string(def.InputSchema))
	if err != nil {
		return nil, fmt.Errorf("the input schema of %s: %w", def.Name, err)
	}
	tool.InputSchema = inputSchema(input)
	if len(def.OutputSchema) == 0 {
		return tool, nil
	}
	output, err := jsontree.Parse(string(def.OutputSchema))
	if err != nil {
		return nil, fmt.Errorf("the output schema of %s: %w", def.Name, err)
	}
	if shown := outputSchema(output); shown != nil {
		tool.OutputSchema = shown
	}
	return tool, nil
}

// maxListingBytes bounds the listings that are kept. One that does not fit is made anew for each list.
const maxListingBytes = 64 << 20

// A toolCache lasts until the registry changes. Its keys are the names of tools.
type toolCache struct {
	infos        sync.Map // *toolInfo
	listings     sync.Map // the latest *listing
	listingBytes atomic.Int64
}

// A toolInfo is what a call needs to know of its tool, as it is before any hook.
type toolInfo struct {
	shape           resultShape
	hasParamHeaders bool
}

// toolInfo returns nil for an unknown tool.
func (svc *service) toolInfo(name string) *toolInfo {
	cache := &svc.cache.Load().infos
	if cached, ok := cache.Load(name); ok {
		return cached.(*toolInfo)
	}
	def, ok := svc.reg.Declared(name)
	if !ok {
		return nil
	}
	info := &toolInfo{shape: shapeOfText(def.OutputSchema), hasParamHeaders: paramHeadersOf(def) != nil}
	cache.Store(def.Name, info)
	return info
}

// A listing is a definition in MCP's form. It never changes.
type listing struct {
	tool          mcp.Tool
	text          []byte // of tool
	input, output string // the schemas that it was made from
	meta          json.RawMessage
	tags          []string
}

func newListing(def runtime.Definition) (*listing, error) {
	def.Description = strings.Clone(def.Description) // it may be part of a longer string
	tool, err := describe(def)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(tool)
	return &listing{
		tool: *tool, text: text,
		input: string(def.InputSchema), output: string(def.OutputSchema), meta: def.Meta, tags: def.Tags,
	}, err
}

// describes reports whether l was made from a definition like def. Only what a hook can change is compared.
func (l *listing) describes(def *runtime.Definition) bool {
	sameSchemas := l.input == string(def.InputSchema) && l.output == string(def.OutputSchema)
	return sameSchemas && l.tool.Description == wording.WithExamples(def.Description, def.Examples)
}

// bytes estimates l's memory. The text counts three times, since tool has the same content, in buffers with spare capacity.
func (l *listing) bytes() int64 { return int64(512 + 3*cap(l.text) + len(l.input) + len(l.output)) }

// keep makes l the latest listing of its tool, if there is room.
func (c *toolCache) keep(l *listing) {
	if c.listingBytes.Add(l.bytes()) > maxListingBytes {
		c.listingBytes.Add(-l.bytes())
		return
	}
	if earlier, replaced := c.listings.Swap(l.tool.Name, l); replaced {
		c.listingBytes.Add(-earlier.(*listing).bytes())
	}
}

// listings returns the registry's tools as this caller sees them. Only what a
// hook has changed since the last list is converted again.
func (svc *service) listings(ctx context.Context) ([]*listing, *jsonrpc.Error) {
	cache := svc.cache.Load()
	defs, err := svc.reg.Definitions(ctx)
	if err != nil {
		return nil, internalError(err.Error())
	}
	all := make([]*listing, len(defs))
	for i := range defs {
		latest, _ := cache.listings.Load(defs[i].Name)
		l, ok := latest.(*listing)
		if !ok || !l.describes(&defs[i]) {
			l, err = newListing(defs[i])
			if err != nil {
				return nil, internalError(err.Error())
			}
			cache.keep(l)
		}
		all[i] = l
	}
	return all, nil
}

// textFor returns the tool's JSON for a client of this version.
func (l *listing) textFor(version string) []byte {
	if isWholeIn(&l.tool, version) {
		return l.text
	}
	text, _ := json.Marshal(l.copyFor(version)) // it is a part of what was marshaled before
	return text
}

// copyFor returns the tool for a client of this version. The server's middleware may change it.
func (l *listing) copyFor(version string) *mcp.Tool {
	tool := l.tool
	tool.Annotations, tool.Icons = cloneAnnotations(tool.Annotations), cloneIcons(tool.Icons)
	tool.Meta, _ = metaOf(l.meta, l.tags) // describe has read it
	trimFor(&tool, version)
	for _, schema := range []*any{&tool.InputSchema, &tool.OutputSchema} {
		if text, ok := (*schema).(json.RawMessage); ok {
			*schema = slices.Clone(text)
		}
	}
	return &tool
}
