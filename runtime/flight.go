package runtime

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/queue"
)

// flights runs identical calls once. Unlike singleflight, a flight outlives the
// caller who started it, and is canceled only when its last caller has left.
type flights struct {
	mu     sync.Mutex
	active map[flightKey]*flight
}

type flightKey struct {
	result       string // a cacheKey's text
	outputSchema string // which the result must fit
	retry        bool   // the flight follows another caller's error
}

// A flight is one run of a function, for all the callers who wait for it.
type flight struct {
	Outcome // set before done is closed
	done    chan struct{}
	cancel  context.CancelFunc
	callers int
	starter string // the cacheMiss.callerKey of the caller whose context it has

	// reports takes progress to the starter, whose own goroutine hands it to the
	// listener. So a listener that blocks holds up nobody else.
	reports chan Progress
	// stopWaiting tells the function to wait for that listener no longer. It is nil where there is none.
	stopWaiting context.CancelFunc
}

const maxQueuedReports = 128

// join returns the flight for key. If there is none, it starts one that does work.
func (fs *flights) join(
	ctx context.Context, key flightKey, starter string, work func(context.Context) (Result, error),
) (f *flight, started bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if active := fs.active[key]; active != nil {
		active.callers++
		if active.stopWaiting != nil {
			active.stopWaiting()
		}
		return active, false
	}
	f = &flight{done: make(chan struct{}), callers: 1, starter: starter}
	f.Err = ErrPanic // in case the function calls runtime.Goexit
	ctx = f.detach(ctx)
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
	return f, true
}

// leave is for a caller who waits no longer.
func (fs *flights) leave(key flightKey, f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f.callers--
	if f.callers == 0 {
		fs.end(key, f)
	}
}

// end lets nobody else join f. The lock is held.
func (fs *flights) end(key flightKey, f *flight) {
	f.cancel()
	if fs.active[key] == f {
		delete(fs.active, key)
	}
}

// detach returns the context that f runs in: the starter's, without its deadline.
func (f *flight) detach(starter context.Context) context.Context {
	ctx, cancel := context.WithCancel(context.WithoutCancel(starter))
	f.cancel = cancel
	if callerOf(starter).progress == nil {
		return ctx
	}
	f.reports = make(chan Progress, maxQueuedReports)
	alone, stopWaiting := context.WithCancel(ctx) // it ends when a second caller joins, or the last one leaves
	f.stopWaiting = stopWaiting
	return WithProgress(ctx, func(p Progress) {
		select {
		case f.reports <- p:
		case <-alone.Done():
			queue.Push(f.reports, p)
		case <-starter.Done():
		}
	})
}

// outcomeFor returns one caller's own copy of how f ended.
func (f *flight) outcomeFor(isStarter bool) Outcome {
	if f.Err != nil {
		return Outcome{Err: ownCopy(f.Err)}
	}
	return Outcome{Result: Result{JSON: bytes.Clone(f.JSON), Cached: f.Cached || !isStarter, files: f.files, extras: f.extras}}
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
