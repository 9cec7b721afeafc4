// Growth runs inputs that are cheap to send and could be costly to handle, each at
// one size and at ten times that, or at a stated limit if that comes first. Every
// run is a process of its own, under a cap on its memory.
//
//	go run ./growth
//	go run ./growth -only 'anyOf|oneOf'
//
// It exits with status 1 if an input fails or passes the cap. Other misses are only marked.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// The targets.
const (
	memoryCap   = 1 << 30
	refusalTime = time.Second
)

var (
	mostGrowth   = table.Target{AtMost: 12} // of time and of allocated bytes
	overStandard = table.Target{AtMost: 2}  // live memory, against encoding/json's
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
	page := flag.String("page", "", table.PageUsage)
	flag.Parse()
	log.SetFlags(0)
	if *child != "" {
		if err := runAsChild(*child, *size); err != nil {
			log.Fatal(err)
		}
		return
	}
	selected := slices.DeleteFunc(inputs(), func(in input) bool { return !only.MatchString(in.name) })
	if err := report(selected, *page); err != nil {
		log.Fatal(err)
	}
}

func report(inputs []input, page string) error {
	if err := proveCap(); err != nil {
		return err
	}
	if slices.ContainsFunc(inputs, func(in input) bool { return in.needsRedis }) {
		stop, err := startRedis()
		if err != nil {
			return err
		}
		defer stop()
	}
	rows := table.Table{
		Name:   "below the limits",
		Header: []string{"input", "sizes", "time grows", "allocation grows", "stays in memory", "refused in"},
		Note: fmt.Sprintf("Growth should be %v, and a refusal take at most %v. What stays in memory should be within "+
			"a store's bound, or %v what `encoding/json` keeps.", mostGrowth, refusalTime, overStandard),
	}
	var failures []error
	for _, in := range inputs {
		cells, err := measureRow(in)
		if err != nil {
			cells = []string{"**failed**"}
			failures = append(failures, fmt.Errorf("%s: %w", in.name, err))
		}
		rows.Add(append([]string{in.name}, cells...)...)
	}
	return errors.Join(table.Publish(os.Stdout, page, rows), errors.Join(failures...))
}

func measureRow(in input) ([]string, error) {
	if in.needsRedis && *redisAddress == "" {
		return []string{"not run: redis-server is not on PATH"}, nil
	}
	small, err := spawn(in.name, in.size)
	if err != nil {
		return nil, fmt.Errorf("at the smaller size: %w", err)
	}
	large, err := spawn(in.name, in.larger())
	if err != nil {
		return nil, fmt.Errorf("at the larger size: %w", err)
	}
	if large.Peak > memoryCap {
		return nil, fmt.Errorf("it took %s, which is past the cap", table.Bytes(large.Peak))
	}

	live, refusal := table.Bytes(large.Live), ""
	if large.StandardLive > 0 {
		worst := max(ratio(small.Live, small.StandardLive), ratio(large.Live, large.StandardLive))
		live += ", " + overStandard.Show(worst) + " `encoding/json`"
	}
	if in.maxLive > 0 {
		live = table.Mark(live, max(small.Live, large.Live) <= in.maxLive) + " of " + table.Bytes(in.maxLive)
	}
	if in.refused {
		slowest := max(small.Wall, large.Wall)
		refusal = table.Mark(table.Duration(slowest), slowest <= refusalTime)
	}
	return []string{
		fmt.Sprintf("%d, %d", in.size, in.larger()),
		mostGrowth.Show(ratio(large.CPU, small.CPU)) + " to " + table.Duration(large.CPU),
		mostGrowth.Show(ratio(large.Allocated, small.Allocated)) + " to " + table.Bytes(large.Allocated),
		live, refusal,
	}, nil
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(max(b, 1)) }
