package main

import "testing"

// BenchmarkSides times the same cells under go test, for its profiles.
func BenchmarkSides(b *testing.B) {
	for _, c := range cellsOf(workloads()) {
		b.Run(c.workload.name+"/"+c.side.name, func(b *testing.B) {
			call, ctx := c.side.bind([]byte(c.workload.args)), b.Context()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := call(ctx); err != nil && !c.workload.refused {
					b.Fatal(err)
				}
			}
		})
	}
}
