package runtime_test

import (
	"context"
	"fmt"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func liveBytes() int64 {
	goruntime.GC()
	goruntime.GC() // pools are emptied by the second
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// benchKept reports what a registry keeps alive after some calls, and fails above limit.
func benchKept(b *testing.B, name string, limit int64, calls int, newRig func() rig, call func(r rig, i int)) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			r, before := newRig(), liveBytes()
			for i := range calls {
				call(r, i)
			}
			kept := liveBytes() - before
			goruntime.KeepAlive(r)
			b.ReportMetric(float64(kept)/(1<<20), "MiB-live")
			if kept > limit {
				b.Errorf("%d bytes are live, above %d", kept, limit)
			}
		}
	})
}

// A full cache should keep no more than its limit alive, and a quarter for the allocator's rounding.
func BenchmarkKeptByTheCache(b *testing.B) {
	const limit, allowed = 8 << 20, 10 << 20
	cached := func() rig {
		return newRig(b, runtime.WithLimits(runtime.Limits{CacheBytes: limit})).with(generated(b, "pure"), generated(b, "whose"))
	}
	text, large := strings.Repeat("x", 4000), strings.Repeat("x", 1<<20)
	benchKept(b, "short-results", allowed, 100_000, cached, func(r rig, i int) {
		_ = r.fails("pure", fmt.Sprintf(`{"label":"a","id":%d%s}`, i, strings.Repeat(" ", len(text))), "")
	})
	benchKept(b, "many-runs", allowed, 100_000, cached, func(r rig, i int) {
		id := strconv.Itoa(i) + text
		_ = r.as(&runtime.Run{User: "ann", ID: id[:10]}).fails("pure", `{}`, "")
	})
	benchKept(b, "large-run-ids", allowed, 200, cached, func(r rig, i int) {
		_ = r.as(&runtime.Run{ID: strconv.Itoa(i) + large}).fails("pure", `{}`, "")
	})
	benchKept(b, "large-injected-values", allowed, 200, cached, func(r rig, i int) {
		ctx := runtime.Provide(r.ctx, upload{strconv.Itoa(i) + large})
		_ = r.in(ctx).as(&runtime.Run{ID: "chat"}).fails("whose", `{}`, "")
	})
}

type upload struct{ text string }

func (upload) String() string { return "upload" }

// Hooks that edit a tool for each user should keep no more than 64 MiB alive.
func BenchmarkKeptByHooks(b *testing.B) {
	const allowed = 64 << 20
	var products, properties []string
	for i := range 2000 {
		products = append(products, fmt.Sprintf("product-%04d", i))
		properties = append(properties, fmt.Sprintf(`"field%d":{"type":"string"}`, i))
	}
	catalog := edit(func(s *runtime.Spec) { s.Param("query").Enum(products...) })
	balance := func(ctx context.Context, s *runtime.Spec) error {
		s.Param("limit").ExclusiveMaximum(runtime.RunFrom(ctx).Var("balance").(float64))
		return nil
	}
	ownPattern := func(ctx context.Context, s *runtime.Spec) error {
		s.Param("query").Pattern(fmt.Sprintf(`^\pL{1,20}-\d{1,200}(/%v)?$`, runtime.RunFrom(ctx).Var("balance")))
		return nil
	}
	wide := echo("empty", `{"properties":{"limit":{"type":"integer"},`+strings.Join(properties[:200], ",")+`}}`)
	patterned := echo("empty", `{"properties":{"limit":{"type":"integer"},"query":{"pattern":"^(\\pL{1,300}|x+)-\\d{1,500}$"}}}`)
	conditional := echo("empty", `{"properties":{"limit":{"type":"integer"},`+strings.Join(properties[:200], ",")+
		`},"if":{"required":["field1"]},"then":{"required":["field2"]},"unevaluatedProperties":{"type":"string"}}`)
	for _, c := range []struct {
		name  string
		users int
		tool  runtime.Tool
	}{
		{"small", 30_000, generated(b, "empty").WithPrepare(balance)},
		{"wide", 1000, wide.WithPrepare(balance)},
		{"pattern", 5000, patterned.WithPrepare(balance)},
		{"own-pattern", 2000, generated(b, "empty").WithPrepare(ownPattern)},
		{"conditional", 400, conditional.WithPrepare(balance)},
		{"enum-first", 1000, generated(b, "empty").WithOverride(catalog).WithPrepare(balance)},
		{"enum-last", 1000, generated(b, "empty").WithOverride(balance).WithPrepare(catalog)},
	} {
		benchKept(b, c.name, allowed, c.users, func() rig { return newRig(b).with(c.tool) }, func(r rig, i int) {
			run := &runtime.Run{Vars: map[string]any{"balance": 11 + float64(i)/1000}}
			_ = r.as(run).fails("empty", `{"query":"product-0001"}`, "")
		})
	}
}
