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
	svc := newOwnService(reg, o)
	defer svc.unfollow()
	svc.answersDirectly = false
	return svc.serveStream(ctx, in, out)
}

// HandlerBySDK is Handler with no direct path.
func HandlerBySDK(reg *runtime.Registry, o *Options) http.Handler {
	svc := newOwnService(reg, o)
	svc.answersDirectly = false
	return newHandler(svc)
}

// HandlerWithin is Handler with a budget of its own for open requests.
func HandlerWithin(reg *runtime.Registry, bytes int) http.Handler {
	h := newHandler(newOwnService(reg, nil))
	h.requestBudget.limit = bytes
	return h
}

// CameDirectly reports which path a tool's call has taken.
func CameDirectly(ctx context.Context) bool { return ctx.Value(callKey{}).(*call).viaSDK == nil }

// NewQuestions returns the two halves of a set of approval questions.
func NewQuestions() (open func(subject string) string, redeem func(state, subject string) bool) {
	q := &requestStates{key: []byte("key")}
	return q.issue, q.redeem
}
