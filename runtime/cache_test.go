package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

func TestWhoSharesAResult(t *testing.T) {
	nameless := &runtime.Run{User: "ann"}
	callers := []*runtime.Run{
		nil, nil,
		{ID: "1", User: "ann"}, {ID: "1", User: "ann"}, {ID: "2", User: "ann"}, {ID: "1", User: "bob"},
		nameless, nameless, {User: "ann"},
	}
	for name, runs := range map[string]string{"plain": "123456789", "aware": "123345667", "pure": "112234556", "shared": "111111111"} {
		r, latest := newRig(t).with(generated(t, name)), '0'
		for i, run := range runs {
			if res := r.as(callers[i]).gives(name, `{}`, string(run)); res.Cached != (run <= latest) {
				t.Errorf("%s, caller %d: cached is %v", name, i, res.Cached)
			}
			latest = max(latest, run)
		}
	}
}

func TestTheKeyIsWhatTheFunctionGets(t *testing.T) {
	r, long := newRig(t).with(generated(t, "pure")), strings.Repeat("x", 1000)
	for i, same := range [][]string{
		{`{"label":"a"}`, ` { "label" : "\u0061", "id" : 1 }`, `{"id":"1","label":"a"}`, `{"id":null,"label":"a"}`, `{"id":1.0,"label":"a"}`},
		{`{"id":9007199254740992}`},
		{`{"id":9007199254740993}`, `{"id":"9007199254740993"}`},
		{`{"label":"` + long + `a"}`, `{"id":1,"label":"` + long + `a"}`},
		{`{"label":"` + long + `b"}`},
	} {
		for _, args := range same {
			clear(r.gives("pure", args, fmt.Sprint(i+1)).JSON)
		}
	}
	_ = r.refuses("pure", `{"id":9223372036854775808,"label":1}`, "/id", "/label")
}

func TestEachRegistrationHasItsOwnResults(t *testing.T) {
	tool := generated(t, "pure")
	r := newRig(t).with(tool, tool.WithName("twin"))
	r.gives("pure", `{}`, "1")
	r.gives("twin", `{}`, "2")
	must(t, r.Remove("pure"))
	r.with(tool).gives("pure", `{}`, "3")
}

func TestErrorsAreNeverStored(t *testing.T) {
	err := errors.New("no such file")
	tool := doing("open", func(context.Context) (any, error) { return "text", err })
	tool.Idempotent = runtime.IdempotentShared
	r := newRig(t).with(tool)
	_ = r.fails("open", `{}`, runtime.FailedTool)
	err = nil
	r.gives("open", `{}`, `"text"`)
}

func TestHooksComeBeforeTheCache(t *testing.T) {
	hook := edit(func(*runtime.Spec) {})
	r := newRig(t).with(generated(t, "pure").WithPrepare(func(ctx context.Context, s *runtime.Spec) error { return hook(ctx, s) }))
	r.gives("pure", `{}`, "1")
	hook = edit(func(s *runtime.Spec) { s.Param("id").Default(2) })
	r.gives("pure", `{}`, "2")
	hook = edit(func(s *runtime.Spec) { s.Param("id").Minimum(3) })
	_ = r.refuses("pure", `{"id":2}`, "/id")
	hook = func(context.Context, *runtime.Spec) error { return runtime.ErrHidden }
	r.hides("pure")
}

func TestTTL(t *testing.T) {
	for set, ttl := range map[time.Duration]time.Duration{0: 5 * time.Minute, time.Second: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			tool := counting("t", runtime.IdempotentShared)
			tool.TTL = set
			r := newRig(t).with(tool)
			r.gives("t", `{}`, "1")
			time.Sleep(ttl - time.Millisecond)
			r.gives("t", `{}`, "1")
			time.Sleep(2 * time.Millisecond)
			r.gives("t", `{}`, "2")
		})
	}
}

func TestTheCacheIsBoundedInBytes(t *testing.T) {
	const bound = 100_000
	for _, size := range []int{10_000, 2 * bound} {
		tool := doing("t", func(context.Context) (any, error) { return strings.Repeat("x", size), nil })
		tool.Idempotent = runtime.IdempotentShared
		r, kept := newRig(t, runtime.WithLimits(runtime.Limits{CacheBytes: bound})).with(tool), 0
		_ = r.fails("t", `{}`, "")
		if res, _ := r.call("t", `{}`); res.Cached != (size < bound) {
			t.Errorf("a result of %d bytes: cached is %v", size, res.Cached)
		}
		for i := range 200 {
			res, err := r.call("t", fmt.Sprintf(`{"n":%d}`, i%100))
			if must(t, err); res.Cached {
				kept += size
			}
		}
		if kept > bound {
			t.Errorf("%d bytes were kept, of results of %d", kept, size)
		}
	}
}

