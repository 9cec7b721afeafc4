package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

func TestKindsOfFailure(t *testing.T) {
	misfit := echo("misfit", `{}`)
	misfit.OutputSchema = []byte(`{"type":"object","not":{"required":["a"]}}`)
	r := newRig(t)
	r.with(misfit,
		doing("fails", func(context.Context) (any, error) { return nil, fmt.Errorf("no report: %w", fs.ErrNotExist) }),
		doing("panics", func(context.Context) (any, error) { panic("private") }),
		doing("nan", func(context.Context) (any, error) { return math.NaN(), nil }),
		doing("nests", func(ctx context.Context) (any, error) { return r.Call(ctx, "fails", []byte(`[`)) }))

	if err := r.fails("fails", `{}`, runtime.FailedTool); !errors.Is(err, fs.ErrNotExist) || err.Error() != "no report: file does not exist" {
		t.Error(err)
	}
	if err := r.fails("panics", `{}`, runtime.FailedPanic); strings.Contains(err.Error(), "private") {
		t.Error(err)
	}
	says(t, r.log, "private", "call_test.go")
	_ = r.fails("nan", `{}`, runtime.FailedInvalidResult)
	_ = r.fails("misfit", `{"a":1}`, runtime.FailedInvalidResult)
	_ = r.fails("nests", `{}`, runtime.FailedTool)
}

func TestLimits(t *testing.T) {
	r := newRig(t, runtime.WithLimits(runtime.Limits{ArgumentBytes: 30, Depth: 2, Problems: 2})).with(echo("open", `{}`), echo("closed", ""))
	r.gives("open", `{"a":[]}`, `{"a":[]}`)
	says(t, r.refuses("open", `{"a":[[]]}`, "/a/0"), "deeper than 2")
	says(t, r.refuses("open", strings.Repeat(" ", 31), ""), "the limit is 30")
	says(t, r.refuses("closed", `{"a":1,"b":1,"c":1}`, "/a", "/b"), "there may be more")
}

func TestExact(t *testing.T) {
	r := newRig(t, runtime.Exact()).with(echo("t", orderSchema))
	r.gives("t", `{"count":5.0}`, `{"count":5}`)
	_ = r.refuses("t", `{"count":"5","size":"M","note":null,"tags":"[]"}`, "/count", "/size", "/note", "/tags")
}

func TestCallAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, runtime.WithLimits(runtime.Limits{Parallel: 3})).with(
			runtime.NewTool("t", "Waits.", []byte(`{}`), func(_ context.Context, args json.RawMessage) (any, error) {
				if time.Sleep(time.Second); string(args) == `{"n":4}` {
					panic("broken")
				}
				return args, nil
			}))
		requests := make([]runtime.Request, 9)
		for i := range requests {
			requests[i] = runtime.Request{Name: "t", Arguments: fmt.Appendf(nil, `{"n":%d}`, i)}
		}
		start := time.Now()
		for i, o := range r.CallAll(t.Context(), requests) {
			if i == 4 && !errors.Is(o.Err, runtime.ErrPanic) || i != 4 && (o.Err != nil || string(o.JSON) != string(requests[i].Arguments)) {
				t.Errorf("%d: %s, %v", i, o.JSON, o.Err)
			}
		}
		if took := time.Since(start); took != 3*time.Second {
			t.Error("nine calls of a second, three at once, took", took)
		}
		if outcomes := r.CallAll(t.Context(), nil); len(outcomes) != 0 {
			t.Error(outcomes)
		}
	})
}

func TestTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		deaf := doing("deaf", func(context.Context) (any, error) { time.Sleep(time.Hour); return 1, nil })
		quick := echo("quick", "")
		deaf.Timeout, quick.Timeout = time.Second, time.Second
		r, start := newRig(t).with(deaf, quick), time.Now()
		r.gives("quick", `{}`, `{}`)
		says(t, r.fails("deaf", `{}`, runtime.FailedTimeout), "after 1s")
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_ = r.in(ctx).fails("deaf", `{}`, runtime.FailedCanceled)
		if took := time.Since(start); took != time.Second+time.Millisecond {
			t.Error("took", took)
		}
		time.Sleep(time.Hour)
	})
}

func TestConfirm(t *testing.T) {
	tool := echo("t", orderSchema).WithOverride(edit(func(s *runtime.Spec) { s.Describe("Orders.") }))
	tool.Confirm, tool.Idempotent = true, runtime.IdempotentShared
	says(t, newRig(t).with(tool).fails("t", `{}`, runtime.FailedDenied), "no approver")

	var asked []string
	answer := func() (bool, error) { return true, nil }
	r := newRig(t, runtime.WithApprover(func(_ context.Context, a runtime.Approval) (bool, error) {
		asked = append(asked, a.Tool+" "+a.Description+" "+string(a.Arguments))
		clear(a.Arguments)
		return answer()
	})).with(tool)
	_ = r.refuses("t", `{"size":"xl"}`, "/size")
	r.gives("t", `{"size":"M"}`, `{"size":"m","count":8}`)
	if !slices.Equal(asked, []string{`t Orders. {"size":"m","count":8}`}) {
		t.Error(asked)
	}
	// The result is cached by now, and is still not given without approval.
	for _, answer = range []func() (bool, error){
		func() (bool, error) { return false, nil },
		func() (bool, error) { return true, errors.New("nobody is there") },
		func() (bool, error) { panic("broken") },
	} {
		if _, err := r.call("t", `{"size":"m"}`); !errors.Is(err, runtime.ErrDenied) {
			t.Error(err)
		}
	}
}

