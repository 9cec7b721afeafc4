package mcpserver

import (
	"context"
	"sync/atomic"
)

// maxIdleWorkers allows for one that is still finishing when the next call comes.
const maxIdleWorkers = 2

// workers runs each job on a goroutine of its own, and keeps a few for later jobs.
// It stands in for a plain go statement: a new goroutine has to grow its stack, which adds
// far more than a tenth to a small call (BenchmarkStream/small).
type workers struct {
	jobs chan func()
	idle atomic.Int32
}

// run never waits. The goroutines that are kept end with ctx.
func (w *workers) run(ctx context.Context, job func()) {
	select {
	case w.jobs <- job:
	default:
		go w.work(ctx, job)
	}
}

func (w *workers) work(ctx context.Context, job func()) {
	for job != nil {
		job()
		job = w.next(ctx)
	}
}

// next returns the next job, or nil if this goroutine is not needed.
func (w *workers) next(ctx context.Context) func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > maxIdleWorkers {
		return nil
	}
	select {
	case job := <-w.jobs:
		return job
	case <-ctx.Done():
		return nil
	}
}
