package mcpclient

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/queue"
	"github.com/toolgen/toolgen/runtime"
)

// maxQueuedProgress is how many reports may wait for a slow listener before the oldest are dropped.
const maxQueuedProgress = 256

// A progressRouter takes a session's progress notifications to the calls that they are about.
type progressRouter struct {
	lastToken atomic.Uint64
	queues    sync.Map // of chan runtime.Progress, by token
}

// during asks for progress in params, and reports it until call returns. It reports
// on the caller's goroutine, so that a slow listener holds up no other call of the session.
func (r *progressRouter) during(ctx context.Context, params *mcp.CallToolParams, call func()) {
	token := "p" + strconv.FormatUint(r.lastToken.Add(1), 10)
	params.SetProgressToken(token)
	reports := make(chan runtime.Progress, maxQueuedProgress)
	r.queues.Store(token, reports)
	defer r.queues.Delete(token)

	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	for {
		select {
		case p := <-reports:
			runtime.ReportProgress(ctx, p)
		case <-done:
			r.queues.Delete(token)
			for p := range queue.Drain(reports) {
				runtime.ReportProgress(ctx, p)
			}
			return
		}
	}
}

// deliver never blocks.
func (r *progressRouter) deliver(params *mcp.ProgressNotificationParams) {
	token, _ := params.ProgressToken.(string)
	found, _ := r.queues.Load(token)
	if reports, ok := found.(chan runtime.Progress); ok {
		queue.Push(reports, runtime.Progress{Done: params.Progress, Total: params.Total, Message: params.Message})
	}
}
