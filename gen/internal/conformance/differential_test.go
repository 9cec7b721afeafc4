package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/conformance/oracle"
)

var (
	seed      = flag.Uint64("seed", 1, "of the first random program")
	programs  = flag.Int("programs", 3, "how many random programs to compile")
	instances = flag.Int("instances", 12000, "how many arguments to try, over all programs")
)

func TestDifferential(t *testing.T) {
	m := newModule(t, "")
	var imports, cases strings.Builder
	for n := *seed; n < *seed+uint64(*programs); n++ {
		p := newProgram(n)
		m.write(fmt.Sprintf("p%d/tools.go", n), p.source(n))
		m.write(fmt.Sprintf("p%d/twin/twin.go", n), p.twin())
		fmt.Fprintf(&imports, "import \"%s/p%d\"\n", scratchPath, n)
		fmt.Fprintf(&cases, "p%d.Subjects(),", n)
	}
	for _, p := range m.generate() {
		for _, d := range p.Diagnostics {
			if !d.Warning {
				t.Error(d)
			}
		}
	}
	m.write("main.go", fmt.Sprintf(differentialMain, &imports, *seed, *instances, &cases))

	var report oracle.Report
	check(t, json.Unmarshal(m.run(), &report))
	for _, text := range report.Disagreements {
		t.Error(text)
	}
	t.Log(strconv.Itoa(report.Instances), "instances:", report.Outcomes)
	// A run that only ever refused, or only ever accepted, would prove little.
	for outcome, percent := range map[oracle.Outcome]int{oracle.Accepted: 20, oracle.Repaired: 2, oracle.Refused: 15, oracle.Cached: 10} {
		if 100*report.Outcomes[outcome] < percent*report.Instances {
			t.Errorf("under %d%% of instances were %s", percent, outcome)
		}
	}
}

const differentialMain = `package main

import (
	"encoding/json"
	"os"
	"slices"

	"` + project + `/gen/internal/conformance/oracle"
)

%s
func main() { json.NewEncoder(os.Stdout).Encode(oracle.Explore(%d, %d, slices.Concat(%s))) }
`
