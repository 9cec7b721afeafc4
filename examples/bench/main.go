// Bench times tool calls, from JSON arguments to a JSON result, through several
// libraries. It checks that they agree, interleaves them, and prints medians and
// ratios. Only ratios within one run mean anything.
//
//	go run .
//	go run . -workload 'small|medium' -side sonic -time 50ms
//
// A workload is one entry in workloads.go, a side one in sides.go, and a ratio with
// its target one in targets.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"time"
)

const (
	fullRun       = 3 * time.Minute
	longestSample = 250 * time.Millisecond
)

type options struct {
	workload, side regexp.Regexp
	rounds         int
	chart          string
	perSample      time.Duration
}

func main() {
	var opts options
	everything := regexp.MustCompile("")
	flag.TextVar(&opts.workload, "workload", everything, "time only the workloads whose names match this `regexp`")
	flag.TextVar(&opts.side, "side", everything, "time only the sides whose names match this `regexp`")
	flag.IntVar(&opts.rounds, "count", 11, "samples of each side on each workload")
	flag.DurationVar(&opts.perSample, "time", 0,
		fmt.Sprintf("length of one sample (default %v, or less to fit the run into %v)", longestSample, fullRun))
	flag.StringVar(&opts.chart, "chart", "", "draw the four basic workloads in this SVG `file`")
	flag.Parse()
	if flag.NArg() > 0 || opts.rounds < 1 || opts.perSample < 0 {
		fmt.Fprintln(os.Stderr, "bench: want flags only, a -count of at least 1 and a -time that is not negative")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, workloads(), &opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, workloads []workload, opts *options) error {
	cells := cellsOf(workloads)
	selected := filter(cells, func(c *cell) bool {
		return opts.workload.MatchString(c.workload.name) && opts.side.MatchString(c.side.name)
	})
	if len(selected) == 0 {
		return errors.New("nothing matches both -workload and -side")
	}
	for _, w := range workloads {
		if opts.workload.MatchString(w.name) {
			if err := w.agree(ctx); err != nil {
				return err
			}
		}
	}

	samples := time.Duration(len(selected) * opts.rounds)
	perSample := opts.perSample
	if perSample == 0 {
		perSample = min(longestSample, fullRun/samples).Round(time.Millisecond)
	}
	fmt.Fprintf(out, "%s %s/%s, %d CPUs: medians of %d samples of %v, about %v in all\n\n", runtime.Version(),
		runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), opts.rounds, perSample, (samples * perSample).Round(time.Second))
	// One workload at a time, so that the heap of one does not set the pace of another's collector.
	for _, w := range workloads {
		if err := measure(ctx, filter(selected, func(c *cell) bool { return c.workload.name == w.name }), opts.rounds, perSample); err != nil {
			return err
		}
	}
	if opts.chart != "" {
		if err := os.WriteFile(opts.chart, chart(cells), 0o644); err != nil {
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
