package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/rest"
)

// waitingWorkload times a call that is left pending, approved and resumed, up to its outcome in the caller's hands.
// MCP takes no part, since its client never gets that outcome.
func waitingWorkload(size string, items int) workload {
	restock := generated("restock")
	plain := setup{reg: registry(restock), tool: restock.Name, args: orderArgs(items), shows: firstSKU}
	w := workload{name: "a waiting approval, " + size, group: featureGroup}
	for _, way := range []struct {
		name           string
		plain, waiting func(setup) call
	}{
		{"registry", setup.onRegistry, setup.waitingOnRegistry},
		{"REST", setup.overREST, setup.waitingOverREST},
		{"turn", setup.inTurn, setup.waitingInTurn},
	} {
		w.sides = append(w.sides, side{"plain " + way.name, ours, plain.through(way.plain)}, side{way.name, ours, plain.through(way.waiting)})
	}
	return w
}

// waitingRegistry has the setup's tool, and leaves each call of it pending in memory.
func (s setup) waitingRegistry(options ...runtime.Option) *runtime.Registry {
	later := runtime.WithApprover(func(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending })
	neverFull := runtime.WithLimits(runtime.Limits{PendingBytes: math.MaxInt})
	reg := runtime.NewRegistry(append(options, later, neverFull)...)
	guarded := generated(s.tool)
	guarded.Confirm = true
	check(reg.Register(guarded))
	return reg
}

func notWaiting(err error) error { return errors.Join(errors.New("the call did not wait"), err) }

func (s setup) waitingOnRegistry() call {
	reg, ctx, args := s.waitingRegistry(), s.context(), []byte(s.args)
	return func(context.Context) ([]byte, error) {
		_, err := reg.Call(ctx, s.tool, args)
		pending, ok := runtime.PendingOf(err)
		if !ok {
			return nil, notWaiting(err)
		}
		outcome, err := reg.Approve(ctx, pending)
		return outcome.JSON, errors.Join(err, outcome.Err)
	}
}

func (s setup) waitingInTurn() call {
	reg, ctx, response := s.waitingRegistry(), s.context(), openAIResponse(s.tool, s.args)
	return func(context.Context) ([]byte, error) {
		turn, err := provider.OpenAI.Turn(ctx, reg, response)
		waiting := turn.Waiting
		if waiting == nil {
			return nil, notWaiting(err)
		}
		if err := waiting.Approve(ctx, reg, waiting.Pending()[0].ID); err != nil {
			return nil, err
		}
		turn, err = provider.OpenAI.Finish(ctx, reg, waiting)
		if err != nil {
			return nil, err
		}
		return turn.Messages[1], turn.Outcomes[0].Err
	}
}

// waitingOverREST takes two requests: the call, and one for its outcome.
func (s setup) waitingOverREST() call {
	taken := make(chan runtime.Pending, 1)
	reg := s.waitingRegistry(runtime.WithMiddleware(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			res, err := next(ctx, req)
			if pending, ok := runtime.PendingOf(err); ok {
				taken <- pending
			}
			return res, err
		}
	}))
	server := httptest.NewServer(rest.Handler(reg, nil))
	var reply bytes.Buffer
	request := func(method, path, body string, wantStatus int) error {
		req := must(http.NewRequest(method, server.URL+path, strings.NewReader(body)))
		req.Header.Set("Content-Type", "application/json")
		res, err := server.Client().Do(req)
		if err != nil {
			return err
		}
		defer res.Body.Close()
		reply.Reset()
		_, err = io.Copy(&reply, res.Body)
		if err == nil && res.StatusCode != wantStatus {
			return fmt.Errorf("%s %s: %s: %.200s", method, path, res.Status, &reply)
		}
		return err
	}
	return func(context.Context) ([]byte, error) {
		if err := request(http.MethodPost, "/tools/"+s.tool, s.args, http.StatusAccepted); err != nil {
			return nil, err
		}
		pending := <-taken
		if _, err := reg.Approve(s.context(), pending); err != nil {
			return nil, err
		}
		err := request(http.MethodGet, "/pending/"+pending.ID, "", http.StatusOK)
		return reply.Bytes(), err
	}
}
