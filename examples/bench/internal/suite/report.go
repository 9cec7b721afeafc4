package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// report lays out the figures of a run. What was not measured is left out.
func report(rows []row, conditions string) []table.Table {
	seeded, fixed, served := inGroup(rows, seededGroup), inGroup(rows, fixedGroup), inGroup(rows, servedGroup)
	calls, tenfold, own := slices.Concat(seeded, fixed), inGroup(rows, tenfoldGroup), inGroup(rows, ownGroup)

	headlines := summaries("headlines",
		summary{"seeded: " + toDecoder.title, toDecoder, seeded},
		summary{"seeded: " + overTags.title, overTags, seeded},
		summary{"seeded: " + overSchema.title, overSchema, seeded},
		summary{"every call: " + overPeers.title, overPeers, calls},
		summary{"MCP and REST: " + overPeers.title, overPeers, served},
		summary{"time of a hand-built tool against a generated one", handBuiltCost, calls},
		summary{"time at ten times the size", timeGrowth, tenfold},
	)
	headlines.Note = conditions

	return []table.Table{
		byRow("seeded workloads", seeded, about, size, timeOf(toolgen),
			of(toDecoder), of(overTags), of(overSchema), of(overPeers), of(handBuiltCost)),
		bySize(seeded),
		byRow("fixed workloads", fixed, about, timeOf(toolgen), of(toDecoder.untargeted()),
			of(speedOver("eino", named("eino"), noTarget)), of(overSchema.untargeted()), of(overPeers), of(handBuiltCost)),
		byRow("servers", served, timeOf(toolgen), of(speedOver("go-sdk", named("go-sdk"), noTarget)),
			of(speedOver("mcp-go", named("mcp-go"), noTarget)), of(overPeers)),
		byRow("features", inGroup(rows, featureGroup), featureColumns()...),
		byRow("ten times the size", tenfold, about, of(timeGrowth), of(growthOf("the peer's time", "peer", false, noTarget)),
			of(memoryGrowth), of(growthOf("the peer's memory", "peer", true, noTarget))),
		summaries("the registry",
			summary{"time of a call with a hook, against one without", hookCost, fixed},
			summary{"time of `CallAll` of 8, against one call", costOf("CallAll of 8", noTarget), fixed},
			summary{"time of a call with four repairs, against a clean one", costOf("repaired", noTarget), own},
			summary{"time of a cache hit, against a call of an empty tool", hitCost, own},
			summary{"time of a call among 10,000 tools, against one alone", crowdCost, own},
			summary{"calls a second on two cores, against one", twoCores, own},
		),
		everyCell("listing in process", inGroup(rows, listingGroup)),
		headlines,
	}
}

func inGroup(rows []row, g group) []row {
	return filter(rows, func(r row) bool { return r.group == g })
}

// A summary is one ratio over all of some rows.
type summary struct {
	title string
	ratio ratio
	rows  []row
}

func summaries(name string, all ...summary) table.Table {
	t := table.Table{Name: name, Header: []string{"figure", "target", "typical", "worst", "worst on", "rows that miss"}}
	for _, s := range all {
		outcomes := s.ratio.onEach(s.rows)
		if len(outcomes) == 0 {
			continue
		}
		target, worst := s.ratio.target, s.ratio.worst(outcomes)
		t.Add(s.title, target.String(), target.Show(typical(outcomes)), worst.target.Show(worst.value), worst.workload, misses(outcomes))
	}
	return t
}

func misses(outcomes []outcome) string {
	missed := filter(outcomes, func(o outcome) bool { return !o.target.Met(o.value) })
	if outcomes[0].target == noTarget {
		return ""
	}
	return table.Mark(fmt.Sprintf("%d of %d", len(missed), len(outcomes)), len(missed) == 0)
}

// bySize sums up the seeded rows of each size.
func bySize(seeded []row) table.Table {
	ratios := []ratio{toDecoder, overTags, overSchema}
	t := table.Table{Name: "seeded workloads by size", Header: []string{"typical (worst)"}}
	for _, q := range ratios {
		t.Header = append(t.Header, of(q).title)
	}
	for _, size := range seededSizes {
		cells := []string{size}
		for _, q := range ratios {
			text := ""
			if outcomes := q.onEach(ofSize(seeded, size)); len(outcomes) > 0 {
				text = fmt.Sprintf("%s (%s)", q.target.Show(typical(outcomes)), q.target.Show(q.worst(outcomes).value))
			}
			cells = append(cells, text)
		}
		if strings.Join(cells[1:], "") != "" {
			t.Add(cells...)
		}
	}
	return t
}

var seededSizes = []string{"small", "medium", "large", "result"}

func ofSize(seeded []row, size string) []row {
	return filter(seeded, func(r row) bool { return strings.HasSuffix(r.name, size) })
}

// A column gives "" where a row has nothing for it.
type column struct {
	title string
	text  func(row) string
}

var (
	about = column{"what it is", func(r row) string { return r.about }}
	size  = column{"arguments", func(r row) string { return table.Bytes(int64(len(r.args))) }}
)

func timeOf(wanted choice) column {
	return column{"time", func(r row) string {
		c := r.pick(wanted)
		if c == nil {
			return ""
		}
		return table.Duration(time.Duration(median(c.ns)))
	}}
}

// of shows a ratio. A row's own target stands beside its value, and the usual one in the title.
func of(q ratio) column {
	title := q.title
	if q.target != noTarget {
		title += ", " + q.target.String()
	}
	return column{title, func(r row) string {
		o, ok := q.on(r)
		switch {
		case !ok:
			return ""
		case o.target != q.target:
			return fmt.Sprintf("%s (%s)", o.target.Show(o.value), o.target)
		}
		return o.target.Show(o.value)
	}}
}

func byRow(name string, rows []row, columns ...column) table.Table {
	t := table.Table{Name: name, Header: []string{"workload"}}
	for _, c := range columns {
		t.Header = append(t.Header, c.title)
	}
	for _, r := range rows {
		cells := []string{r.name}
		for _, c := range columns {
			cells = append(cells, c.text(r))
		}
		t.Add(cells...)
	}
	return t
}

// everyCell has the measurements that the ratios come from.
func everyCell(name string, rows []row) table.Table {
	t := table.Table{Name: name, Header: []string{"workload", "side", "ns", "spread", "allocations", "bytes"}}
	for _, r := range rows {
		for _, c := range filter(r.cells, (*cell).measured) {
			whole := func(samples []float64) string { return fmt.Sprintf("%.0f", median(samples)) }
			t.Add(r.name, c.side.name, whole(c.ns), fmt.Sprintf("%.1f%%", 100*spread(c.ns)), whole(c.allocs), whole(c.bytes))
		}
	}
	return t
}
