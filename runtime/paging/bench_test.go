package paging_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

func BenchmarkShortResult(b *testing.B) {
	for _, n := range []int{1, 300} {
		inner := registryOf([]runtime.Tool{constant("rows", rowsSchema, rows(n))})
		for i, reg := range []*runtime.Registry{inner, must(paging.Registry(inner, nil))} {
			b.Run(fmt.Sprintf("rows=%d/paging=%t", n, i == 1), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					must(reg.Call(context.Background(), "rows", nil))
				}
			})
		}
	}
}

// longResults make a value of about size bytes.
var longResults = []struct {
	name  string
	value func(size int) any
}{
	{"rows", func(size int) any { return rows(size / 46) }},
	{"text", func(size int) any { return strings.Repeat("a line of text\n", size/16) }},
	{"digits", func(size int) any { return make([]int, size/2) }},
	{"map", func(size int) any {
		m := map[string]int{}
		for i := range size / 20 {
			m[fmt.Sprint("key ", i)] = i
		}
		return m
	}},
}

// eachLongResult runs bench on a registry whose tool costs nothing, so that only paging is measured.
func eachLongResult(b *testing.B, bench func(b *testing.B, reg *runtime.Registry)) {
	for _, c := range longResults {
		for _, megabytes := range []int{2, 20} {
			b.Run(fmt.Sprintf("%s/%dMB", c.name, megabytes), func(b *testing.B) {
				text := must(json.Marshal(c.value(megabytes << 20)))
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				bench(b, must(paging.Registry(runtime.NewRegistry(replying(text)), nil)))
			})
		}
	}
}

func BenchmarkShorten(b *testing.B) {
	eachLongResult(b, func(b *testing.B, reg *runtime.Registry) {
		for b.Loop() {
			must(reg.Call(context.Background(), "long", nil))
		}
	})
}

func BenchmarkReadEveryPage(b *testing.B) {
	eachLongResult(b, func(b *testing.B, reg *runtime.Registry) {
		handle := handleOf(b.Context(), reg, "long")
		for b.Loop() {
			for next := []omission{{}}; len(next) > 0; {
				var page answer
				res := must(readResult(b.Context(), reg, handle, fmt.Sprint(`"start":`, next[0].Start)))
				must(0, json.Unmarshal(res.JSON, &page))
				next = page.Omitted
			}
		}
	})
}
