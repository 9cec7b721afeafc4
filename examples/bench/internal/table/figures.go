package table

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// A Target bounds a ratio from one side. The zero Target is always met.
type Target struct{ AtLeast, AtMost float64 }

// Met reports whether value is within the bound.
func (t Target) Met(value float64) bool {
	return value >= t.AtLeast && (t.AtMost == 0 || value <= t.AtMost)
}

func (t Target) String() string {
	switch {
	case t.AtLeast > 0:
		return fmt.Sprintf("at least %.3g×", t.AtLeast)
	case t.AtMost > 0:
		return fmt.Sprintf("at most %.3g×", t.AtMost)
	}
	return ""
}

// Show writes a ratio, in bold if it misses the target.
func (t Target) Show(value float64) string { return Mark(Number(value)+"×", t.Met(value)) }

// Mark makes a figure bold unless it has met its target.
func Mark(figure string, met bool) string {
	if met {
		return figure
	}
	return "**" + figure + "**"
}

// Number keeps three digits, and at most two after the point.
func Number(value float64) string {
	places := 2 - math.Floor(math.Log10(max(value, 1)))
	return strconv.FormatFloat(value, 'f', max(int(places), 0), 64)
}

// Duration keeps three digits of a time.
func Duration(d time.Duration) string {
	value := float64(d)
	for _, unit := range []string{"ns", "µs", "ms"} {
		if value < 1000 {
			return Number(value) + " " + unit
		}
		value /= 1000
	}
	return Number(value) + " s"
}

// Bytes rounds a size down.
func Bytes(n int64) string {
	switch {
	case n < 2<<10:
		return fmt.Sprintf("%d B", max(n, 0))
	case n < 2<<20:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d MiB", n>>20)
}
