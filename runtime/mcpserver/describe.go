package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// Export returns the result of tools/list for defs, in one page.
func Export(defs []runtime.Definition) ([]byte, error) {
	tools := make([]*mcp.Tool, len(defs))
	for i, def := range defs {
		var err error
		if tools[i], err = describe(def); err != nil {
			return nil, err
		}
	}
	return json.Marshal(map[string][]*mcp.Tool{"tools": tools})
}

func describe(def runtime.Definition) (*mcp.Tool, error) {
	tool := &mcp.Tool{Name: def.Name, Title: def.Title, Description: def.Description}
	if hints := def.Annotations; hints != (runtime.Annotations{}) {
		tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: hints.ReadOnly, IdempotentHint: hints.Idempotent}
	}
	var err error
	if tool.InputSchema, err = objectSchema(def.InputSchema); err != nil {
		return nil, fmt.Errorf("the input schema of %s: %w", def.Name, err)
	}
	if len(def.OutputSchema) > 0 {
		if tool.OutputSchema, err = objectSchema(def.OutputSchema); err != nil {
			return nil, fmt.Errorf("the output schema of %s: %w", def.Name, err)
		}
	}
	return tool, nil
}

// A listing is a definition in MCP's form. It never changes.
type listing struct {
	tool          mcp.Tool
	text          []byte // of tool
	input, output string // the schemas that it was made from
}

// listings returns the registry's tools as this caller sees them. Only what a
// hook has changed since the last list is converted again.
func (b *bridge) listings(ctx context.Context) ([]*listing, error) {
	cache := &b.cache.Load().listings
	defs, err := b.reg.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]*listing, len(defs))
	for i, def := range defs {
		latest, _ := cache.Load(def.Name)
		if l, ok := latest.(*listing); ok && l.tool.Description == def.Description && l.input == string(def.InputSchema) && l.output == string(def.OutputSchema) {
			all[i] = l
			continue
		}
		tool, err := describe(def)
		if err != nil {
			return nil, err
		}
		all[i] = &listing{tool: *tool, input: string(def.InputSchema), output: string(def.OutputSchema)}
		if all[i].text, err = json.Marshal(tool); err != nil {
			return nil, err
		}
		cache.Store(def.Name, all[i])
	}
	return all, nil
}

// copy returns a tool that the server's middleware may change.
func (l *listing) copy() *mcp.Tool {
	tool := l.tool
	if tool.Annotations != nil {
		tool.Annotations = new(*tool.Annotations)
	}
	for _, schema := range []*any{&tool.InputSchema, &tool.OutputSchema} {
		if text, ok := (*schema).(json.RawMessage); ok {
			*schema = slices.Clone(text)
		}
	}
	return &tool
}
