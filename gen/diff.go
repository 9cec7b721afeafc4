package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

const diffContext = 3

// Diff returns the change as the hunks of a unified diff.
func (c Change) Diff() string {
	var d lineDiff
	cmp.Equal(linesOf(c.Old), linesOf(c.New), cmp.Reporter(&d))
	return d.hunks()
}

// linesOf never returns nil, which cmp would not compare line by line.
func linesOf(data []byte) []string {
	lines := []string{}
	for line := range strings.Lines(string(plain(data))) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// A lineDiff records how cmp pairs two lists of lines. cmp's own report quotes
// them, or cuts them into runs of bytes, and differs between runs.
type lineDiff struct {
	step cmp.PathStep
	// lines start with a space, - or +.
	lines, added []string
}

func (d *lineDiff) PushStep(step cmp.PathStep) { d.step = step }
func (d *lineDiff) PopStep()                   {}

func (d *lineDiff) Report(result cmp.Result) {
	if _, isLine := d.step.(cmp.SliceIndex); !isLine {
		return
	}
	before, after := d.step.Values()
	if result.Equal() {
		d.lines, d.added = append(append(d.lines, d.added...), " "+before.String()), nil
		return
	}
	if before.IsValid() {
		d.lines = append(d.lines, "-"+before.String())
	}
	if after.IsValid() {
		d.added = append(d.added, "+"+after.String())
	}
}

func (d *lineDiff) hunks() string {
	lines := append(d.lines, d.added...) //nolint:gocritic // d is done with
	shown := func(i int) bool {
		return slices.ContainsFunc(lines[max(i-diffContext, 0):min(i+diffContext+1, len(lines))], func(line string) bool { return line[0] != ' ' })
	}
	var out strings.Builder
	var before, after int // lines passed on each side
	pass := func(line string) {
		if line[0] != '+' {
			before++
		}
		if line[0] != '-' {
			after++
		}
	}
	for i := 0; i < len(lines); {
		if !shown(i) {
			pass(lines[i])
			i++
			continue
		}
		start, oldStart, newStart := i, before, after
		for ; i < len(lines) && shown(i); i++ {
			pass(lines[i])
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s\n",
			min(oldStart+1, before), before-oldStart, min(newStart+1, after), after-newStart, strings.Join(lines[start:i], "\n"))
	}
	return out.String()
}
