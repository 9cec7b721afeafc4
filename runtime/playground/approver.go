package playground

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// Approver is a [runtime.Approver] that shows the page's user the validated
// arguments, and agrees only once they confirm. It asks anew for each confirm
// tool that the call reaches, and denies any call that the page did not make.
func Approver(ctx context.Context, a runtime.Approval) (approved bool, err error) {
	s, ok := ctx.Value(streamKey{}).(*stream)
	if !ok {
		return false, errors.New("only a call made in the playground can be confirmed")
	}
	id, answer := s.questions.open()
	defer s.questions.take(id)
	defer s.waitedSince(time.Now())
	if err := s.send(event{Question: &question{id, a.Tool, a.Description, string(a.Arguments)}}); err != nil {
		return false, fmt.Errorf("the page could not be asked: %w", err)
	}
	select {
	case approved = <-answer:
		return approved, nil
	case <-s.gone:
		return false, errEnded
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// ApproverOr returns an approver that is [Approver] for the page's calls, and
// other for all the rest, such as those that come over MCP.
func ApproverOr(other runtime.Approver) runtime.Approver {
	return func(ctx context.Context, a runtime.Approval) (bool, error) {
		if other == nil || ctx.Value(streamKey{}) != nil {
			return Approver(ctx, a)
		}
		return other(ctx, a)
	}
}

type question struct {
	ID          string `json:"id"`
	Tool        string `json:"tool"`
	Description string `json:"description"`
	Arguments   string `json:"arguments"`
}

// questions are those that wait for an answer, by an ID that only the page that
// was asked knows.
type questions struct {
	mu      sync.Mutex
	waiting map[string]chan<- bool
}

func (q *questions) open() (id string, answer <-chan bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting == nil {
		q.waiting = map[string]chan<- bool{}
	}
	id, both := rand.Text(), make(chan bool, 1)
	q.waiting[id] = both
	return id, both
}

// take removes a question, and returns where its answer goes, or nil.
func (q *questions) take(id string) chan<- bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	answer := q.waiting[id]
	delete(q.waiting, id)
	return answer
}

func (h *handler) answer(_ context.Context, w http.ResponseWriter, req *request) error {
	answer := h.questions.take(req.Question)
	if answer == nil {
		return web.Refuse(http.StatusNotFound, "not_found", "no call waits for this answer")
	}
	answer <- req.Approved
	return web.WriteValue(w, req.Approved)
}
