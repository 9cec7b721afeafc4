// Package options has the flags of the benchmark, which the command that builds it reads too.
package options

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// Options says what to time, and for how long.
type Options struct {
	Seed                 uint64
	Workload, Side       regexp.Regexp
	Rounds               int
	PerSample            time.Duration
	Calls                int
	CPU                  bool
	Verbose              bool
	Chart, Page, Profile string
}

// Parse reads the command line, and exits if it is wrong.
func Parse() *Options {
	var o Options
	everything := regexp.MustCompile("")
	flag.Uint64Var(&o.Seed, "seed", 1, "make the seeded workloads from this `number`")
	flag.TextVar(&o.Workload, "workload", everything, "time only the workloads whose names match this `regexp`")
	flag.TextVar(&o.Side, "side", everything, "time only the sides whose names match this `regexp`")
	flag.IntVar(&o.Rounds, "count", 9, "samples of each side on each workload")
	flag.DurationVar(&o.PerSample, "time", 15*time.Millisecond, "length of one sample")
	flag.IntVar(&o.Calls, "calls", 0, "make this many calls in a sample, whatever they take, as for counting instructions")
	flag.BoolVar(&o.CPU, "cpu", false, "count CPU time and not wall time, which is steadier on a busy machine")
	flag.BoolVar(&o.Verbose, "v", false, "also print the time and the allocations of every side")
	flag.StringVar(&o.Page, "page", "", table.PageUsage)
	flag.StringVar(&o.Chart, "chart", "", "draw the chart in this SVG `file`")
	flag.StringVar(&o.Profile, "cpuprofile", "", "write a CPU profile to this `file`; its samples are labelled by workload and side")
	flag.Parse()
	if flag.NArg() > 0 || o.Rounds < 1 || o.PerSample <= 0 || o.Calls < 0 {
		fmt.Fprintln(os.Stderr, "bench: want flags only, and a -count, -time and -calls above zero")
		flag.Usage()
		os.Exit(2)
	}
	return &o
}
