package suite

import (
	"cmp"
	"math"
	"slices"
)

// A ratio is a figure worked out from one run, and the target that it should meet.
type ratio struct {
	name      string
	workloads []string // nil means all
	figure    figure
	// geomean asks for one figure over all the workloads, in place of one for each.
	geomean bool
	// The target. Zero sets no bound.
	atLeast, atMost float64
}

// A figure reads the cells of one workload. It names the sides that it used, and
// is not ok if a side that it needs was not measured.
type figure func(cells []*cell) (value float64, sides string, ok bool)

// A choice picks out sides, of which the fastest counts.
type choice func(side) bool

func named(name string) choice { return func(s side) bool { return s.name == name } }
func fastest(k kind) choice    { return func(s side) bool { return s.kind == k } }

// pick returns nil unless every candidate was measured: the fastest of some would flatter the other side.
func (wanted choice) pick(cells []*cell) *cell {
	candidates := filter(cells, func(c *cell) bool { return wanted(c.side) })
	if len(candidates) == 0 || len(filter(candidates, (*cell).measured)) < len(candidates) {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *cell) int { return cmp.Compare(median(a.ns), median(b.ns)) })
}

// timeRatio divides the time of one side by that of another.
func timeRatio(dividend, divisor choice) figure {
	return quotient(dividend, divisor, func(c *cell) []float64 { return c.ns })
}

func quotient(dividend, divisor choice, samples func(*cell) []float64) figure {
	return func(cells []*cell) (float64, string, bool) {
		a, b := dividend.pick(cells), divisor.pick(cells)
		if a == nil || b == nil {
			return 0, "", false
		}
		return median(samples(a)) / median(samples(b)), a.side.name + " / " + b.side.name, true
	}
}

// memoryRatio divides the bytes that one side allocates by those of another.
func memoryRatio(dividend, divisor choice) figure {
	return quotient(dividend, divisor, func(c *cell) []float64 { return c.bytes })
}

// allocations is a side's allocations per call, to the nearest whole one.
func allocations(of choice) figure {
	return func(cells []*cell) (float64, string, bool) {
		c := of.pick(cells)
		if c == nil {
			return 0, "", false
		}
		return math.Round(median(c.allocs)), c.side.name, true
	}
}

// An outcome is the value of a ratio on one workload, or on all of them.
type outcome struct {
	workload, sides string
	value           float64
}

// evaluate leaves out what the run did not measure.
func (r ratio) evaluate(cells []*cell) []outcome {
	names := r.workloads
	if names == nil {
		for _, c := range cells {
			names = append(names, c.workload.name)
		}
		names = slices.Compact(names)
	}
	var outcomes []outcome
	logSum := 0.0
	for _, name := range names {
		value, sides, ok := r.figure(filter(cells, func(c *cell) bool { return c.workload.name == name }))
		if ok {
			outcomes = append(outcomes, outcome{workload: name, sides: sides, value: value})
			logSum += math.Log(value)
		}
	}
	switch {
	case !r.geomean:
		return outcomes
	case len(outcomes) < len(names):
		return nil
	default:
		return []outcome{{workload: "geomean", value: math.Exp(logSum / float64(len(names)))}}
	}
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}
