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
	active map[resultKey]*flight
}

type flight struct {
	Outcome
	done    chan struct{}
	cancel  context.CancelFunc
	callers int
}

func (fs *flights) do(ctx context.Context, key resultKey, work func(context.Context) (Result, error)) (Result, error) {
	f, joined := fs.join(ctx, key, work)
	select {
	case <-f.done:
		if f.Err != nil {
			return Result{}, ownCopy(f.Err)
		}
		return Result{bytes.Clone(f.JSON), f.Cached || joined}, nil
	case <-ctx.Done():
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if f.callers--; f.callers == 0 {
			fs.end(key, f)
		}
		return Result{}, ctx.Err()
	}
}

func (fs *flights) join(ctx context.Context, key resultKey, work func(context.Context) (Result, error)) (f *flight, joined bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f = fs.active[key]; f != nil {
		f.callers++
		return f, true
	}
	// The error stands if the function ends its goroutine.
	f = &flight{Outcome: Outcome{Err: ErrPanic}, done: make(chan struct{}), callers: 1}
	ctx, f.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if fs.active == nil {
		fs.active = map[resultKey]*flight{}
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
func (fs *flights) end(key resultKey, f *flight) {
	if f.cancel(); fs.active[key] == f {
		delete(fs.active, key)
	}
}

// ownCopy keeps one caller's changes to an error from the others.
func ownCopy(err error) error {
	if bad, ok := err.(*ArgumentError); ok { //nolint:errorlint // one that is wrapped is the function's own
		return &ArgumentError{bad.Tool, slices.Clone(bad.Problems), bad.Capped}
	}
	return err
}
