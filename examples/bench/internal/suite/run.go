// Package suite has the benchmark's workloads, the sides that are timed on them, and the targets.
// A workload is one entry in workloads.go, a side one in sides.go, a feature one in features.go,
// and a ratio with its target one in targets.go.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	goruntime "runtime"
	"runtime/pprof"
	"slices"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
	"github.com/toolgen/toolgen/examples/bench/internal/table"
	"github.com/toolgen/toolgen/runtime"
)

// Main runs the benchmark, with the tools that were generated for a seed.
func Main(seed uint64, generated []runtime.Tool, seeded ...Seeded) {
	opts := options.Parse()
	opts.Seed = seed
	all := append(seededWorkloads(seed, generated, seeded), workloads()...)
	if err := run(context.Background(), os.Stdout, all, opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, workloads []workload, opts *options.Options) error {
	if opts.Profile != "" {
		file, err := os.Create(opts.Profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	rows, err := measureRows(ctx, workloads, opts)
	if err != nil {
		return err
	}
	if opts.Chart != "" {
		if err := os.WriteFile(opts.Chart, chart(rows), 0o644); err != nil {
			return err
		}
	}
	tables := report(rows, conditions(opts))
	if opts.Verbose {
		tables = slices.Insert(tables, 0, everyCell("measurements", rows))
	}
	return table.Publish(out, opts.Page, tables...)
}

// measureRows takes one workload at a time, so that the heap of one does not set the pace of another's collector.
func measureRows(ctx context.Context, workloads []workload, opts *options.Options) ([]row, error) {
	var rows []row
	for _, w := range workloads {
		r := newRow(w)
		selected := filter(r.cells, func(c *cell) bool { return opts.Side.MatchString(c.side.name) })
		if !opts.Workload.MatchString(w.name) || len(selected) == 0 || opts.CPU && w.needsWallTime {
			continue
		}
		if err := w.agree(ctx); err != nil {
			return nil, err
		}
		if err := w.measure(ctx, selected, opts); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	if rows == nil {
		return nil, errors.New("nothing matches both -workload and -side")
	}
	return rows, nil
}

func newRow(w workload) row {
	r := row{workload: w}
	for _, s := range w.entrants() {
		r.cells = append(r.cells, &cell{side: s})
	}
	return r
}

func conditions(opts *options.Options) string {
	clock := "wall time"
	if opts.CPU {
		clock = "CPU time"
	}
	return fmt.Sprintf("Measured with seed %d, on %s %s/%s with %d CPUs. Each time is the median of %d samples of %v of %s.",
		opts.Seed, goruntime.Version(), goruntime.GOOS, goruntime.GOARCH, goruntime.GOMAXPROCS(0), opts.Rounds, opts.PerSample, clock)
}
