package mcpserver

import (
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/rpc"
	"github.com/toolgen/toolgen/runtime"
)

// directCall returns the call for a plain tools/call, or for a tools/list of the first
// page, which has no name. It returns nil for a request that must go through the SDK:
// one that the SDK might refuse or treat specially, or that asks for progress.
func (svc *service) directCall(r *request, version string) *call {
	if !svc.answersDirectly || r.HasOtherMembers || version == "" || !isPlainMeta(r.Meta, version) {
		return nil
	}
	name, _ := rawjson.Unquote(r.Name)
	isList := r.Method == rpc.ListTools && r.Name == nil
	isCall := r.Method == rpc.CallTool && name != "" && (r.Arguments == nil || r.Arguments[0] == '{')
	if !isList && !isCall {
		return nil
	}
	return &call{svc: svc, request: r, version: version, header: r.conn.header, name: name, arguments: r.Arguments}
}

// answerDirectly passes the response to finish, with its error if it is an error response.
func (c *call) answerDirectly(finish func(response []byte, failure *jsonrpc.Error)) {
	r := c.request
	r.awaitStart(r.ctx)
	response := make([]byte, 0, 2*spareBytes)
	response = append(response, `{"jsonrpc":"2.0","id":`...)
	response = append(response, r.ID...)
	response = append(response, `,"result":{`...)
	if r.Method == rpc.ListTools {
		response, failure := c.svc.appendFirstPage(r.ctx, response, c.version)
		finish(c.endResponse(response, &toolResult{protocolError: failure}), failure)
		return
	}
	result := errorResult(runtime.ErrPanic) // in case the function calls runtime.Goexit
	defer func() {
		response = result.appendMembers(response)
		finish(c.endResponse(response, &result), result.protocolError)
	}()
	result = c.run(r.ctx)
}

// endResponse closes a response that has its result's members. If there is a protocol error, it returns the response for that.
func (c *call) endResponse(response []byte, result *toolResult) []byte {
	if result.protocolError != nil {
		return rpc.ErrorResponse(c.request.ID, result.protocolError)
	}
	meta := result.meta
	if isSessionless(c.version) {
		response = append(response, `,"resultType":"`...)
		response = append(response, result.resultType()...)
		response = append(response, '"')
		if len(meta) == 0 {
			response = append(append(response, `,"_meta":`...), c.svc.serverInfo...)
		} else {
			meta = append(meta, jsontree.MustParse(string(c.svc.serverInfo)).Members...)
		}
	}
	if len(meta) > 0 {
		response = appendObject(append(response, `,"_meta":`...), meta)
	}
	return append(response, "}}"...)
}

// isPlainMeta reports whether a request's _meta has what the version requires, has no
// progress token, and is sure to be accepted by the SDK.
func isPlainMeta(meta []byte, version string) bool {
	const maxLength = 4 << 10
	sessionless := isSessionless(version)
	if meta == nil {
		return !sessionless
	}
	if len(meta) > maxLength || version > sessionlessVersion {
		return false
	}
	var hasVersion, hasCapabilities bool
	in := metaReader{Reader: rawjson.NewReader(meta)}
	in.object(func(key string) {
		switch key {
		case mcp.MetaKeyProtocolVersion:
			hasVersion = true
			in.require(in.Text() == sessionlessVersion)
		case mcp.MetaKeyClientCapabilities:
			hasCapabilities = true
			in.object(in.capability)
		case mcp.MetaKeyClientInfo:
			in.object(func(key string) { in.require(in.Peek() == '"' && key != "icons") })
		case "progressToken":
			in.needsSDK = true
		default:
			in.anyValue()
		}
	})
	if in.Close() != nil || in.needsSDK {
		return false
	}
	return hasVersion == sessionless && (hasCapabilities || !sessionless)
}

// A metaReader reads a _meta, and notes whether anything in it must be left to the SDK.
type metaReader struct {
	*rawjson.Reader
	needsSDK bool
}

func (in *metaReader) require(holds bool) { in.needsSDK = in.needsSDK || !holds }

func (in *metaReader) object(read func(key string)) {
	in.require(in.Peek() == '{')
	in.Object(read)
}

// capability reads one of the client's capabilities. Its members are objects, except that those of roots are booleans.
func (in *metaReader) capability(name string) {
	in.object(func(string) {
		if name == "roots" {
			in.Bool()
			return
		}
		in.object(func(string) { in.anyValue() })
	})
}

// anyValue reads a value as the SDK does, which refuses a number that is too large for a float64.
func (in *metaReader) anyValue() {
	switch in.Peek() {
	case '{':
		in.Object(func(string) { in.anyValue() })
	case '[':
		in.Array(in.anyValue)
	case '"', 't', 'f', 'n':
		in.Raw()
	default:
		_, err := strconv.ParseFloat(string(in.Raw()), 64)
		in.require(err == nil)
	}
}
