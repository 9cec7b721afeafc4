package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An envelope is the outline of a JSON-RPC message: each field is the text of a
// member, or nil. Splitting checks no value, so that the registry's one pass
// over the arguments is the only one.
type envelope struct {
	version, id, method, params []byte
	// These are members of params.
	name, arguments, meta, requestID []byte
	// unusual is set if there is a member that has no field here.
	unusual bool
}

var (
	errNotObject   = errors.New("not a JSON object")
	errRepeatedKey = errors.New("the message repeats the key")
)

func splitEnvelope(message []byte) (e envelope, err error) {
	inParams := func(key, rest []byte) (int, error) {
		switch string(key) {
		case "name":
			return take(&e.name, key, rest)
		case "arguments":
			return take(&e.arguments, key, rest)
		case "_meta":
			return take(&e.meta, key, rest)
		case "requestId":
			return take(&e.requestID, key, rest)
		}
		e.unusual = true
		return valueEnd(rest), nil
	}
	end, err := members(message, func(key, rest []byte) (int, error) {
		switch string(key) {
		case "jsonrpc":
			return take(&e.version, key, rest)
		case "id":
			return take(&e.id, key, rest)
		case "method":
			return take(&e.method, key, rest)
		case "params":
			if e.params != nil || rest[0] != '{' {
				return take(&e.params, key, rest)
			}
			end, err := members(rest, inParams)
			e.params = rest[:end]
			return end, err
		}
		e.unusual = true
		return valueEnd(rest), nil
	})
	if err == nil && skipSpace(message, end) < len(message) {
		err = errNotObject
	}
	return e, err
}

func (e *envelope) is(method string) bool {
	return len(e.method) == len(method)+2 && e.method[0] == '"' && string(e.method[1:len(method)+1]) == method
}

// take stores the value that rest starts with, and returns its end.
func take(field *[]byte, key, rest []byte) (end int, err error) {
	if *field != nil {
		return 0, fmt.Errorf("%w %q", errRepeatedKey, key)
	}
	end = valueEnd(rest)
	*field = rest[:end]
	return end, nil
}

// members calls read with each key of the object that text starts with, and with
// the text from its value on. read returns the end of the value.
func members(text []byte, read func(key, rest []byte) (end int, err error)) (end int, err error) {
	i := skipSpace(text, 0)
	accept := func(c byte) bool {
		if i = skipSpace(text, i); i == len(text) || text[i] != c {
			return false
		}
		i = skipSpace(text, i+1)
		return true
	}
	if !accept('{') {
		return 0, errNotObject
	}
	for first := true; !accept('}'); first = false {
		if !first && !accept(',') {
			return 0, errNotObject
		}
		quoted := text[i : i+valueEnd(text[i:])]
		key, ok := unquote(quoted)
		if i += len(quoted); !ok || !accept(':') || i == len(text) {
			return 0, errNotObject
		}
		length, err := read(key, text[i:])
		if err != nil {
			return 0, err
		}
		if length == 0 {
			return 0, errNotObject
		}
		i += length
	}
	return i, nil
}

// valueEnd returns the end of the value that text starts with, going by quotes
// and brackets alone, or 0 if it is cut off.
func valueEnd(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			if depth == 0 && i < len(text) {
				return i + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			if depth--; depth == 0 {
				return i + 1
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// unquote returns the content of a JSON string.
func unquote(quoted []byte) (content []byte, ok bool) {
	if len(quoted) < 2 || quoted[0] != '"' {
		return nil, false
	}
	if !bytes.ContainsFunc(quoted, func(r rune) bool { return r == '\\' || r < ' ' || r > '~' }) {
		return quoted[1 : len(quoted)-1], true
	}
	var s string
	err := json.Unmarshal(quoted, &s)
	return []byte(s), err == nil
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

func validID(id []byte) bool {
	_, isString := unquote(id)
	return isString || json.Valid(id) && len(bytes.Trim(id, "-0123456789")) == 0
}
