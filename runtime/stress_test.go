package runtime_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/toolgen/toolgen/runtime"
)

var stressCalls = flag.Int("stress", 20_000, "how many calls TestStress makes; the full form is 1000000")

const (
	stressGoroutines, stressUsers, stressRounds = 256, 100, 10
	stressHeapGrowth                            = 4 << 20
)

// A stress is a registry whose tools each answer with their caller's name.
type stress struct {
	*runtime.Registry
	t        *testing.T
	open     atomic.Int64 // tools initialized and not yet closed
	mu       sync.Mutex
	outcomes map[string]int
}

func whoCalls(ctx context.Context) (any, error) { return runtime.RunFrom(ctx).User + " 0", nil }

func ownLimit(ctx context.Context, s *runtime.Spec) error {
	s.Param("n").Maximum(runtime.RunFrom(ctx).Var("limit").(float64))
	return nil
}

func newStress(t *testing.T) *stress {
	s := &stress{t: t, outcomes: map[string]int{}, Registry: runtime.NewRegistry(
		runtime.WithLogger(slog.New(slog.DiscardHandler)), runtime.WithLimits(runtime.Limits{CacheBytes: 256 << 10}))}
	waits := doing("waits", func(ctx context.Context) (any, error) {
		time.Sleep(time.Millisecond)
		return whoCalls(ctx)
	})
	hangs := doing("hangs", func(ctx context.Context) (any, error) { <-ctx.Done(); return "half an answer", nil })
	panics := doing("panics", func(context.Context) (any, error) { panic("broken") })
	waits.Idempotent, panics.Idempotent, hangs.Timeout = runtime.Idempotent, runtime.Idempotent, time.Millisecond
	direct := generated(t, "mine").WithName("direct")
	direct.Idempotent = runtime.NotIdempotent
	must(t, s.Register(generated(t, "mine"), generated(t, "mine").WithName("limited").WithPrepare(ownLimit), direct, waits, hangs, panics))
	return s
}

func (s *stress) toggleGuest() {
	if s.Remove("guest") == nil {
		return
	}
	var closed atomic.Bool
	guest := doing("guest", func(ctx context.Context) (any, error) {
		if goruntime.Gosched(); closed.Load() {
			return nil, errors.New("ran after Close")
		}
		return whoCalls(ctx)
	}).WithOverride(edit(func(s *runtime.Spec) { s.AddParam("n", `{"type":"integer"}`) }))
	guest.Idempotent = runtime.Idempotent
	guest.Initialize = func(context.Context) error { s.open.Add(1); return nil }
	guest.Close = func() error { s.open.Add(-1); closed.Store(true); return nil }
	_ = s.Register(guest) // another goroutine may have been quicker
}

func (s *stress) call(random *rand.Rand) {
	user, n := random.IntN(stressUsers), random.IntN(10)
	// All users' Runs have one ID, so only the user tells them apart.
	run := &runtime.Run{ID: "r", User: fmt.Sprint("user", user), Vars: map[string]any{"limit": float64(user % 10)}}
	ctx := runtime.WithRun(s.t.Context(), run)
	switch random.IntN(400) {
	case 0, 1:
		s.toggleGuest()
	case 2:
		_ = s.Forget(ctx, "waits")
	case 3:
		_ = s.ForgetRun(ctx, run)
	case 4:
		_, _ = s.Definitions(ctx)
	}

	name := []string{"mine", "mine", "mine", "direct", "direct", "limited", "limited", "waits", "guest", "guest", "hangs", "panics"}[random.IntN(12)]
	want, allowed := fmt.Sprintf(`"%s %d"`, run.User, n), []runtime.Failure{""}
	switch {
	case name == "limited" && n > user%10:
		allowed[0] = runtime.FailedArguments
	case name == "hangs":
		allowed[0] = runtime.FailedTimeout
	case name == "panics":
		allowed[0] = runtime.FailedPanic
	case name == "guest":
		allowed = append(allowed, runtime.FailedUnknownTool)
		fallthrough
	case name == "waits":
		want = fmt.Sprintf(`"%s 0"`, run.User)
	}
	if random.IntN(10) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(random.IntN(1000))*time.Microsecond)
		defer cancel()
		allowed = append(allowed, runtime.FailedCanceled)
	}

	args := fmt.Appendf(nil, `{"n":%d}`, n)
	res, err := s.Call(ctx, name, args)
	outcome := runtime.FailureOf(err)
	if !slices.Contains(allowed, outcome) || err == nil && string(res.JSON) != want {
		s.t.Errorf("%s called %s %s and got %s, %v", run.User, name, args, res.JSON, err)
	}
	clear(args)
	clear(res.JSON)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case res.Cached:
		s.outcomes["cached"]++
	case err == nil:
		s.outcomes["ran"]++
	default:
		s.outcomes[string(outcome)]++
	}
}

func liveHeap() int {
	var m goruntime.MemStats
	goruntime.GC()
	goruntime.GC() // the second empties the pools
	goruntime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestStress(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	s := newStress(t)
	var heaps []int
	for round := 0; round < stressRounds && !t.Failed(); round++ {
		var left atomic.Int64
		left.Store(int64(*stressCalls / stressRounds))
		var callers sync.WaitGroup
		for i := range stressGoroutines {
			random := rand.New(rand.NewPCG(uint64(round), uint64(i)))
			callers.Go(func() {
				for left.Add(-1) >= 0 {
					s.call(random)
				}
			})
		}
		callers.Wait()
		heaps = append(heaps, liveHeap())
	}
	must(t, s.Close())
	t.Logf("outcomes: %v; live heap after each round: %d", s.outcomes, heaps)
	if growth := slices.Max(heaps) - heaps[0]; growth > stressHeapGrowth {
		t.Errorf("the heap grew by %d bytes", growth)
	}
	if len(s.outcomes) != 7 {
		t.Error("some kind of outcome never came up")
	}
	// A tool that was removed in mid-call closes when that call ends.
	for deadline := time.Now().Add(time.Minute); s.open.Load() != 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(s.open.Load(), "tools were never closed")
		}
	}
}
