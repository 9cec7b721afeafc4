package mcpserver

import (
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
)

// maxPlainMeta is the length of the longest _meta that is read here.
const maxPlainMeta = 4 << 10

// directCall reads a plain tools/call, or a tools/list from the start, from a
// client on the given protocol version. The SDK parses each message several
// times, which would cost far more than the registry does. The result is nil for
// a request that is in any doubt, or may need more than one response.
func (b *bridge) directCall(r *request, version string) *call {
	if b.completion == nil || r.unusual || version == "" || !plainMeta(r.meta, version) {
		return nil
	}
	switch r.method {
	case methodList:
		if r.name != nil {
			return nil
		}
		return &call{bridge: b, request: r, version: version}
	case methodCall:
		name, ok := rawjson.Unquote(r.name)
		if !ok || name == "" || r.arguments != nil && r.arguments[0] != '{' {
			return nil
		}
		return &call{bridge: b, request: r, version: version, name: name, arguments: r.arguments, header: r.header}
	}
	return nil
}

// plainMeta reports whether the SDK would take meta, and find nothing in it but
// what the version requires.
func plainMeta(meta []byte, version string) bool {
	sessionless := version >= sessionlessVersion
	if meta == nil {
		return !sessionless
	}
	if len(meta) > maxPlainMeta || meta[0] != '{' || version > sessionlessVersion {
		return false
	}
	var hasVersion, hasCapabilities bool
	in := metaReader{Reader: rawjson.NewReader(meta)}
	in.Object(func(key string) {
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
			in.odd = true
		default:
			in.anyValue()
		}
	})
	if in.Close() != nil || in.odd {
		return false
	}
	return hasVersion == sessionless && (hasCapabilities || !sessionless)
}

// A metaReader notes whatever is odd in a request's _meta.
type metaReader struct {
	*rawjson.Reader
	odd bool
}

func (in *metaReader) require(holds bool) { in.odd = in.odd || !holds }

func (in *metaReader) object(read func(key string)) {
	in.require(in.Peek() == '{')
	in.Object(read)
}

// capability reads one of the client's capabilities: an object of objects, but for the flag of roots.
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

// answerDirectly passes the response to a direct request to finish, with its
// error if it is one. It reports false, and does nothing, for a confirm tool.
func (c *call) answerDirectly(finish func(response []byte, failure *jsonrpc.Error)) (answered bool) {
	r := c.request
	r.awaitStart(r.ctx)
	if r.method == methodList {
		finish(c.response(c.bridge.appendFirstPage(r.ctx, c.responseStart())))
		return true
	}
	if c.lookUp(r.ctx); c.shape.confirm {
		return false
	}
	answer := failedReply(runtime.ErrPanic) // in case the function calls runtime.Goexit
	var failure *jsonrpc.Error
	defer func() { finish(c.response(answer.appendMembers(c.responseStart()), failure)) }()
	answer, failure = c.run(r.ctx)
	return true
}

func (c *call) responseStart() []byte {
	start := appendResponse(make([]byte, 0, 2*spareBytes), c.request.id)
	return append(start, `,"result":{`...)
}

// response ends a response that has its result's members, or gives the failure instead.
func (c *call) response(start []byte, failure *jsonrpc.Error) ([]byte, *jsonrpc.Error) {
	if failure != nil {
		return errorResponse(c.request.id, failure), failure
	}
	if c.sessionless() {
		start = append(start, c.bridge.completion...)
	}
	return append(start, "}}"...), nil
}
