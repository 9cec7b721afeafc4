// Generate measures the toolgen command, and prints each figure beside its target.
//
// Run it in the module examples/bench: go run ./generate
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

var measurements = []struct {
	name string
	run  func(*lab) []row
}{
	{"one", onePackage},
	{"many", manyPackages},
	{"scale", manyTools},
	{"size", costPerTool},
	{"cold", coldCache},
}

// A row is one figure. If both are zero, it has no target.
type row struct {
	name, detail    string
	value           float64
	atLeast, atMost float64
}

func (r row) verdict() string {
	outcome := map[bool]string{true: "met", false: "MISSED"}
	switch {
	case r.atLeast > 0:
		return fmt.Sprintf("at least %g: %s", r.atLeast, outcome[r.value >= r.atLeast])
	case r.atMost > 0:
		return fmt.Sprintf("at most %g: %s", r.atMost, outcome[r.value <= r.atMost])
	}
	return "none"
}

func main() {
	only := flag.String("only", "one,many,scale,size", "`names` of the measurements to take")
	cold := flag.Bool("cold", false, "also measure with an empty build cache, which takes minutes")
	rounds := flag.Int("rounds", 5, "how often each side runs, in turn; the median counts")
	keep := flag.Bool("keep", false, "keep the modules that were measured, and print where")
	flag.Parse()
	wanted := strings.Split(*only, ",")
	if *cold {
		wanted = append(wanted, "cold")
	}
	if err := measure(wanted, max(*rounds, 1), *keep); err != nil {
		log.Fatal(err)
	}
}

func measure(wanted []string, rounds int, keep bool) error {
	dir, err := os.MkdirTemp("", "toolgen-bench")
	if err != nil {
		return err
	}
	if keep {
		fmt.Println(dir)
	} else {
		defer os.RemoveAll(dir)
	}
	l := newLab(dir, rounds)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "figure\t%8s\ttarget\tfrom\n", "value")
	taken := 0
	for _, m := range measurements {
		if !slices.Contains(wanted, m.name) {
			continue
		}
		taken++
		for _, r := range m.run(l) {
			fmt.Fprintf(table, "%s\t%8.2f\t%s\t%s\n", r.name, r.value, r.verdict(), r.detail)
		}
		if l.err != nil {
			return l.err
		}
	}
	if taken < len(wanted) {
		return fmt.Errorf("-only takes one, many, scale, size and cold, each once; got %s", strings.Join(wanted, ","))
	}
	return table.Flush()
}
