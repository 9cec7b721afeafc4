package suite

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
)

// A cell is one side on one workload.
type cell struct {
	side side
	// One entry for each sample, per call.
	ns, allocs, bytes []float64
}

func (c *cell) measured() bool { return len(c.ns) > 0 }

// measure samples every cell once in each round, so that a slow spell of the machine
// falls on all sides alike. Odd rounds run backwards, so that none always follows the same one.
func (w *workload) measure(ctx context.Context, cells []*cell, opts *options.Options) error {
	if w.pausesCollector {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
	}
	w.prepare()
	timers := make([]*timer, len(cells))
	for i, c := range cells {
		timers[i] = newTimer(w, c, opts)
		if err := timers[i].calibrate(ctx, opts); err != nil {
			return err
		}
	}
	for range opts.Rounds {
		for _, t := range timers {
			if err := t.sample(ctx); err != nil {
				return err
			}
		}
		slices.Reverse(timers)
	}
	return nil
}

var started = time.Now()

func wallTime() time.Duration { return time.Since(started) }

type timer struct {
	workload *workload
	cell     *cell
	clock    func() time.Duration
	call     call
	calls    int // in one sample
}

func newTimer(w *workload, c *cell, opts *options.Options) *timer {
	var calls []call
	for _, args := range w.allArgs() {
		calls = append(calls, c.side.bind([]byte(args)))
	}
	t := &timer{workload: w, cell: c, clock: wallTime, call: inTurn(calls)}
	if opts.CPU {
		t.clock = cpuTime
	}
	return t
}

// calibrate warms the side up and finds how many calls fill a sample.
func (t *timer) calibrate(ctx context.Context, opts *options.Options) error {
	// A first call may compile a decoder, and says nothing of the later ones.
	if _, err := t.run(ctx, len(t.workload.allArgs())); err != nil {
		return err
	}
	if opts.Calls > 0 {
		t.calls = opts.Calls
		return nil
	}
	perSample := opts.PerSample
	for n := 1; ; n *= 2 {
		elapsed, err := t.run(ctx, n)
		if err != nil {
			return err
		}
		if elapsed > perSample/4 {
			t.calls = max(1, int(float64(n)*float64(perSample)/float64(elapsed)))
			return nil
		}
	}
}

func (t *timer) sample(ctx context.Context) error {
	var before, after runtime.MemStats
	runtime.GC() // no side pays for the garbage of the one before
	if t.workload.pausesCollector {
		// The collection emptied the pools. To fill them would cost a large input more than a small one.
		if _, err := t.run(ctx, 1); err != nil {
			return err
		}
	}
	runtime.ReadMemStats(&before)
	elapsed, err := t.run(ctx, t.calls)
	if err != nil {
		return err
	}
	runtime.ReadMemStats(&after)
	c, calls := t.cell, float64(t.calls)
	c.ns = append(c.ns, float64(elapsed)/calls)
	c.allocs = append(c.allocs, float64(after.Mallocs-before.Mallocs)/calls)
	c.bytes = append(c.bytes, float64(after.TotalAlloc-before.TotalAlloc)/calls)
	return nil
}

func (t *timer) run(ctx context.Context, calls int) (time.Duration, error) {
	refused := t.workload.refused
	pprof.SetGoroutineLabels(pprof.WithLabels(ctx, pprof.Labels("workload", t.workload.name, "side", t.cell.side.name)))
	defer pprof.SetGoroutineLabels(ctx)
	start := t.clock()
	for range calls {
		if _, err := t.call(ctx); err != nil && !refused {
			return 0, fmt.Errorf("%s: %s failed: %w", t.workload.name, t.cell.side.name, err)
		}
	}
	return t.clock() - start, nil
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// spread is the median distance from the median, as a fraction of it.
func spread(samples []float64) float64 {
	middle := median(samples)
	distances := make([]float64, len(samples))
	for i, s := range samples {
		distances[i] = max(s-middle, middle-s)
	}
	return median(distances) / middle
}
