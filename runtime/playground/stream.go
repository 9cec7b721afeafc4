package playground

import (
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// An event is one line of a call's answer, and has one of these. The last has an Outcome.
type event struct {
	Progress *progress `json:"progress,omitempty"`
	Question *question `json:"question,omitempty"`
	// Withdrawn is the ID of a question that no longer waits for an answer.
	Withdrawn string `json:"withdrawn,omitempty"`
	// File starts a file of the result, and each Data after it is a piece of its content.
	File    *attachment `json:"file,omitempty"`
	Data    []byte      `json:"data,omitempty"`
	Outcome *outcome    `json:"outcome,omitempty"`
}

type progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
}

// progressInterval is the least time between two progress events. Of the reports in between, the last is sent.
const progressInterval = 50 * time.Millisecond

// A stream carries one call's events to the page. A tool may use it from any
// goroutine, and after the call has ended.
type stream struct {
	approvals    *sync.Map       // the handler's
	disconnected <-chan struct{} // closed once the page no longer listens
	stopping     <-chan struct{} // closed once the server takes no more requests, and so no answers
	// redact takes out the credentials of the page's Run. A tool may have passed them to a call that has another Run.
	redact func(string) string

	mu     sync.Mutex
	w      http.ResponseWriter // nil after the outcome
	waited time.Duration       // for approvals
	unsent *progress
}

type streamKey struct{}

var errEnded = errors.New("the playground's call has ended")

func (s *stream) send(e event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.write(e)
}

// write needs s.mu.
func (s *stream) write(e event) error {
	if s.w == nil {
		return errEnded
	}
	if err := json.NewEncoder(s.w).Encode(e); err != nil {
		return err
	}
	return http.NewResponseController(s.w).Flush()
}

func (s *stream) report(p runtime.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsent == nil {
		time.AfterFunc(progressInterval, s.sendProgress)
	}
	s.unsent = (*progress)(&p)
}

func (s *stream) sendProgress() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.write(event{Progress: s.unsent}) // a tool goes on whether or not it is watched
	s.unsent = nil
}

// end sends the last event.
func (s *stream) end(o *outcome, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o.Milliseconds = max(took-s.waited, 0).Seconds() * 1000
	_ = s.write(event{Outcome: o}) // it fails only if the page has gone
	s.w = nil
}

// addWait counts the time since began as spent waiting for the user.
func (s *stream) addWait(began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waited += time.Since(began)
}
