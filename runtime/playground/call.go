package playground

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// An event is one line of a call's answer. The last has an Outcome.
type event struct {
	Progress *progress `json:"progress,omitempty"`
	Question *question `json:"question,omitempty"`
	Outcome  *outcome  `json:"outcome,omitempty"`
}

type progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
}

type outcome struct {
	Result       string         `json:"result,omitempty"` // JSON, as text to keep its digits
	Files        []runtime.File `json:"files,omitempty"`  // taken out of Result
	Tokens       int            `json:"tokens"`           // an estimate for Result
	Cached       bool           `json:"cached"`
	Error        *web.Problem   `json:"error,omitempty"`
	Milliseconds float64        `json:"milliseconds"` // without any wait for the user
}

// A stream carries one call's events to the page. A tool may use it from any
// goroutine, and after the call has ended.
type stream struct {
	approvals    *sync.Map       // the handler's
	disconnected <-chan struct{} // closed once the page no longer listens

	mu     sync.Mutex
	w      http.ResponseWriter // nil after the outcome
	waited time.Duration       // for approvals
}

// maxAttachments is how many files the page offers for download. The rest stay in the JSON.
const maxAttachments = 20

type streamKey struct{}

var errEnded = errors.New("the playground's call has ended")

func (h *handler) call(ctx context.Context, w http.ResponseWriter, req *request) error {
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Accel-Buffering", "no")
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &stream{approvals: &h.approvals, disconnected: ctx.Done(), w: w}
	ctx = context.WithValue(ctx, streamKey{}, s)
	ctx = runtime.WithProgress(ctx, func(p runtime.Progress) {
		_ = s.send(event{Progress: (*progress)(&p)}) // a tool goes on whether or not it is watched
	})

	began := time.Now()
	res, err := h.reg.Call(ctx, req.Tool, []byte(req.Text))
	took := time.Since(began)

	found := 0
	rest, files := res.SplitFiles(func(runtime.File) bool {
		found++
		return found <= maxAttachments
	})
	o := &outcome{Result: string(rest), Files: files, Tokens: tokens.Estimate(rest), Cached: res.Cached}
	if err != nil {
		o.Error = web.ProblemOf(err)
	}
	if invalid, ok := errors.AsType[*runtime.ArgumentError](err); ok && invalid.Tool != req.Tool {
		o.Error.Problems = nil // the call was passed on, so their paths are not those of this form
	}
	s.end(o, took)
	return nil
}

func (s *stream) send(e event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil {
		return errEnded
	}
	if err := json.NewEncoder(s.w).Encode(e); err != nil {
		return err
	}
	return http.NewResponseController(s.w).Flush()
}

// end sends the last event.
func (s *stream) end(o *outcome, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o.Milliseconds = max(took-s.waited, 0).Seconds() * 1000
	_ = json.NewEncoder(s.w).Encode(event{Outcome: o}) // it fails only if the page has gone
	s.w = nil
}

// addWait counts the time since began as spent waiting for the user.
func (s *stream) addWait(began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waited += time.Since(began)
}
