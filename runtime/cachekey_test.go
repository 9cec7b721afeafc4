package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// bothCaches runs a test with results kept in the process, and in a store.
func bothCaches(t *testing.T, test func(t *testing.T, r rig), tools func() []runtime.Tool) {
	t.Run("memory", func(t *testing.T) { test(t, newRig(t).with(tools()...)) })
	t.Run("store", func(t *testing.T) {
		store := mapStore{results: map[runtime.Key][]byte{}}
		test(t, newRig(t, runtime.WithStore(store)).with(runtime.Instance("eu", tools()...)...))
	})
}

func TestRunsShareOnlyWhenTheyAreEqual(t *testing.T) {
	type name string
	type pair struct{ a, b string }
	first, second, long := new(1), new(1), strings.Repeat("x", 1000)
	runs := func() (runs []*runtime.Run) {
		for _, credentials := range []runtime.Credentials{nil, {"a": "b"}, {"a": "c"}, {"ab": ""}, {"a": "b", "c": "d"}} {
			runs = append(runs, &runtime.Run{Credentials: credentials})
		}
		for _, value := range []any{
			nil, "b", name("b"), []byte("b"), long + "a", long + "b", 1, int64(1), 1.0, -1, true, first, second, (*int)(nil),
			[]string(nil), []string{}, []string{"a", "b"}, []string{"ab", ""}, []any{"a", "b"}, pair{"a", "b"}, pair{"b", "a"},
			map[string]any{"a": 1, "b": []any{2}, "c": 3}, map[string]any{"a": 1, "b": []any{3}, "c": 3}, time.Unix(1, 0),
		} {
			runs = append(runs, &runtime.Run{Vars: map[string]any{"a": value}})
		}
		return runs
	}
	bothCaches(t, func(_ *testing.T, r rig) {
		for range 2 {
			for i, run := range runs() {
				run.User, run.ID = "ann", "chat"
				r.as(run).gives("aware", `{}`, fmt.Sprint(i+1))
			}
		}
	}, func() []runtime.Tool { return []runtime.Tool{generated(t, "aware")} })
}

func TestWhatCannotBeComparedIsNotShared(t *testing.T) {
	type guarded struct{ entries map[string]int }
	cycle := []any{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	for _, value := range []any{func() {}, cycle, guarded{map[string]int{}}, reflect.TypeFor[int]()} {
		r := newRig(t).with(counting("t", runtime.Idempotent))
		inVars := r.as(&runtime.Run{ID: "chat", Vars: map[string]any{"a": value}})
		provided := r.in(runtime.Provide(r.ctx, value)).as(&runtime.Run{ID: "chat"})
		for i, caller := range []rig{inVars, inVars, provided, provided} {
			caller.gives("t", `{}`, fmt.Sprint(i+1))
		}
	}
}

func TestSharedWaivesOnlyTheRun(t *testing.T) {
	bothCaches(t, func(_ *testing.T, r rig) {
		for _, name := range []string{"whose", "by_hand"} {
			for i, of := range []string{"a", "b", "a"} {
				ctx := runtime.Provide(r.ctx, tenant[string]{of})
				run := &runtime.Run{User: fmt.Sprint(i), Vars: map[string]any{"i": i}}
				res, err := r.in(ctx).as(run).call(name, `{}`)
				if err != nil || res.Cached != (i == 2) {
					r.t.Errorf("%s, call %d: %s, cached: %v, %v", name, i, res.JSON, res.Cached, err)
				}
			}
		}
	}, func() []runtime.Tool {
		whose := generated(t, "whose")
		whose.Idempotent = runtime.IdempotentShared
		return []runtime.Tool{whose, counting("by_hand", runtime.IdempotentShared)}
	})
}

func TestWhatAFunctionCannotSeeIsNotInTheKey(t *testing.T) {
	r := newRig(t).with(generated(t, "whose"))
	for i := range 2 {
		ctx := runtime.Provide(runtime.Provide(r.ctx, tenant[string]{"a"}), i)
		r.in(ctx).as(&runtime.Run{ID: "chat", Vars: map[string]any{"i": i}}).gives("whose", `{}`, `"a 1"`)
	}
}

func TestForgetRunGoesByUserAndID(t *testing.T) {
	for _, id := range []string{"chat", strings.Repeat("long", 100)} {
		r := newRig(t).with(generated(t, "aware"))
		ann := r.as(&runtime.Run{User: "ann", ID: id, Credentials: runtime.Credentials{"key": "a"}, Vars: map[string]any{"a": 1}})
		ann.gives("aware", `{}`, "1")
		must(t, r.ForgetRun(r.ctx, &runtime.Run{User: "bob", ID: id}))
		ann.gives("aware", `{}`, "1")
		must(t, r.ForgetRun(r.ctx, &runtime.Run{User: "ann", ID: id}))
		ann.gives("aware", `{}`, "2")
	}
}

func TestOtherCredentialsShareNoFlightAndNoError(t *testing.T) {
	for _, mode := range []runtime.Idempotence{runtime.Idempotent, runtime.IdempotentShared} {
		synctest.Test(t, func(t *testing.T) {
			tool, _ := slow(func(ctx context.Context, _ int64) (any, error) {
				return nil, errors.New(runtime.RunFrom(ctx).Credentials["key"] + " has expired")
			})
			tool.Idempotent = mode
			r := newRig(t).with(tool)
			var calls sync.WaitGroup
			for _, key := range []string{"old", "new"} {
				caller := r.as(&runtime.Run{User: "ann", ID: "chat", Credentials: runtime.Credentials{"key": key}})
				background(&calls, func() { says(t, caller.fails("slow", `{}`, runtime.FailedTool), key) })
			}
			calls.Wait()
		})
	}
}

func TestWithCallerHidesTheEarlierOne(t *testing.T) {
	opener := runtime.Provide(runtime.WithRun(t.Context(), &runtime.Run{User: "ann"}), "acme")
	opener = runtime.WithProgress(opener, func(runtime.Progress) { t.Error("progress reached the earlier caller") })
	ctx := runtime.WithCaller(opener, runtime.CallerFrom(runtime.Provide(t.Context(), 7)))
	runtime.ReportProgress(ctx, runtime.Progress{})
	_, hasTenant := runtime.Provided[string](ctx)
	if n, _ := runtime.Provided[int](ctx); n != 7 || hasTenant || runtime.CallerFrom(ctx).Run() != nil {
		t.Error(n, hasTenant, runtime.RunFrom(ctx))
	}
}
