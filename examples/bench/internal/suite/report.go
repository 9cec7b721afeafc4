package suite

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// report prints the medians, then each ratio beside its target.
func report(out io.Writer, cells []*cell, ratios []ratio) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "workload\tside\tkind\t%11s\tspread\t%9s\t%10s\n", "ns/op", "allocs/op", "B/op")
	for _, c := range filter(cells, (*cell).measured) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%11.0f\t%5.1f%%\t%9.0f\t%10.0f\n", c.workload.name, c.side.name, c.side.kind,
			median(c.ns), 100*spread(c.ns), median(c.allocs), median(c.bytes))
	}
	fmt.Fprintf(table, "\nfigure\tworkload\tsides\t%7s\ttarget\n", "value")
	for _, r := range ratios {
		for _, o := range r.evaluate(cells) {
			fmt.Fprintf(table, "%s\t%s\t%s\t%7.2f\t%s\n", r.name, o.workload, o.sides, o.value, r.verdict(o.value))
		}
	}
	return table.Flush()
}

// verdict states the target, and whether value meets it.
func (r ratio) verdict(value float64) string {
	var bounds []string
	met := true
	if r.atLeast > 0 {
		bounds = append(bounds, fmt.Sprintf("at least %g", r.atLeast))
		met = value >= r.atLeast
	}
	if r.atMost > 0 {
		bounds = append(bounds, fmt.Sprintf("at most %g", r.atMost))
		met = met && value <= r.atMost
	}
	switch {
	case bounds == nil:
		return "none"
	case met:
		return strings.Join(bounds, ", ") + ": met"
	default:
		return strings.Join(bounds, ", ") + ": MISSED"
	}
}
