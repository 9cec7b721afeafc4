package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
)

// maxDepth is the deepest nesting that the SDK reads.
const maxDepth = 1000

// A message is one JSON-RPC message from a client, with the members that decide
// where it goes. A member that it lacks is left zero.
type message struct {
	text   []byte
	method string
	// id is spelled as in the response. As it was sent, it is text[idStart:idEnd].
	id             []byte
	idStart, idEnd int
	// isResponse is set for the client's answer to a request of the server's.
	isResponse bool

	// These are the texts of members of params.
	name, arguments, meta, requestID, protocolVersion []byte
	argumentsStart                                    int
	// unusual is set if there is anything that has no field here.
	unusual bool
}

func (m *message) isRequest() bool { return m.id != nil && !m.isResponse }

// A refusal is the answer to a message that goes no further.
type refusal struct {
	status  int // over HTTP
	code    int64
	message string
}

func invalid(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, jsonrpc.CodeInvalidRequest, fmt.Sprintf(format, args...)}
}

func notJSON(err error) *refusal {
	return &refusal{http.StatusBadRequest, jsonrpc.CodeParseError, "the message is not JSON: " + err.Error()}
}

func tooLarge(format string, args ...any) *refusal {
	return &refusal{http.StatusRequestEntityTooLarge, jsonrpc.CodeInvalidRequest, fmt.Sprintf(format, args...)}
}

func busy(message string) *refusal {
	return &refusal{http.StatusServiceUnavailable, jsonrpc.CodeInternalError, message}
}

// responseTo returns the error response to m, which may be nil.
func (r *refusal) responseTo(m *message) []byte {
	id := []byte("null")
	if m != nil && m.isRequest() {
		id = m.id
	}
	return errorResponse(id, &jsonrpc.Error{Code: r.code, Message: r.message})
}

// readMessage reads one message, and checks that it is JSON-RPC. With a refusal
// it returns what it has read, so that the answer can have the id.
func readMessage(text []byte) (*message, *refusal) {
	m := &message{text: text}
	var version string
	var hasMethod, hasOutcome bool
	in := rawjson.NewReader(text)
	in.Object(func(key string) {
		switch key {
		case "jsonrpc":
			version = in.Text()
		case "id":
			m.idStart = in.Offset()
			m.id = canonicalID(in.Raw())
			m.idEnd = in.Offset()
		case "method":
			hasMethod = true
			m.method = in.Text()
		case "params":
			m.readParams(in)
		case "result", "error":
			hasOutcome = true
			m.unusual = true
		default:
			m.unusual = true
		}
	})
	m.isResponse = hasOutcome && !hasMethod

	if err := in.Close(); err != nil {
		if syntax := syntaxError(text); syntax != nil {
			return m, notJSON(syntax)
		}
		return m, invalid("%v", err)
	}
	switch {
	case version != "2.0":
		return m, invalid(`"jsonrpc" must be "2.0"`)
	case m.method == "" && !m.isResponse:
		return m, invalid("the message has no method")
	case hasMethod && hasOutcome:
		return m, invalid("the message has both a method and a result or an error")
	case m.id == nil && (m.idEnd > 0 || m.isResponse):
		return m, invalid("the id must be a string or an integer")
	case in.Depth() > maxDepth:
		return m, invalid("the message nests deeper than %d levels", maxDepth)
	}
	return m, nil
}

func (m *message) readParams(in *rawjson.Reader) {
	if in.Peek() != '{' {
		m.unusual = true
		in.Raw()
		return
	}
	in.Object(func(key string) {
		switch key {
		case "name":
			m.name = in.Raw()
		case "arguments":
			m.argumentsStart = in.Offset()
			m.arguments = in.Raw()
		case "_meta":
			m.meta = in.Raw()
		case "requestId":
			m.requestID = in.Raw()
			m.unusual = true
		case "protocolVersion":
			m.protocolVersion = in.Raw()
			m.unusual = true
		default:
			m.unusual = true
		}
	})
}

func syntaxError(text []byte) error {
	in := rawjson.NewReader(text)
	in.Raw()
	return in.Close()
}

// canonicalID returns the one spelling of a string or an integer, so that "a" and
// "\u0061" are one id, as are 1 and 1.0. For any other JSON, or none, it returns nil.
func canonicalID(id []byte) []byte {
	text := jsontext.View(id)
	switch {
	case len(id) == 0:
		return nil
	case id[0] == '"':
		if bytes.IndexByte(id, '\\') < 0 && utf8.Valid(id) {
			return id
		}
		content, _, err := jsontext.Unquote(nil, text, 1)
		if err != nil {
			return nil
		}
		return jsontext.AppendString(nil, string(content))
	case allDigits(id):
		return id
	case !jsontext.IsNumber(text):
		return nil
	}
	number := jsontext.ParseDecimal(text)
	if !number.InLimits() || !number.IsInteger() {
		return nil
	}
	return number.Append(nil)
}

func allDigits(text []byte) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return true
}

// rewritten returns the text of a request under another id, and if asked, with {} for its arguments.
func (m *message) rewritten(id string, withoutArguments bool) []byte {
	type edit struct {
		start, end int
		text       string
	}
	edits := []edit{{m.idStart, m.idEnd, id}}
	if withoutArguments && m.arguments != nil {
		edits = append(edits, edit{m.argumentsStart, m.argumentsStart + len(m.arguments), "{}"})
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	var text []byte
	done := 0
	for _, e := range edits {
		text = append(text, m.text[done:e.start]...)
		text = append(text, e.text...)
		done = e.end
	}
	return append(text, m.text[done:]...)
}

// appendResponse appends the start of the response to the request with this id.
func appendResponse(dst, id []byte) []byte {
	dst = append(dst, `{"jsonrpc":"2.0","id":`...)
	return append(dst, id...)
}

func errorResponse(id []byte, failure *jsonrpc.Error) []byte {
	text, _ := json.Marshal(failure) // its data is this package's own JSON
	return fmt.Appendf(appendResponse(nil, id), `,"error":%s}`, text)
}
