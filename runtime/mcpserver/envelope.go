package mcpserver

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// An envelope is the outline of a JSON-RPC message. A member that it lacks is left zero.
type envelope struct {
	version, method string
	id              []byte
	// These are the texts of members of params.
	name, arguments, meta, requestID []byte
	// unusual is set if there is a member that has no field here.
	unusual bool
}

// splitEnvelope returns what it has read even with an error, so that a refusal can have the id.
func splitEnvelope(message []byte) (e envelope, err error) {
	in := rawjson.NewReader(message)
	param := func(key string) {
		switch key {
		case "name":
			e.name = in.Raw()
		case "arguments":
			e.arguments = in.Unchecked() // so that the registry's pass over them is the only one
		case "_meta":
			e.meta = in.Raw()
		case "requestId":
			e.requestID = in.Raw()
		default:
			e.unusual = true
		}
	}
	in.Object(func(key string) {
		switch key {
		case "jsonrpc":
			e.version = in.Text()
		case "id":
			e.id = in.Raw()
		case "method":
			e.method = in.Text()
		case "params":
			in.Object(param)
		default:
			e.unusual = true
		}
	})
	err = in.Close()
	return e, err
}

// appendResponse appends the start of the response to the request with this id.
func appendResponse(dst, id []byte) []byte {
	return append(append(dst, `{"jsonrpc":"2.0","id":`...), id...)
}

// errorResponse returns a whole response. Its id is null unless id is fit to be one.
func errorResponse(id []byte, failure *jsonrpc.Error) []byte {
	if !validID(id) {
		id = []byte("null")
	}
	text, _ := json.Marshal(failure) // a number and a string always marshal
	return append(append(append(appendResponse(nil, id), `,"error":`...), text...), "}\n"...)
}

// validID reports whether id, which is JSON or nil, is a string or an integer.
func validID(id []byte) bool {
	return len(id) > 0 && (id[0] == '"' && utf8.Valid(id) || len(bytes.Trim(id, "-0123456789")) == 0)
}
