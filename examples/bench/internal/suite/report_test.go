package suite

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/examples/bench/internal/options"
)

func timed(name string, k kind, ns ...float64) *cell {
	return &cell{side: side{name: name, kind: k}, ns: ns}
}

func TestTheTargetOfEveryCall(t *testing.T) {
	race := func(name string, toolgen, tags, bare float64) row {
		return row{workload{name: name}, []*cell{
			timed("toolgen", ours, toolgen/2, toolgen, 50*toolgen),
			timed("schema", schemaValidator, 5000), timed("tags", tagValidator, tags), timed("bare", bareDecoder, bare),
		}}
	}
	halfMeasured := race("left out", 100, 900, 100)
	halfMeasured.cells = append(halfMeasured.cells, timed("filtered", tagValidator))
	rows := []row{
		race("twice", 100, 400, 100),
		race("not twice", 100, 190, 90),
		race("near unchecked", 100, 110, 100),
		race("far from unchecked", 100, 55, 50),
		halfMeasured,
	}
	wantRows := [][]string{
		{"twice", "4.00×"},
		{"not twice", "**1.90×**"},
		{"near unchecked", "1.10× (at least 1×)"},
		{"far from unchecked", "**0.55×** (at least 1×)"},
		{"left out", ""},
	}
	if diff := cmp.Diff(wantRows, byRow("", rows, of(overPeers)).Rows); diff != "" {
		t.Error(diff)
	}
	wantSummaries := [][]string{
		{"speed", "at least 2×", "**1.46×**", "**0.55×**", "far from unchecked", "**2 of 4**"},
		{"time", "at most 1×", "**1.17×**", "**2.00×**", "far from unchecked", "**2 of 5**"},
	}
	got := summaries("", summary{"speed", overPeers, rows}, summary{"time", toDecoder, rows})
	if diff := cmp.Diff(wantSummaries, got.Rows); diff != "" {
		t.Error(diff)
	}
}

// A ratio that misspelled a side would just be missing from the report.
func TestEveryColumnAndSummaryHasAFigure(t *testing.T) {
	all := workloads()
	for _, size := range seededSizes {
		all = append(all, workload{name: size, about: size, group: seededGroup, sides: fastSides(newTool("search", Search))})
	}
	var rows []row
	for _, w := range all {
		r := newRow(w)
		for _, c := range r.cells {
			c.ns, c.allocs, c.bytes = []float64{1}, []float64{1}, []float64{1}
		}
		rows = append(rows, r)
	}
	summaryRows := map[string]int{"headlines": 7, "the registry": 6}
	for _, table := range report(rows, "") {
		for i, title := range table.Header {
			if !slices.ContainsFunc(table.Rows, func(cells []string) bool { return cells[i] != "" }) {
				t.Errorf("%s: nothing under %q", table.Name, title)
			}
		}
		if len(table.Rows) < summaryRows[table.Name] {
			t.Errorf("a figure is missing from:\n%s", table.Markdown())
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
			Verbose: true, Rounds: 2, PerSample: time.Microsecond,
		})
		return out.String(), err
	}

	out, err := try("good|refusal")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^\| (\w+) +\| (\w+) .*%`).FindAllStringSubmatch(out, -1) {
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
