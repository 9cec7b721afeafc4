package mcpserver

import (
	"bytes"
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// A directRequest is a plain tools/call, or a tools/list from the start, which is
// answered without the SDK: that parses each message several times, and would cost
// far more than the registry does. Whatever is in doubt or needs more than one
// response is left to the SDK.
type directRequest struct {
	call
	method      string
	id          []byte
	sessionless bool
}

// directRequest returns the request that e holds, or nil if it is not a plain one.
func (b *bridge) directRequest(e *envelope) *directRequest {
	if b.completion == nil || e.unusual || e.version != "2.0" || e.requestID != nil || !validID(e.id) {
		return nil
	}
	name, named := rawjson.Unquote(e.name)
	isCall := e.method == methodCall && named && (e.arguments == nil || e.arguments[0] == '{')
	isList := e.method == methodList && e.name == nil
	sessionless, plain := readMeta(e.meta)
	if !plain || !isCall && !isList {
		return nil
	}
	return &directRequest{call{bridge: b, name: name, arguments: e.arguments}, e.method, e.id, sessionless}
}

func readMeta(meta []byte) (sessionless, plain bool) {
	if meta == nil {
		return false, true
	}
	var version string
	capable, clientFits, wantsProgress := false, true, false
	in := rawjson.NewReader(meta)
	in.Object(func(key string) {
		switch key {
		case mcp.MetaKeyProtocolVersion:
			sessionless, version = true, in.Text()
		case mcp.MetaKeyClientCapabilities:
			capable = bytes.HasPrefix(in.Raw(), []byte("{"))
		case mcp.MetaKeyClientInfo:
			clientFits = bytes.HasPrefix(in.Raw(), []byte("{"))
		case "progressToken":
			wantsProgress = true
		}
	})
	return sessionless, in.Close() == nil && !wantsProgress && (!sessionless || version == sessionlessVersion && capable && clientFits)
}

// needsDialogue looks the tool up, and reports whether the client may have to be asked.
func (c *directRequest) needsDialogue(ctx context.Context) bool {
	if c.method == methodCall {
		c.shape, c.known = c.bridge.shapeOf(ctx, c.name)
	}
	return c.shape.confirm
}

// respond returns the line that answers the request, and whether that is a result.
func (c *directRequest) respond(ctx context.Context) (response []byte, ok bool) {
	var failure *jsonrpc.Error
	response = append(appendResponse(make([]byte, 0, 64), c.id), `,"result":{`...)
	if c.method == methodList {
		response, failure = c.bridge.appendFirstPage(ctx, response)
	} else {
		var answer reply
		answer, failure = c.run(ctx)
		response = answer.appendMembers(response)
	}
	if failure != nil {
		return errorResponse(c.id, failure), false
	}
	if c.sessionless {
		response = append(response, c.bridge.completion...)
	}
	return append(response, "}}\n"...), true
}
