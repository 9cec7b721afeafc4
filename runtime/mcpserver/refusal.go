package mcpserver

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolgen/toolgen/internal/rpc"
)

// A refusal is the error for a message that is not served, with its status over HTTP.
type refusal struct {
	status int
	err    *jsonrpc.Error
}

var (
	sessionNotFound = &refusal{http.StatusNotFound, rpc.Invalid("session not found")}
	tooManyRequests = unavailable("too many requests are open, so this one was not run; send it again later")
)

func badRequest(err *jsonrpc.Error) *refusal { return &refusal{http.StatusBadRequest, err} }

func tooLarge(format string, args ...any) *refusal {
	return &refusal{http.StatusRequestEntityTooLarge, rpc.Invalid(format, args...)}
}

func unavailable(message string) *refusal {
	return &refusal{http.StatusServiceUnavailable, internalError(message)}
}

func internalError(message string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message}
}

// responseTo returns the error response to m. Its id is null if m is nil or not a request.
func (r *refusal) responseTo(m *rpc.Message) []byte {
	if m == nil || !m.IsRequest() {
		return rpc.ErrorResponse("", r.err)
	}
	return rpc.ErrorResponse(m.ID, r.err)
}
