// Package suite has the benchmark's workloads, the sides that are timed on them, and the targets.
// A workload is one entry in workloads.go, a side one in sides.go, and a ratio with its target one in targets.go.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	goruntime "runtime"
	"runtime/pprof"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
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
	cells := cellsOf(workloads)
	selected := filter(cells, func(c *cell) bool {
		return opts.Workload.MatchString(c.workload.name) && opts.Side.MatchString(c.side.name)
	})
	if len(selected) == 0 {
		return errors.New("nothing matches both -workload and -side")
	}
	for _, w := range workloads {
		if opts.Workload.MatchString(w.name) {
			if err := w.agree(ctx); err != nil {
				return err
			}
		}
	}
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

	fmt.Fprintf(out, "%s %s/%s, %d CPUs, seed %d: medians of %d samples of %v\n\n", goruntime.Version(),
		goruntime.GOOS, goruntime.GOARCH, goruntime.GOMAXPROCS(0), opts.Seed, opts.Rounds, opts.PerSample)
	// One workload at a time, so that the heap of one does not set the pace of another's collector.
	for _, w := range workloads {
		if err := measure(ctx, filter(selected, func(c *cell) bool { return c.workload.name == w.name }), opts); err != nil {
			return err
		}
	}
	if opts.Chart != "" {
		if err := os.WriteFile(opts.Chart, chart(cells), 0o644); err != nil {
			return err
		}
	}
	return report(out, cells, ratios)
}

func cellsOf(workloads []workload) []*cell {
	var cells []*cell
	for _, w := range workloads {
		for _, s := range w.entrants() {
			cells = append(cells, &cell{workload: w, side: s})
		}
	}
	return cells
}
