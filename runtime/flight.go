package runtime

import (
	"bytes"
	"context"
	"slices"
	"sync"
)

// flights runs identical calls once. Unlike singleflight, a flight outlives the
// caller who started it, and is canceled only when its last caller has left.
type flights struct {
	mu     sync.Mutex
	active map[flightKey]*flight
}

type flightKey struct {
	resultKey
	output string // the schema that the result must fit
	retry  bool
	only   scopeKey // the Run that a retry is for
}

type flight struct {
	Outcome
	done    chan struct{}
	cancel  context.CancelFunc
	callers int
	starter scopeKey // the Run whose context it has
}

// do returns the outcome of work, and the flight if another caller started it.
func (fs *flights) do(ctx context.Context, key flightKey, work func(context.Context) (Result, error)) (_ Outcome, others *flight) {
	f, joined := fs.join(ctx, key, work)
	if joined {
		others = f
	}
	select {
	case <-f.done:
		if f.Err != nil {
			return Outcome{Err: ownCopy(f.Err)}, others
		}
		return Outcome{Result: Result{JSON: bytes.Clone(f.JSON), Cached: f.Cached || joined}}, others
	case <-ctx.Done():
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if f.callers--; f.callers == 0 {
			fs.end(key, f)
		}
		return Outcome{Err: ctx.Err()}, nil
	}
}

func (fs *flights) join(ctx context.Context, key flightKey, work func(context.Context) (Result, error)) (f *flight, joined bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f = fs.active[key]; f != nil {
		f.callers++
		return f, true
	}
	// The error stands if the function ends its goroutine.
	f = &flight{Outcome: Outcome{Err: ErrPanic}, done: make(chan struct{}), callers: 1, starter: RunFrom(ctx).identity()}
	ctx, f.cancel = context.WithCancel(context.WithoutCancel(progressUntilDone(ctx)))
	if fs.active == nil {
		fs.active = map[flightKey]*flight{}
	}
	fs.active[key] = f
	go func() {
		defer func() {
			fs.mu.Lock()
			defer fs.mu.Unlock()
			fs.end(key, f)
			close(f.done)
		}()
		f.Result, f.Err = work(ctx)
	}()
	return f, false
}

// end lets nobody else join f. The lock is held.
func (fs *flights) end(key flightKey, f *flight) {
	if f.cancel(); fs.active[key] == f {
		delete(fs.active, key)
	}
}

// ownCopy keeps one caller's changes to an error from the others.
func ownCopy(err error) error {
	switch err := err.(type) { //nolint:errorlint // one that is wrapped is the function's own
	case *ArgumentError:
		return &ArgumentError{err.Tool, slices.Clone(err.Problems), err.Capped}
	case *ToolError:
		return new(*err)
	}
	return err
}
