package mcpserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rpc"
)

// listTools answers a tools/list that came through the SDK. It makes its own pages,
// since the SDK's cursors would name hidden tools.
func (svc *service) listTools(ctx context.Context, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	result, err := allPages(ctx, req, next)
	if err != nil {
		return nil, err
	}
	caller, _, err := svc.callerContext(ctx, req)
	if err != nil {
		return nil, err
	}
	tools, err := svc.visible(caller, result.Tools, cmp.Or(req.ProtocolVersion(), lastSessionVersion))
	if err != nil {
		return nil, err
	}
	result.CacheScope = "private"
	result.TTLMs = 0
	cursor := cmp.Or(req.Params, &mcp.ListToolsParams{}).Cursor
	result.Tools, result.NextCursor, err = pageOf(tools, cursor, svc.options.PageSize)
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
		result, err := next(ctx, rpc.ListTools, &mcp.ListToolsRequest{Session: req.Session, Params: &params, Extra: req.Extra})
		page, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok || page == nil {
			return nil, cmp.Or(err, fmt.Errorf("the server's middleware answered %s with a %T", rpc.ListTools, result))
		}
		tools = append(tools, page.Tools...)
		params.Cursor = page.NextCursor
		if params.Cursor == "" {
			whole := *page
			whole.Tools = tools
			return &whole, nil
		}
	}
}

// visible returns the server's own tools, then the registry's as this caller sees them.
func (svc *service) visible(ctx context.Context, listed []*mcp.Tool, version string) ([]*mcp.Tool, error) {
	tools := []*mcp.Tool{}
	hasPlaceholder := map[string]bool{} // the server's middleware may have taken some out
	for _, tool := range listed {
		if svc.isPlaceholder(tool) {
			hasPlaceholder[tool.Name] = true
		} else {
			tools = append(tools, tool)
		}
	}
	listings, failure := svc.listings(ctx)
	if failure != nil {
		return nil, failure
	}
	for _, l := range listings {
		if hasPlaceholder[l.tool.Name] {
			tools = append(tools, l.copyFor(version))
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

// appendFirstPage appends the members of listTools' result, for a server with no tools of its own.
func (svc *service) appendFirstPage(ctx context.Context, dst []byte, version string) ([]byte, *jsonrpc.Error) {
	listings, failure := svc.listings(ctx)
	if failure != nil {
		return nil, failure
	}
	if len(listings) > svc.options.PageSize {
		listings = listings[:svc.options.PageSize]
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
		dst = append(dst, l.textFor(version)...)
	}
	return append(dst, ']'), nil
}
