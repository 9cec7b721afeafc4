package suite

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
)

func TestReport(t *testing.T) {
	timed := func(workloadName, sideName string, k kind, ns ...float64) *cell {
		return &cell{
			workload: workload{name: workloadName}, side: side{name: sideName, kind: k},
			ns: ns, allocs: []float64{4.02}, bytes: []float64{64},
		}
	}
	cells := []*cell{
		timed("one", "ours", "subject", 90, 5000, 100),
		timed("one", "slow", schemaValidator, 3000),
		timed("one", "quick", schemaValidator, 1500, 1700),
		timed("one", "bare", bareDecoder, 50),
		timed("two", "ours", "subject", 100),
		timed("two", "slow", schemaValidator, 400),
		timed("two", "quick", schemaValidator, 900),
		timed("two", "bare", bareDecoder, 50),
		timed("two", "filtered", bareDecoder),
	}
	ours := named("ours")
	var out strings.Builder
	err := report(&out, cells, []ratio{
		{name: "speed-up", figure: timeRatio(fastest(schemaValidator), ours), atLeast: 15},
		{name: "speed-up", figure: timeRatio(fastest(schemaValidator), ours), geomean: true},
		{name: "cost", figure: timeRatio(ours, fastest(bareDecoder)), atMost: 1.25},
		{name: "cost", figure: timeRatio(ours, fastest(bareDecoder)), geomean: true},
		{name: "allocations", workloads: []string{"one"}, figure: allocations(ours), atMost: 4},
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = `workload side kind ns/op spread allocs/op B/op
one ours subject 100 10.0% 4 64
one slow schema validator 3000 0.0% 4 64
one quick schema validator 1600 6.2% 4 64
one bare bare decoder 50 0.0% 4 64
two ours subject 100 0.0% 4 64
two slow schema validator 400 0.0% 4 64
two quick schema validator 900 0.0% 4 64
two bare bare decoder 50 0.0% 4 64

figure workload sides value target
speed-up one quick / ours 16.00 at least 15: met
speed-up two slow / ours 4.00 at least 15: MISSED
speed-up geomean 8.00 none
cost one ours / bare 2.00 at most 1.25: MISSED
allocations one ours 4.00 at most 4: met
`
	if diff := cmp.Diff(want, regexp.MustCompile(` +`).ReplaceAllString(out.String(), " ")); diff != "" {
		t.Error(diff)
	}
}

// A ratio that misspelled a side or a workload would just be missing from the report.
func TestRatiosNameWhatExists(t *testing.T) {
	cells := cellsOf(workloads())
	for _, c := range cells {
		c.ns, c.allocs, c.bytes = []float64{1}, []float64{1}, []float64{1}
	}
	for _, r := range ratios[6:] { // the seeded workloads need a program of their own
		got := len(r.evaluate(cells))
		if got == 0 || (!r.geomean && got < len(r.workloads)) {
			t.Errorf("%q names a side or a workload that does not exist", r.name)
		}
	}
}

func TestRunTimesWhatIsSelected(t *testing.T) {
	both := []side{fake("a", schemaValidator, `1`), fake("b", bareDecoder, `1`), fake("skipped", schemaValidator, `1`)}
	all := []workload{
		{name: "good", sides: both},
		{name: "refusal", sides: both, args: "bad", refused: true},
		{name: "broken", sides: both, args: "bad"},
	}
	try := func(workloadPattern string) (string, error) {
		var out strings.Builder
		err := run(t.Context(), &out, all, &options.Options{
			Workload: *regexp.MustCompile(workloadPattern), Side: *regexp.MustCompile("^[ab]$"),
			Rounds: 2, PerSample: time.Microsecond,
		})
		return out.String(), err
	}

	out, err := try("good|refusal")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^(\w+) +(\w+) .*%`).FindAllStringSubmatch(out, -1) {
		rows = append(rows, row[1]+"/"+row[2])
	}
	if diff := cmp.Diff([]string{"good/a", "good/b", "refusal/a"}, rows); diff != "" {
		t.Errorf("%s\nin:\n%s", diff, out)
	}
	for _, pattern := range []string{"broken", "absent"} {
		if out, err := try(pattern); err == nil || out != "" {
			t.Errorf("-workload %s printed %q with the error %v, want only an error", pattern, out, err)
		}
	}
}
