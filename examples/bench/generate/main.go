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

	"github.com/toolgen/toolgen/examples/bench/internal/table"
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

// A row is one figure. One with no target need not be a ratio.
type row struct {
	name, detail string
	value        float64
	target       table.Target
}

func (r row) show() string {
	if r.target == (table.Target{}) {
		return table.Number(r.value)
	}
	return r.target.Show(r.value)
}

func main() {
	only := flag.String("only", "one,many,scale,size", "`names` of the measurements to take")
	cold := flag.Bool("cold", false, "also measure with an empty build cache, which takes minutes")
	rounds := flag.Int("rounds", 5, "how often each side runs, in turn; the median counts")
	keep := flag.Bool("keep", false, "keep the modules that were measured, and print where")
	page := flag.String("page", "", table.PageUsage)
	flag.Parse()
	wanted := strings.Split(*only, ",")
	if *cold {
		wanted = append(wanted, "cold")
	}
	if err := measure(wanted, max(*rounds, 1), *keep, *page); err != nil {
		log.Fatal(err)
	}
}

func measure(wanted []string, rounds int, keep bool, page string) error {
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
	figures := table.Table{Name: "generating", Header: []string{"figure", "value", "target", "from"}}
	taken := 0
	for _, m := range measurements {
		if !slices.Contains(wanted, m.name) {
			continue
		}
		taken++
		for _, r := range m.run(l) {
			figures.Add(r.name, r.show(), r.target.String(), r.detail)
		}
		if l.err != nil {
			return l.err
		}
	}
	if taken < len(wanted) {
		return fmt.Errorf("-only takes one, many, scale, size and cold, each once; got %s", strings.Join(wanted, ","))
	}
	return table.Publish(os.Stdout, page, figures)
}
