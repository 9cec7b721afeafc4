package playground

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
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
	arguments := s.redact(runtime.Redact(ctx, string(a.Arguments)))
	if !json.Valid([]byte(arguments)) { // a credential stood outside a string
		arguments = jsontext.Quote(arguments)
	}
	q := &question{ID: rand.Text(), Tool: a.Tool, Description: a.Description, Arguments: arguments}
	if run := runtime.RunFrom(ctx); run != nil {
		q.Run = pageRun{ID: run.ID, User: run.User}
	}
	decision := make(chan bool, 1)
	s.approvals.Store(q.ID, decision)
	defer s.approvals.Delete(q.ID)
	defer s.addWait(time.Now())
	if err := s.send(event{Question: q}); err != nil {
		return false, fmt.Errorf("the page could not be asked: %w", err)
	}
	select {
	case approved = <-decision:
		return approved, nil
	case <-s.disconnected:
		err = errEnded
	case <-s.stopping:
		err = errors.New("the program was rebuilt or stopped before you answered")
	case <-ctx.Done():
		err = ctx.Err()
	}
	_ = s.send(event{Withdrawn: q.ID}) // it fails only if the page has gone
	return false, err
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

// A question asks the page's user to approve a call.
type question struct {
	ID          string `json:"id"`
	Tool        string `json:"tool"`
	Description string `json:"description"`
	Arguments   string `json:"arguments"`
	// Run is without its variables. A tool that calls another may give it a Run that is not the page's.
	Run pageRun `json:"run"`
}

// answer passes the user's decision to the call that waits for it.
func (h *handler) answer(_ context.Context, w http.ResponseWriter, req *request) error {
	decision, ok := h.approvals.LoadAndDelete(req.Question)
	if !ok {
		return web.Refuse(http.StatusNotFound, "not_found", "no call waits for this answer")
	}
	decision.(chan bool) <- req.Approved
	return web.WriteValue(w, req.Approved)
}
