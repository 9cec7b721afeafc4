package mcpclient

import (
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/runtime/internal/web"
	"github.com/toolgen/toolgen/runtime/mcpclient/internal/adapt"
)

// ErrUnavailable is in the error of a call that got no answer from its server.
var ErrUnavailable = web.ErrUnavailable

// errRejected matches the SDK's error for a request that failed in HTTP.
var errRejected = &jsonrpc.Error{Code: -32005}

// isAnswer reports whether err is the server's own answer to a request, which shows that the session works.
func isAnswer(err error) bool {
	_, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && !errors.Is(err, errRejected)
}

// A callError is a failed call in words for a model. They leave out the cause's, which may hold an address with a key in it.
type callError struct {
	text   string
	causes []error
	// sessionLost is set if the server did not know the session, and so has not run the tool.
	sessionLost bool
	// connectionFailed is set if nothing came back, which mostly means that the server is down.
	connectionFailed bool
}

func (e *callError) Error() string   { return e.text }
func (e *callError) Unwrap() []error { return e.causes }

// failure returns the error for a call that has no result.
func (s *session) failure(err error, got received) error {
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	if got.refusal != nil {
		refusal = got.refusal
	}
	isRefusal := got.refusal != nil || refusal != nil && refusal.Code != errRejected.Code
	dial, _ := errors.AsType[*net.OpError](err)
	switch {
	case isRefusal:
		text := fmt.Sprintf("%s (error %d of the server %s)", jsontext.Shorten(refusal.Message, adapt.MaxText), refusal.Code, s.server)
		return &callError{text: text, causes: []error{refusal, err}}
	case got.status == http.StatusNotFound && errors.Is(err, mcp.ErrSessionMissing):
		failed := unreachable(s.server, err)
		failed.sessionLost = true
		return failed
	case got.status >= http.StatusMultipleChoices:
		text := fmt.Sprintf("the server %s answered %d %s", s.server, got.status, http.StatusText(got.status))
		return &callError{text: text, causes: []error{ErrUnavailable, err}}
	case got.status == 0 && dial != nil && dial.Op == "dial":
		failed := unreachable(s.server, err)
		failed.connectionFailed = true
		return failed
	case got.tooLarge:
		text := fmt.Sprintf("the tool ran, but the result from the server %s is too large to be read", s.server)
		return &callError{text: text, causes: []error{err}}
	}
	text := fmt.Sprintf("the connection to the server %s failed, and the call may or may not have taken effect", s.server)
	return &callError{text: text, causes: []error{ErrUnavailable, err}, connectionFailed: true}
}

// unreachable returns the error for a call that was not sent.
func unreachable(server string, cause error) *callError {
	text := fmt.Sprintf("the server %s cannot be reached, so the tool did not run", server)
	return &callError{text: text, causes: []error{ErrUnavailable, cause}}
}
