// Package rpc reads MCP's JSON-RPC messages without decoding their parameters, and
// keeps track of requests by id. The MCP server and the relay of toolgen serve stand on it.
package rpc

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// The methods that are handled outside the SDK.
const (
	Initialize  = "initialize"
	Initialized = "notifications/initialized"
	Cancelled   = "notifications/cancelled"
	CallTool    = "tools/call"
	ListTools   = "tools/list"
	Listen      = "subscriptions/listen"
)

// maxDepth is the deepest nesting that the SDK reads.
const maxDepth = 1000

// A Message is a request, a notification or a response, with the members that
// decide where it goes. A member that it lacks is left zero.
type Message struct {
	Text       []byte
	Method     string
	ID         ID
	IsResponse bool

	// RequestID is the request that a cancellation names.
	RequestID ID
	// These are members of params, as JSON.
	Name, Arguments, Meta []byte
	// HasOtherMembers is set if there is more than jsonrpc, id, method and those three.
	HasOtherMembers bool

	idSpan, requestIDSpan, argumentsSpan span
}

// A span is the place of a value in a message's text. It is zero for an absent value.
type span struct{ start, end int }

// IsRequest reports whether m wants a response.
func (m *Message) IsRequest() bool { return m.ID != "" && !m.IsResponse }

// Read reads one message, and checks that it is JSON-RPC. With an error it
// returns what it could read, so that the error response can have the id.
func Read(text []byte) (Message, *jsonrpc.Error) {
	m := Message{Text: text}
	var version string
	var hasMethod, hasOutcome bool
	in := rawjson.NewReader(text)
	in.Object(func(key string) {
		switch key {
		case "jsonrpc":
			version = in.Text()
		case "id":
			m.ID = ParseID(m.idSpan.read(in))
		case "method":
			hasMethod = true
			m.Method = in.Text()
		case "params":
			m.readParams(in)
		case "result", "error":
			hasOutcome = true
			m.HasOtherMembers = true
		default:
			m.HasOtherMembers = true
		}
	})
	m.IsResponse = hasOutcome && !hasMethod

	err := in.Close()
	switch {
	case err != nil && !rawjson.Valid(text):
		return m, notJSON(rawjson.Check(text))
	case err != nil:
		return m, Invalid("%v", err)
	case version != "2.0":
		return m, Invalid(`"jsonrpc" must be "2.0"`)
	case m.Method == "" && !m.IsResponse:
		return m, Invalid("the message has no method")
	case hasMethod && hasOutcome:
		return m, Invalid("the message has both a method and a result or an error")
	case m.ID == "" && (m.idSpan != span{} || m.IsResponse):
		return m, Invalid("the id must be a string or an integer")
	case in.Depth() > maxDepth:
		return m, Invalid("the message nests deeper than %d levels", maxDepth)
	}
	return m, nil
}

func (m *Message) readParams(in *rawjson.Reader) {
	if in.Peek() != '{' {
		m.HasOtherMembers = true
		in.Raw()
		return
	}
	in.Object(func(key string) {
		switch key {
		case "name":
			m.Name = in.Raw()
		case "arguments":
			m.Arguments = m.argumentsSpan.read(in)
		case "_meta":
			m.Meta = in.Raw()
		case "requestId":
			m.RequestID = ParseID(m.requestIDSpan.read(in))
			m.HasOtherMembers = true
		case "protocolVersion":
			in.Raw() // so that the reader refuses a second one
			m.HasOtherMembers = true
		default:
			m.HasOtherMembers = true
		}
	})
}

// read returns the reader's next value, and sets s to its place.
func (s *span) read(in *rawjson.Reader) []byte {
	s.start = in.Offset()
	value := in.Raw()
	s.end = in.Offset()
	return value
}

// WithID returns the message's text with another id.
func (m *Message) WithID(id ID) []byte { return m.replace(m.idSpan, string(id)) }

// WithRequestID returns the text of a cancellation of another request.
func (m *Message) WithRequestID(id ID) []byte { return m.replace(m.requestIDSpan, string(id)) }

// WithoutArguments returns the message with {} in place of its arguments.
func (m *Message) WithoutArguments() Message {
	short, _ := Read(m.replace(m.argumentsSpan, "{}")) // it is as valid as m
	return short
}

func (m *Message) replace(s span, value string) []byte {
	if s == (span{}) {
		return m.Text
	}
	return slices.Concat(m.Text[:s.start], []byte(value), m.Text[s.end:])
}

// IsBatch reports whether text is an array of messages, not a single one.
func IsBatch(text []byte) bool { return rawjson.NewReader(text).Peek() == '[' }

// SplitBatch returns the first messages of a batch, at most limit of them.
func SplitBatch(text []byte, limit int) ([][]byte, *jsonrpc.Error) {
	var messages [][]byte
	in := rawjson.NewReader(text)
	in.Array(func() {
		if len(messages) < limit {
			// Copied, or one slow request would keep the whole batch in memory.
			messages = append(messages, slices.Clone(in.Raw()))
		}
	})
	if err := in.Close(); err != nil {
		return nil, notJSON(err)
	}
	return messages, nil
}

// ReadLine reads a line of a stream of messages. Of a line longer than limit, it
// returns a start that is also longer than limit, and drops the rest.
func ReadLine(reader *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// Invalid returns the error for a message that is not a valid request.
func Invalid(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

func notJSON(err error) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not JSON: " + err.Error()}
}

// ErrorResponse returns the response that reports failure to the request with this id.
func ErrorResponse(id ID, failure *jsonrpc.Error) []byte {
	text, _ := json.Marshal(failure) // its Data is JSON that this module wrote
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, cmp.Or(id, "null"), text)
}
