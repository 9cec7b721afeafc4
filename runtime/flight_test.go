package runtime_test

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// slow returns a shared tool that takes a second, and its count of runs.
func slow(then func(ctx context.Context, run int64) (any, error)) (runtime.Tool, *atomic.Int64) {
	var runs atomic.Int64
	tool := doing("slow", func(ctx context.Context) (any, error) {
		run := runs.Add(1)
		select {
		case <-time.After(time.Second):
			return then(ctx, run)
		case <-ctx.Done():
			return "half an answer", nil
		}
	})
	tool.Idempotent = runtime.IdempotentShared
	return tool, &runs
}

func itsNumber(_ context.Context, run int64) (any, error) { return run, nil }

// background starts call, and returns once it is waiting.
func background(calls *sync.WaitGroup, call func()) {
	calls.Go(call)
	synctest.Wait()
}

func TestOneCancellationFailsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, runs := slow(func(ctx context.Context, run int64) (any, error) {
			runtime.ReportProgress(ctx, runtime.Progress{Done: 1})
			return run, nil
		})
		r := newRig(t).with(tool)
		first, cancel := context.WithTimeout(runtime.WithProgress(t.Context(), func(runtime.Progress) { t.Error("progress reached a caller who had left") }), time.Millisecond)
		defer cancel()
		var calls sync.WaitGroup
		background(&calls, func() { _ = r.in(first).fails("slow", `{}`, runtime.FailedCanceled) })
		for range 20 {
			calls.Go(func() {
				res := r.gives("slow", `{}`, "1")
				clear(res.JSON)
			})
		}
		calls.Wait()
		if runs.Load() != 1 {
			t.Error("ran", runs.Load(), "times")
		}
	})
}

func TestAnAbandonedCallIsStoppedAndNotStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, _ := slow(func(_ context.Context, run int64) (any, error) {
			if run == 1 {
				t.Error("ran on with nobody waiting")
			}
			return run, nil
		})
		r := newRig(t).with(tool)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_ = r.in(ctx).fails("slow", `{}`, runtime.FailedCanceled)
		synctest.Wait()
		r.gives("slow", `{}`, "2")
	})
}

func TestOneUsersErrorIsNotAnothers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, runs := slow(func(ctx context.Context, _ int64) (any, error) {
			if user := runtime.RunFrom(ctx).User; user != "bob" {
				return nil, fmt.Errorf("the token of %s has expired", user)
			}
			return "fine", nil
		})
		r := newRig(t).with(tool)
		var calls sync.WaitGroup
		for _, user := range []string{"ann", "cat", "ann", "cat"} {
			background(&calls, func() {
				says(t, r.as(&runtime.Run{ID: "r", User: user}).fails("slow", `{}`, runtime.FailedTool), user)
			})
		}
		r.as(&runtime.Run{User: "bob"}).gives("slow", `{}`, `"fine"`)
		calls.Wait()
		if runs.Load() != 3 {
			t.Error("ran", runs.Load(), "times for three users")
		}
	})
}

func TestACallInFlightDoesNotPutBack(t *testing.T) {
	run := &runtime.Run{User: "ann"}
	for name, forget := range map[string]func(rig) error{
		"tool": func(r rig) error { return r.Forget(r.ctx, "slow") },
		"Run":  func(r rig) error { return r.ForgetRun(r.ctx, run) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tool, _ := slow(func(_ context.Context, run int64) (any, error) {
					if run == 1 {
						time.Sleep(time.Minute) // and so ends last
					}
					return run, nil
				})
				tool.Idempotent = runtime.Idempotent
				r := newRig(t).with(tool).as(run)
				var calls sync.WaitGroup
				background(&calls, func() { r.gives("slow", `{}`, "1") })
				must(t, forget(r))
				r.gives("slow", `{}`, "2")
				calls.Wait()
				r.gives("slow", `{}`, "2")
			})
		})
	}
}

func TestALateResultIsNotStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, runs := slow(itsNumber)
		tool.Timeout = time.Millisecond
		r := newRig(t).with(tool)
		for range 100 {
			if err := r.fails("slow", `{}`, runtime.FailedTimeout); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
		}
		if runs.Load() != 100 {
			t.Error("ran", runs.Load(), "times")
		}
	})
}

func TestABrokenFlightLeavesNobodyWaiting(t *testing.T) {
	for _, end := range []func(){func() { panic("broken") }, goruntime.Goexit} {
		synctest.Test(t, func(t *testing.T) {
			tool, _ := slow(func(_ context.Context, run int64) (any, error) {
				if run == 1 {
					end()
				}
				return run, nil
			})
			r := newRig(t).with(tool)
			var calls sync.WaitGroup
			for range 3 {
				calls.Go(func() { _ = r.fails("slow", `{}`, runtime.FailedPanic) })
			}
			calls.Wait()
			r.gives("slow", `{}`, "2")
		})
	}
}

func TestAStuckListenerHoldsUpNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const reports = 1000
		tool, _ := slow(func(ctx context.Context, run int64) (any, error) {
			for i := range reports {
				runtime.ReportProgress(ctx, runtime.Progress{Done: float64(i + 1)})
			}
			return run, nil
		})
		r, reading, latest := newRig(t).with(tool), make(chan struct{}), 0.0
		stuck := r.in(runtime.WithProgress(t.Context(), func(p runtime.Progress) {
			<-reading
			latest = p.Done
		}))
		var calls sync.WaitGroup
		background(&calls, func() { stuck.gives("slow", `{}`, "1") })
		time.Sleep(time.Minute)
		r.gives("slow", `{}`, "1")
		close(reading)
		calls.Wait()
		if latest != reports {
			t.Error("the last report was", latest)
		}

		heard := 0
		r.in(runtime.WithProgress(t.Context(), func(runtime.Progress) { heard++ })).gives("slow", `{"alone":true}`, "2")
		if heard != reports {
			t.Error("a caller who shared with nobody heard", heard)
		}
	})
}

func TestAListenerThatPanicsFailsNoSharedCall(t *testing.T) {
	tool := doing("report", func(ctx context.Context) (any, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1})
		return 1, nil
	})
	tool.Idempotent = runtime.IdempotentShared
	r := newRig(t).with(tool)
	heard := false
	r.in(runtime.WithProgress(r.ctx, func(runtime.Progress) {
		heard = true
		panic("deaf")
	})).gives("report", `{}`, `1`)
	if !heard {
		t.Error("the listener was not called")
	}
}
