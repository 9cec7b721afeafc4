package mcpserver

import (
	"context"
	"io"
	"net/http"

	"github.com/toolgen/toolgen/runtime"
)

const (
	MaxOpenRequests      = maxOpenRequests
	AnswersPerGeneration = answersPerGeneration
)

// ServeStreamBySDK is ServeStream with no direct path.
func ServeStreamBySDK(ctx context.Context, reg *runtime.Registry, in io.Reader, out io.Writer, o *Options) error {
	b := newBridge(reg, o)
	defer b.unfollow()
	b.completion = nil
	return b.serveStream(ctx, in, out)
}

// HandlerBySDK is Handler with no direct path.
func HandlerBySDK(reg *runtime.Registry, o *Options) http.Handler {
	b := newBridge(reg, o)
	b.completion = nil
	return newHandler(b)
}

// HandlerWithin is Handler with a budget of its own for open requests.
func HandlerWithin(reg *runtime.Registry, bytes int) http.Handler {
	h := newHandler(newBridge(reg, nil))
	h.requests.limit = bytes
	return h
}

// CameDirectly reports which path a tool's call has taken.
func CameDirectly(ctx context.Context) bool { return ctx.Value(callKey{}).(*call).dialogue.sent == nil }

// NewQuestions returns the two halves of a set of approval questions.
func NewQuestions() (open func(subject string) string, redeem func(state, subject string) bool) {
	q := &questions{key: []byte("key")}
	return q.open, q.redeem
}
