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
	retry  bool   // it follows another caller's error
}

type flight struct {
	Outcome
	done    chan struct{}
	cancel  context.CancelFunc
	callers int
	starter resultKey // tells the caller whose context it has from others

	// reports takes progress to the starter, whose own goroutine hands it to the
	// listener. So a listener that blocks holds up nobody else.
	reports chan Progress
	shared  chan struct{} // closed once a second caller has joined
}

const maxQueuedReports = 128

// join returns the flight for key. If there is none, it starts one that does work.
func (fs *flights) join(
	ctx context.Context, key flightKey, starter resultKey, work func(context.Context) (Result, error),
) (f *flight, joined bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f = fs.active[key]; f != nil {
		f.callers++
		f.share()
		return f, true
	}
	f = &flight{done: make(chan struct{}), callers: 1, starter: starter}
	f.Err = ErrPanic // in case the function calls runtime.Goexit
	ctx = f.detach(ctx)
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
	f.reports, f.shared = make(chan Progress, maxQueuedReports), make(chan struct{})
	return WithProgress(ctx, func(p Progress) {
		select {
		case f.reports <- p:
		case <-f.shared:
			f.reportAtOnce(p)
		case <-starter.Done():
		case <-ctx.Done():
		}
	})
}

// share stops the function from waiting for the starter's listener. The lock is held.
func (f *flight) share() {
	if f.shared == nil {
		return
	}
	select {
	case <-f.shared:
	default:
		close(f.shared)
	}
}

// reportAtOnce queues p, dropping the oldest report if there is no room.
func (f *flight) reportAtOnce(p Progress) {
	for {
		select {
		case f.reports <- p:
			return
		default:
		}
		select {
		case <-f.reports:
		default:
		}
	}
}

// outcome returns one caller's own copy of how f ended.
func (f *flight) outcome(joined bool) Outcome {
	if f.Err != nil {
		return Outcome{Err: ownCopy(f.Err)}
	}
	return Outcome{Result: Result{JSON: bytes.Clone(f.JSON), Cached: f.Cached || joined, marks: f.marks}}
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