func TestMiddleware(t *testing.T) {
	var events []string
	note := func(name string) runtime.Middleware {
		return func(next runtime.Handler) runtime.Handler {
			return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
				if req.Name == "panic" {
					panic("broken")
				}
				res, err := next(ctx, req)
				events = append(events, fmt.Sprintln(name, req.ID, runtime.RegistryFrom(ctx).Has(req.Name), runtime.FailureOf(err)))
				return res, err
			}
		}
	}
	r := newRig(t, runtime.WithMiddleware(note("outer"), note("inner"))).with(echo("t", ""))
	_, _ = r.Do(t.Context(), runtime.Request{ID: "1", Name: "t", Arguments: []byte(`[`)})
	r.Subset().CallAll(t.Context(), []runtime.Request{{ID: "2", Name: "t"}})
	if got := strings.Join(events, ""); got != "inner 1 true invalid_arguments\nouter 1 true invalid_arguments\ninner 2 false unknown_tool\nouter 2 false unknown_tool\n" {
		t.Error(got)
	}
	_ = r.fails("panic", `{}`, runtime.FailedPanic)
}

func TestProgressOfAnotherRunLacksTheListenersCredentials(t *testing.T) {
	var heard string
	ctx := runtime.WithProgress(runtime.WithRun(t.Context(), withKey("key-of-ann")), func(p runtime.Progress) { heard = p.Message })
	runtime.ReportProgress(runtime.WithRun(ctx, withKey("key-of-bob")), runtime.Progress{Message: "key-of-ann, key-of-bob"})
	if heard != "[redacted], [redacted]" {
		t.Errorf("the listener heard %q", heard)
	}
}

func TestProgress(t *testing.T) {
	for _, mode := range []runtime.Idempotence{runtime.NotIdempotent, runtime.IdempotentShared} {
		step := runtime.Progress{Done: 1, Total: 2, Message: "half"}
		tool := doing("t", func(ctx context.Context) (any, error) { runtime.ReportProgress(ctx, step); return nil, nil })
		tool.Idempotent = mode
		r := newRig(t).with(tool)
		r.gives("t", `{"nobody":"listens"}`, "null")
		var got []runtime.Progress
		r.in(runtime.WithProgress(t.Context(), func(p runtime.Progress) { got = append(got, p) })).gives("t", `{}`, "null")
		if !slices.Equal(got, []runtime.Progress{step}) {
			t.Error(got)
		}
	}
}

type unwritable struct{}

func (unwritable) MarshalJSON() ([]byte, error) { panic("private") }

func TestAnInvalidResultSaysThatTheFunctionRan(t *testing.T) {
	misfit := returning("misfit", 1)
	misfit.OutputSchema = []byte(`{"type":"string"}`)
	r := newRig(t).with(misfit, returning("nan", math.NaN()), returning("panics", unwritable{}))
	for _, name := range r.Names() {
		err := r.fails(name, `{}`, runtime.FailedInvalidResult)
		if says(t, err, "the function ran and must not be repeated"); strings.Contains(err.Error(), "private") {
			t.Error(err)
		}
	}
}

func TestARequestThatMayNotRun(t *testing.T) {
	stopped := errors.New("the turn was stopped")
	r := newRig(t).with(counting("t", runtime.NotIdempotent))
	if _, err := r.Do(r.ctx, runtime.Request{Name: "t", Err: stopped}); !errors.Is(err, stopped) {
		t.Error(err)
	}
	r.gives("t", `{}`, "1")
}

// Approval, the cache and a timeout all come after decoding, so a type's own UnmarshalJSON runs once for a call.
func TestArgumentsAreDecodedOnce(t *testing.T) {
	var decodes int
	decode := func(d *codec.Decoder) (raw json.RawMessage) {
		decodes++
		codec.Raw(d, &raw)
		return raw
	}
	tool := echo("t", `{"type":"object"}`)
	tool.Func, tool.Idempotent, tool.Timeout = nil, runtime.IdempotentShared, time.Hour
	tool.Generated = &codec.Binding{Function: codec.Bind(decode, func(_ context.Context, raw json.RawMessage, e *codec.Encoder) error {
		codec.WriteJSON(e, raw)
		return nil
	})}
	confirmed := tool.WithName("confirmed")
	confirmed.Confirm = true
	r := newRig(t, runtime.WithApprover(func(context.Context, runtime.Approval) (bool, error) { return true, nil })).with(tool, confirmed)
	for _, c := range []struct {
		why, tool string
		want      int
	}{{"a miss", "t", 1}, {"a hit", "t", 0}, {"an approved miss", "confirmed", 1}, {"an approved hit", "confirmed", 1}} {
		decodes = 0
		r.gives(c.tool, `{"a":1}`, `{"a":1}`)
		if decodes != c.want {
			t.Errorf("%s decodes %d times, want %d", c.why, decodes, c.want)
		}
	}
}

// The variables that hold parameters are reused, and nothing of a refused call may show in the next.
func TestParametersDoNotCarryOver(t *testing.T) {
	r := newRig(t).with(generated(t, "submit"))
	clean, err := r.call("submit", `{"title":"a"}`)
	must(t, err)
	_ = r.fails("submit", `{"left":"over","title":[]}`, runtime.FailedArguments)
	r.gives("submit", `{"title":"a"}`, string(clean.JSON))
}
