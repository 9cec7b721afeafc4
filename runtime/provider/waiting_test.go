package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/filestore"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
	"github.com/toolgen/toolgen/runtime/provider"
)

// A shop makes replicas that share a store. Each of its tools has a twin that needs approval.
type shop struct {
	t    *testing.T
	dir  string
	runs atomic.Int64
	hold func() // if set, each function calls it
}

func (s *shop) replica(approver runtime.Approver) *runtime.Registry {
	store, err := filestore.Open(s.dir)
	check(s.t, err)
	reg := runtime.NewRegistry(runtime.WithApprover(approver), runtime.WithPendingStore(store))
	files := []runtime.File{
		{Name: "a.png", MediaType: "image/png", Data: picture(s.t, 1)},
		{Name: "b.pdf", MediaType: "application/pdf", Data: []byte("%PDF-")},
	}
	for _, tool := range []runtime.Tool{
		echo("echo", `{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}`),
		returning("files", files, nil), returning("fail", nil, errors.New("no <disk>")),
		returning("large", json.Number("9007199254740993"), nil),
	} {
		run := tool.Func
		tool.Func = func(ctx context.Context, args json.RawMessage) (any, error) {
			s.runs.Add(1)
			if s.hold != nil {
				s.hold()
			}
			return run(ctx, args)
		}
		twin := tool.WithName("ask_" + tool.Name)
		twin.Confirm = true
		check(s.t, reg.Register(tool, twin))
	}
	return reg
}

func (s *shop) later() *runtime.Registry { return s.replica(pendingtest.Later) }

// stored returns the waiting turn as it is after a database has sorted its keys and made floats of its numbers.
func stored(t *testing.T, turn provider.Turn, err error) *provider.Waiting {
	t.Helper()
	if !errors.Is(err, provider.ErrWaiting) || turn.Messages != nil || turn.Done {
		t.Fatalf("the turn does not wait: %+v, %v", turn, err)
	}
	var loose any
	var w provider.Waiting
	data, err := json.Marshal(turn.Waiting)
	check(t, errors.Join(err, json.Unmarshal(data, &loose)))
	data, err = json.MarshalIndent(loose, "", " ")
	check(t, errors.Join(err, json.Unmarshal(data, &w)))
	return &w
}

func TestFinishedTurnIsTheUnbrokenOne(t *testing.T) {
	calls := []call{
		{"files", "{}"}, {"ask_files", "{}"}, {"ask_echo", `{"n": 9007199254740993}`}, {"echo", `{"n":"x"}`}, {"fail", "{}"},
		{"ask_fail", "{}"}, {"large", "{}"}, {"ask_large", "{}"}, {"absent", "{}"}, {"ask_echo", `{"n":13}`},
	}
	atOnce := func(_ context.Context, a runtime.Approval) (bool, error) {
		return string(a.Arguments) != `{"n":13}`, nil
	}
	for _, p := range provider.All() {
		t.Run(p.Name(), func(t *testing.T) {
			s, ctx, body := &shop{t: t, dir: t.TempDir()}, pendingtest.As(t, "u1"), response(p, calls...)
			want, err := p.Turn(ctx, s.replica(atOnce), body)
			check(t, err)
			wantRuns := s.runs.Swap(0)

			turn, err := p.Turn(ctx, s.later(), body)
			first := stored(t, turn, err)
			for _, call := range slices.Backward(first.Pending()) {
				turn, err = p.Finish(ctx, s.later(), first)
				w := stored(t, turn, err)
				if call.Arguments == `{"n":13}` {
					check(t, w.Deny(ctx, s.later(), call.ID, ""))
				} else {
					check(t, w.Approve(ctx, s.later(), call.ID))
				}
				pendingtest.Want(t, w.Approve(ctx, s.later(), call.ID), runtime.ErrAnswered)
			}
			for range 2 {
				got, err := p.Finish(ctx, s.later(), first)
				check(t, err)
				if fmt.Sprintf("%s", got.Messages) != fmt.Sprintf("%s", want.Messages) || s.runs.Load() != wantRuns {
					t.Fatalf("after %d runs:\n%s\nwant, after %d:\n%s", s.runs.Load(), got.Messages, wantRuns, want.Messages)
				}
			}
		})
	}
}

func TestWaitingTurnKeepsWireFields(t *testing.T) {
	s, p := &shop{t: t, dir: t.TempDir()}, provider.OpenAIResponses
	body := fmt.Appendf(nil, wires[p].response, callItems(p, call{"ask_large", "{}"}, call{"echo", `{"n":`})+
		`,{"type":"shell_call","call_id":"s1","action":{"commands":["ls"],"max_output_length":4096}}`)
	want, err := p.Turn(t.Context(), s.replica(func(context.Context, runtime.Approval) (bool, error) { return true, nil }), body)
	check(t, err)
	turn, err := p.Turn(t.Context(), s.later(), body)
	w := stored(t, turn, err)
	check(t, w.Approve(t.Context(), s.later(), w.Pending()[0].ID))
	got, err := p.Finish(t.Context(), s.later(), w)
	check(t, err)
	describe := func(turn provider.Turn) string { return fmt.Sprintf("%s %s %s", turn.Stop, turn.Calls, turn.Messages) }
	if describe(got) != describe(want) {
		t.Errorf("got  %s\nwant %s", describe(got), describe(want))
	}
}

func TestSecondFinisherReportsNoFalseFailure(t *testing.T) {
	s, p, ctx := &shop{t: t, dir: t.TempDir()}, provider.Anthropic, pendingtest.As(t, "u1")
	turn, err := p.Turn(ctx, s.later(), response(p, call{"ask_large", "{}"}))
	winner, second := stored(t, turn, err), stored(t, turn, err)
	id := winner.Pending()[0].ID

	s.hold = func() { // while the call runs
		pendingtest.Want(t, second.Approve(ctx, s.later(), id), runtime.ErrAnswered)
		_, err := p.Finish(ctx, s.later(), second)
		pendingtest.Want(t, err, provider.ErrWaiting)
	}
	check(t, winner.Approve(ctx, s.later(), id))
	_, err = p.Finish(pendingtest.As(t, "u2"), s.later(), second)
	pendingtest.Want(t, err, runtime.ErrOtherCaller)
	if _, err := provider.Gemini.Finish(ctx, s.later(), second); err == nil {
		t.Error("another provider finished the turn")
	}

	s.dir = t.TempDir() // the store is lost
	for w, want := range map[*provider.Waiting]string{winner: "9007199254740993", second: "may or may not have run"} {
		turn, err := p.Finish(ctx, s.later(), w)
		check(t, err)
		if results := string(turn.Messages[1]); !strings.Contains(results, want) || strings.Contains(results, "is_error") {
			t.Errorf("the model is told %s", results)
		}
	}
}
