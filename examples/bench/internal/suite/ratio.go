package suite

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// A row is a workload and the cells of its sides.
type row struct {
	workload
	cells []*cell
}

// A choice picks out sides, of which the fastest counts.
type choice func(side) bool

func named(name string) choice { return func(s side) bool { return s.name == name } }

func fastest(kinds ...kind) choice {
	return func(s side) bool { return slices.Contains(kinds, s.kind) }
}

// pick returns nil unless every candidate was measured: the fastest of some would flatter the other side.
func (r row) pick(wanted choice) *cell {
	candidates := filter(r.cells, func(c *cell) bool { return wanted(c.side) })
	if len(candidates) == 0 || len(filter(candidates, (*cell).measured)) < len(candidates) {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *cell) int { return cmp.Compare(median(a.ns), median(b.ns)) })
}

// A ratio divides the time of one side by that of another.
type ratio struct {
	title             string
	dividend, divisor choice
	target            table.Target
	// targetOn, if set, gives the target on one row.
	targetOn func(row) table.Target
	// ofMemory divides allocated bytes instead.
	ofMemory bool
}

// An outcome is the value of a ratio on one row.
type outcome struct {
	workload string
	value    float64
	target   table.Target
}

// on is not ok if a side that it needs was not measured.
func (q ratio) on(r row) (_ outcome, ok bool) {
	a, b := r.pick(q.dividend), r.pick(q.divisor)
	if a == nil || b == nil {
		return outcome{}, false
	}
	o := outcome{r.name, median(a.ns) / median(b.ns), q.target}
	if q.ofMemory {
		o.value = median(a.bytes) / median(b.bytes)
	}
	if q.targetOn != nil {
		o.target = q.targetOn(r)
	}
	return o, true
}

func (q ratio) onEach(rows []row) []outcome {
	var outcomes []outcome
	for _, r := range rows {
		if o, ok := q.on(r); ok {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// typical is the geometric mean, which weighs twice as fast and twice as slow alike.
func typical(outcomes []outcome) float64 {
	sum := 0.0
	for _, o := range outcomes {
		sum += math.Log(o.value)
	}
	return math.Exp(sum / float64(len(outcomes)))
}

func (q ratio) worst(outcomes []outcome) outcome {
	byValue := func(a, b outcome) int { return cmp.Compare(a.value, b.value) }
	if q.target.AtLeast > 0 {
		return slices.MinFunc(outcomes, byValue)
	}
	return slices.MaxFunc(outcomes, byValue)
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}
