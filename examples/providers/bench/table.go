package main

import (
	"fmt"
	"io"
	"time"
)

// writeHeader starts a Markdown table of two times and their ratio.
func writeHeader(out io.Writer, row, first, second, ratio string) {
	fmt.Fprintf(out, "\n| %s | %s | %s | %s | target | |\n|---|--:|--:|--:|--:|---|\n", row, first, second, ratio)
}

func writeRow(out io.Writer, name string, first, second time.Duration, target float64, met bool) {
	verdict := "missed"
	if met {
		verdict = "met"
	}
	ratio := float64(second) / float64(first)
	fmt.Fprintf(out, "| %s | %.1f µs | %.1f µs | %.2fx | %.0fx | %s |\n", name, micros(first), micros(second), ratio, target, verdict)
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
