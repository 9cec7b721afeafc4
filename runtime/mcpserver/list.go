package mcpserver

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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

// list pages by itself, since the SDK's cursors would name hidden tools.
func (b *bridge) list(ctx context.Context, method string, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	var params mcp.ListToolsParams
	if req.Params != nil {
		params = *req.Params
	}
	cursor := params.Cursor
	params.Cursor = ""

	var listed []*mcp.Tool
	var result *mcp.ListToolsResult
	for result == nil || params.Cursor != "" {
		page, err := next(ctx, method, &mcp.ListToolsRequest{Session: req.Session, Params: &params, Extra: req.Extra})
		var ok bool
		if result, ok = page.(*mcp.ListToolsResult); err != nil || !ok {
			return page, err
		}
		listed, params.Cursor = append(listed, result.Tools...), result.NextCursor
	}
	caller, err := b.callerContext(ctx, req)
	if err != nil {
		return nil, err
	}
	tools, err := b.visible(caller, listed)
	if err != nil {
		return nil, err
	}
	private := *result
	private.CacheScope, private.TTLMs = "private", 0
	if private.Tools, private.NextCursor, err = pageOf(tools, cursor, b.options.PageSize); err != nil {
		return nil, err
	}
	return &private, nil
}

// visible returns the server's own tools, then the registry's as this caller sees them.
func (b *bridge) visible(ctx context.Context, listed []*mcp.Tool) ([]*mcp.Tool, error) {
	tools, ours := []*mcp.Tool{}, map[string]bool{}
	for _, tool := range listed {
		if ours[tool.Name] = tool.InputSchema == (standInSchema{b}); !ours[tool.Name] {
			tools = append(tools, tool)
		}
	}
	defs, err := b.reg.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	for _, def := range defs {
		if ours[def.Name] {
			tool, err := describe(def)
			if err != nil {
				return nil, err
			}
			tools = append(tools, tool)
		}
	}
	return tools, nil
}

// pageOf returns the page after cursor, which holds the name of the last tool seen.
func pageOf(tools []*mcp.Tool, cursor string, size int) (page []*mcp.Tool, next string, err error) {
	cursorOf := func(tool *mcp.Tool) string { return base64.RawURLEncoding.EncodeToString([]byte(tool.Name)) }
	if cursor != "" {
		last := slices.IndexFunc(tools, func(tool *mcp.Tool) bool { return cursorOf(tool) == cursor })
		if last < 0 {
			return nil, "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the cursor is invalid, or the list has changed: list from the start"}
		}
		tools = tools[last+1:]
	}
	if len(tools) <= size {
		return tools, "", nil
	}
	return tools[:size], cursorOf(tools[size-1]), nil
}
