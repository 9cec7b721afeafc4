package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/provider"
)

// A row is printed only if its sides agree.
func TestEveryRowIsReported(t *testing.T) {
	var out strings.Builder
	if err := report(t.Context(), &out, regexp.MustCompile(""), timer{rounds: 1}); err != nil {
		t.Fatal(err)
	}
	rows := strings.Count(out.String(), "| met |") + strings.Count(out.String(), "| missed |")
	if want := len(provider.All()) * (len(workloads()) + 1); rows != want {
		t.Errorf("got %d rows, want %d:\n%s", rows, want, &out)
	}
}

// BenchmarkTurn is for profiling the side that is ours.
func BenchmarkTurn(b *testing.B) {
	for _, p := range provider.All() {
		for _, w := range workloads() {
			b.Run(p.Name()+"/"+w.name, func(b *testing.B) {
				turn, _, err := turnSides(b.Context(), p, w)
				b.ReportAllocs()
				for err == nil && b.Loop() {
					err = turn()
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
