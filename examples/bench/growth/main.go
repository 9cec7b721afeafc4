// Growth runs inputs that are cheap to send and could be costly to handle, each at
// one size and at ten times that, or at a stated limit if that comes first. Every
// run is a process of its own, under a cap on its memory.
//
//	go run ./growth
//	go run ./growth -only 'anyOf|oneOf'
//
// It exits with status 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// The targets.
const (
	memoryCap    = 1 << 30
	mostGrowth   = 12.0 // of time and of allocated bytes
	overStandard = 2.0  // live memory, against encoding/json's
	refusalTime  = time.Second
)

// An input is one row of the table.
type input struct {
	name        string
	size, limit int // the larger run has ten times the size, up to limit if that is set
	prepare     func(size int) (*job, error)
	refused     bool
	maxLive     int64 // if it is set, a bound on what stays in memory
	needsRedis  bool
}

// A job is an input of one size, ready to run.
type job struct {
	run func() error
	// once is set if a second run would find the first one's work done.
	once bool
	// standard decodes the same input with encoding/json, for comparison. It may be nil.
	standard func() (any, error)
}

func inputs() []input {
	return slices.Concat(argumentInputs, storeInputs, mcpInputs, generatorInputs)
}

func (in input) larger() int {
	if in.limit == 0 {
		return 10 * in.size
	}
	return min(10*in.size, in.limit)
}

var redisAddress = flag.String("redis", "", "for a child process: the `address` of the parent's Redis")

func main() {
	var only regexp.Regexp
	flag.TextVar(&only, "only", regexp.MustCompile(""), "run only the inputs whose names match this `regexp`")
	child := flag.String("child", "", "for a child process: the `name` of its input")
	size := flag.Int("size", 0, "for a child process: the size of its input")
	flag.Parse()
	log.SetFlags(0)
	if *child != "" {
		if err := runAsChild(*child, *size); err != nil {
			log.Fatal(err)
		}
		return
	}
	missed, err := report(slices.DeleteFunc(inputs(), func(in input) bool { return !only.MatchString(in.name) }))
	if err != nil {
		log.Fatal(err)
	}
	if missed > 0 {
		log.Fatalf("%d inputs miss a target", missed)
	}
}

func report(inputs []input) (missed int, err error) {
	if err := proveCap(); err != nil {
		return 0, err
	}
	if slices.ContainsFunc(inputs, func(in input) bool { return in.needsRedis }) {
		stop, err := startRedis()
		if err != nil {
			return 0, err
		}
		defer stop()
	}
	fmt.Printf("Targets: processor time and allocated bytes grow at most %g times;\n", mostGrowth)
	fmt.Printf("live memory is within %g times encoding/json's, or a store's bound; a refusal takes at most %v.\n\n", overStandard, refusalTime)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "input\tsizes\ttime\tgrowth\tallocated\tgrowth\tpeak\tlive\trefusal\ttargets")
	for _, in := range inputs {
		row, met := measureRow(in)
		fmt.Fprintln(table, in.name+"\t"+row)
		if !met {
			missed++
		}
	}
	return missed, table.Flush()
}

func measureRow(in input) (row string, met bool) {
	sizes := fmt.Sprintf("%d, %d", in.size, in.larger())
	unmeasured := sizes + strings.Repeat("\t", 8)
	if in.needsRedis && *redisAddress == "" {
		return unmeasured + "not run: redis-server is not on PATH", true
	}
	small, err := spawn(in.name, in.size)
	if err != nil {
		return unmeasured + "MISSED at the smaller size: " + err.Error(), false
	}
	large, err := spawn(in.name, in.larger())
	if err != nil {
		return unmeasured + "MISSED at the larger size: " + err.Error(), false
	}

	var misses []string
	check := func(target string, holds bool) {
		if !holds {
			misses = append(misses, target)
		}
	}
	timeGrowth, memoryGrowth := ratio(large.CPU, small.CPU), ratio(large.Allocated, small.Allocated)
	check("time", timeGrowth <= mostGrowth)
	check("allocation", memoryGrowth <= mostGrowth)
	check("the cap", large.Peak <= memoryCap)
	live, refusal := showBytes(large.Live), ""
	if large.StandardLive > 0 {
		worst := max(ratio(small.Live, small.StandardLive), ratio(large.Live, large.StandardLive))
		live += fmt.Sprintf(", %.2fx encoding/json", worst)
		check("live memory", worst <= overStandard)
	}
	if in.maxLive > 0 {
		live += " of " + showBytes(in.maxLive)
		check("live memory", max(small.Live, large.Live) <= in.maxLive)
	}
	if in.refused {
		refusal = showTime(max(small.Wall, large.Wall))
		check("refusal", max(small.Wall, large.Wall) <= refusalTime)
	}
	verdict := "met"
	if misses != nil {
		verdict = "MISSED: " + strings.Join(misses, ", ")
	}
	return fmt.Sprintf("%s\t%s, %s\t%.1fx\t%s, %s\t%.1fx\t%s\t%s\t%s\t%s", sizes,
		showTime(small.CPU), showTime(large.CPU), timeGrowth, showBytes(small.Allocated), showBytes(large.Allocated), memoryGrowth,
		showBytes(large.Peak), live, refusal, verdict), misses == nil
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(max(b, 1)) }

func showTime(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return d.Round(time.Microsecond).String()
	case d < 100*time.Millisecond:
		return d.Round(100 * time.Microsecond).String()
	}
	return d.Round(10 * time.Millisecond).String()
}

func showBytes(n int64) string {
	if n < 2<<20 {
		return fmt.Sprintf("%d KiB", max(n, 0)>>10)
	}
	return fmt.Sprintf("%d MiB", n>>20)
}
