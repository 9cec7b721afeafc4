package web

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
)

// ProblemType is the media type of a Problem.
const ProblemType = "application/problem+json"

// A Problem is an error in the form of RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Code is a runtime.Failure, "unavailable" for an outside server that gave no answer, or why a request was refused before any call.
	Code     string            `json:"code"`
	Problems []runtime.Problem `json:"problems,omitempty"`
	Capped   bool              `json:"capped,omitempty"`
}

func (p *Problem) Error() string { return p.Detail }

// Refuse returns the Problem of a request that reaches no tool.
func Refuse(status int, code, format string, args ...any) *Problem {
	return &Problem{Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// WrongMethod refuses a request whose method is not among the allowed ones.
func WrongMethod(w http.ResponseWriter, allowed string) error {
	w.Header().Set("Allow", allowed)
	return Refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this path takes %s", allowed)
}

// statuses has the HTTP status of each kind of failed call. Any other kind gets 500.
var statuses = map[runtime.Failure]int{
	runtime.FailedArguments:   http.StatusBadRequest,
	runtime.FailedDenied:      http.StatusForbidden,
	runtime.FailedUnknownTool: http.StatusNotFound,
	runtime.FailedTool:        http.StatusUnprocessableEntity,
	runtime.FailedCanceled:    http.StatusServiceUnavailable,
	runtime.FailedCannotWait:  http.StatusServiceUnavailable,
	runtime.FailedTimeout:     http.StatusGatewayTimeout,
}

// ErrUnavailable is mcpclient.ErrUnavailable. It is made here so that a handler can know it without linking the MCP SDK.
var ErrUnavailable = errors.New("the server is unavailable")

// ProblemOf returns err if it is a Problem, and otherwise describes it as a failed call.
func ProblemOf(err error) *Problem {
	kind := runtime.FailureOf(err)
	if p, ok := errors.AsType[*Problem](err); ok && kind == runtime.FailedOther {
		return p
	}
	p := &Problem{Status: http.StatusInternalServerError, Code: string(kind), Detail: err.Error()}
	if status, ok := statuses[kind]; ok {
		p.Status = status
	}
	if kind == runtime.FailedTool && errors.Is(err, ErrUnavailable) {
		p.Status, p.Code = http.StatusServiceUnavailable, "unavailable"
	}
	if bad, ok := errors.AsType[*runtime.ArgumentError](err); ok && kind == runtime.FailedArguments {
		p.Problems, p.Capped = bad.Problems, bad.Capped
	}
	return p
}

// Write answers with p.
func (p *Problem) Write(w http.ResponseWriter) {
	if p.Status == http.StatusUnauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	p.Title = http.StatusText(p.Status)
	body, _ := marshal(p) // strings and numbers always encode
	write(w, p.Status, problemType, body)
}
