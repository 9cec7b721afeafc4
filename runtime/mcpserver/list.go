package mcpserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// list pages by itself, since the SDK's cursors would name hidden tools.
func (b *bridge) list(ctx context.Context, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	result, err := allPages(ctx, req, next)
	if err != nil {
		return nil, err
	}
	caller, _, err := b.callerContext(ctx, req)
	if err != nil {
		return nil, err
	}
	tools, err := b.visible(caller, result.Tools)
	if err != nil {
		return nil, err
	}
	result.CacheScope, result.TTLMs = "private", 0
	cursor := cmp.Or(req.Params, &mcp.ListToolsParams{}).Cursor
	result.Tools, result.NextCursor, err = pageOf(tools, cursor, b.options.PageSize)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// allPages returns everything that next lists, in one result.
func allPages(ctx context.Context, req *mcp.ListToolsRequest, next mcp.MethodHandler) (*mcp.ListToolsResult, error) {
	params := *cmp.Or(req.Params, &mcp.ListToolsParams{})
	params.Cursor = ""
	var tools []*mcp.Tool
	for {
		result, err := next(ctx, methodList, &mcp.ListToolsRequest{Session: req.Session, Params: &params, Extra: req.Extra})
		page, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok || page == nil {
			return nil, cmp.Or(err, fmt.Errorf("the server's middleware answered %s with a %T", methodList, result))
		}
		if tools, params.Cursor = append(tools, page.Tools...), page.NextCursor; params.Cursor == "" {
			whole := *page
			whole.Tools = tools
			return &whole, nil
		}
	}
}

// visible returns the server's own tools, then the registry's as this caller sees them.
func (b *bridge) visible(ctx context.Context, listed []*mcp.Tool) ([]*mcp.Tool, error) {
	tools, ours := []*mcp.Tool{}, map[string]bool{}
	for _, tool := range listed {
		if ours[tool.Name] = tool.InputSchema == (standInSchema{b}); !ours[tool.Name] {
			tools = append(tools, tool)
		}
	}
	listings, failure := b.listings(ctx)
	if failure != nil {
		return nil, failure
	}
	for _, l := range listings {
		if ours[l.tool.Name] {
			tools = append(tools, l.copy())
		}
	}
	return tools, nil
}

// pageOf returns the page after cursor, which holds the name of the last tool seen.
func pageOf(tools []*mcp.Tool, cursor string, size int) (page []*mcp.Tool, next string, err error) {
	if cursor != "" {
		last := slices.IndexFunc(tools, func(tool *mcp.Tool) bool { return cursorOf(tool) == cursor })
		if last < 0 {
			const message = "the cursor is invalid, or the list has changed: list from the start"
			return nil, "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
		}
		tools = tools[last+1:]
	}
	if len(tools) <= size {
		return tools, "", nil
	}
	return tools[:size], cursorOf(tools[size-1]), nil
}

func cursorOf(tool *mcp.Tool) string { return base64.RawURLEncoding.EncodeToString([]byte(tool.Name)) }

// appendFirstPage appends the members of list's result, for a server with no tools of its own.
func (b *bridge) appendFirstPage(ctx context.Context, dst []byte) ([]byte, *jsonrpc.Error) {
	listings, failure := b.listings(ctx)
	if failure != nil {
		return nil, failure
	}
	if len(listings) > b.options.PageSize {
		listings = listings[:b.options.PageSize]
		dst = fmt.Appendf(dst, `"nextCursor":"%s",`, cursorOf(&listings[len(listings)-1].tool))
	}
	size := spareBytes
	for _, l := range listings {
		size += len(",") + len(l.text)
	}
	dst = append(slices.Grow(dst, size), `"ttlMs":0,"cacheScope":"private","tools":[`...)
	for i, l := range listings {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, l.text...)
	}
	return append(dst, ']'), nil
}