func TestForget(t *testing.T) {
	r := newRig(t).with(counting("a", runtime.Idempotent), counting("b", runtime.Idempotent))
	ann, bob := r.as(&runtime.Run{ID: "1", User: "ann"}), r.as(&runtime.Run{ID: "1", User: "bob"})
	want := func(results ...string) {
		t.Helper()
		ann.gives("a", `{}`, results[0])
		bob.gives("a", `{}`, results[1])
		ann.gives("b", `{}`, results[2])
	}
	want("1", "2", "1")
	must(t, r.Forget(t.Context(), "a"))
	want("3", "4", "1")
	must(t, r.ForgetRun(t.Context(), &runtime.Run{ID: "1", User: "ann"}))
	want("5", "4", "2")
	says(t, r.Forget(t.Context(), "c"), "unknown tool")
}

// A tenant is named by a value of any kind.
type tenant[T any] struct{ name T }

func (t tenant[T]) String() string { return fmt.Sprint(t.name) }

func TestInjection(t *testing.T) {
	r := newRig(t).with(generated(t, "whose")).as(&runtime.Run{ID: "1"})
	r.shows("whose", "/inputSchema/properties", `{}`)
	says(t, r.fails("whose", `{}`, runtime.FailedNotProvided), "fmt.Stringer", "tenant")
	for i, value := range []fmt.Stringer{
		tenant[string]{"a"}, tenant[string]{"b"}, &tenant[string]{"c"}, &tenant[string]{"d"},
		tenant[[]int]{[]int{1}}, tenant[[]int]{[]int{2}}, tenant[float64]{math.NaN()},
	} {
		caller := r.in(runtime.Provide(r.ctx, value))
		for range 2 {
			caller.gives("whose", `{}`, fmt.Sprintf(`"%v %d"`, value, i+1))
		}
		_ = caller.refuses("whose", `{"tenant":"other"}`, "/tenant")
	}
	r.in(runtime.Provide(r.ctx, tenant[string]{"a"})).gives("whose", `{}`, `"a 1"`)
}

func TestTheCacheKeepsNoCallerAlive(t *testing.T) {
	r := newRig(t).with(generated(t, "whose"))
	run, value := &runtime.Run{User: "ann"}, &tenant[string]{"a"}
	runAlive, valueAlive := weak.Make(run), weak.Make(value)
	r.in(runtime.Provide(t.Context(), value)).as(run).gives("whose", `{}`, `"a 1"`)
	if !collected(runAlive) || !collected(valueAlive) {
		t.Error("the Run or its injected value is still held")
	}
	r.lists("whose")
}

// A brokenStore panics when it is used.
type brokenStore struct{ runtime.Store }

func TestAStoreNeedsInstances(t *testing.T) {
	r := newRig(t, runtime.WithStore(brokenStore{}))
	says(t, r.Register(generated(t, "pure")), "runtime.Instance")
	_ = r.with(runtime.Instance("eu", generated(t, "pure"))...).fails("pure", `{}`, runtime.FailedPanic)
}

// A mapStore is a store for one goroutine, which never forgets.
type mapStore struct {
	runtime.Store
	results map[runtime.Key][]byte
}

func (s mapStore) Do(ctx context.Context, key runtime.Key, _ time.Duration, run func(context.Context) ([]byte, error)) (result []byte, cached bool, err error) {
	if result, cached = s.results[key]; !cached {
		result, err = run(ctx)
		s.results[key] = result
	}
	return result, cached, err
}

func TestAStoreKeepsTenantsApart(t *testing.T) {
	store := mapStore{results: map[runtime.Key][]byte{}}
	r := newRig(t, runtime.WithStore(store)).with(runtime.Instance("eu", generated(t, "whose"))...).as(&runtime.Run{ID: "1"})
	for range 2 {
		r.in(runtime.Provide(r.ctx, tenant[string]{"a"})).gives("whose", `{}`, `"a 1"`)
		r.in(runtime.Provide(r.ctx, tenant[string]{"b"})).gives("whose", `{}`, `"b 2"`)
	}
	if len(store.results) != 2 {
		t.Error("the store has", store.results)
	}
}

func TestARunStaysForgottenAmongMany(t *testing.T) {
	r := newRig(t, runtime.WithLimits(runtime.Limits{CacheBytes: 64 << 10})).with(counting("count", runtime.Idempotent))
	run := &runtime.Run{User: "ann", ID: "chat"}
	r.as(run).gives("count", `{}`, `1`)
	must(t, r.ForgetRun(r.ctx, run))
	r.as(run).gives("count", `{}`, `2`)
	must(t, r.ForgetRun(r.ctx, &runtime.Run{User: "annc", ID: "hat"}))
	r.as(run).gives("count", `{}`, `2`)

	must(t, r.ForgetRun(r.ctx, run))
	for i := range 1000 { // far more than the cache has space to remember
		must(t, r.ForgetRun(r.ctx, &runtime.Run{ID: strconv.Itoa(i)}))
	}
	r.as(run).gives("count", `{}`, `3`)
	r.as(run).gives("count", `{}`, `3`)
}
