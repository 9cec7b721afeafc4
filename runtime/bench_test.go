package runtime_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

var benchArguments = []byte(`{"query":"static code generation in Go","limit":4}`)

func benchCalls(b *testing.B, name string, r rig) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := r.Call(r.ctx, "empty", benchArguments); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func hookedEmpty(b *testing.B) runtime.Tool {
	return generated(b, "empty").WithOverride(func(ctx context.Context, s *runtime.Spec) error {
		limit, _ := runtime.RunFrom(ctx).Var("limit").(float64)
		s.Describe("Returns a few results.")
		s.Param("limit").Maximum(max(limit, 4)).Describe("Only a few now.")
		return nil
	})
}

func cachedEmpty(b *testing.B) runtime.Tool {
	tool := generated(b, "empty")
	tool.Idempotent = runtime.Idempotent
	return tool
}

// A hooked call should cost at most three times a static one.
func BenchmarkHook(b *testing.B) {
	benchCalls(b, "static", newRig(b).with(generated(b, "empty")))
	r := newRig(b).with(hookedEmpty(b))
	benchCalls(b, "hooked", r)
	// Only the latest edits have a shortcut, so another caller goes last.
	r.as(&runtime.Run{Vars: map[string]any{"limit": 5.0}}).lists("empty")
	benchCalls(b, "hooked-among-others", r)
}

// A hit should cost at most twice an uncached call.
func BenchmarkCache(b *testing.B) {
	benchCalls(b, "uncached", newRig(b).with(generated(b, "empty")))
	r := newRig(b).with(cachedEmpty(b))
	benchCalls(b, "hit", r)
	benchCalls(b, "hit-in-run", r.as(&runtime.Run{ID: "r1", User: "ann"}))
	benchCalls(b, "hit-in-run-without-id", r.as(&runtime.Run{User: "ann"}))
	full := &runtime.Run{ID: "r1", User: "ann", Vars: map[string]any{"plan": "free"}, Credentials: benchCredentials}
	benchCalls(b, "hit-in-run-with-credentials", r.as(full))
}

var benchCredentials = runtime.Credentials{"api": "sk-4f9c2a71e8b3d605a"}

// Only a Run with credentials should pay for their redaction.
func BenchmarkRedaction(b *testing.B) {
	r := newRig(b).with(generated(b, "empty"))
	benchCalls(b, "no-credentials", r.as(&runtime.Run{User: "ann"}))
	benchCalls(b, "credential", r.as(&runtime.Run{User: "ann", Credentials: benchCredentials}))
}

// Names that are all alike are the slowest to choose among.
func BenchmarkNearNames(b *testing.B) {
	tool, tools := generated(b, "empty"), make([]runtime.Tool, 10_000)
	for i := range tools {
		tools[i] = tool.WithName(fmt.Sprint("get_weather_", i))
	}
	r := newRig(b).with(tools...)
	for _, name := range []string{"functions.search", "getWether123"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = r.fails(name, `{}`, runtime.FailedUnknownTool)
			}
		})
	}
}

// A call should not slow as tools are added.
func BenchmarkTools(b *testing.B) {
	for _, n := range []int{10, 10_000} {
		tools := []runtime.Tool{generated(b, "empty")}
		for i := range n - 1 {
			tools = append(tools, tools[0].WithName(fmt.Sprint("tool", i)))
		}
		benchCalls(b, fmt.Sprint(n), newRig(b).with(tools...))
	}
}

// With -cpu 1,2, two cores should give at least 1.7 times one.
func BenchmarkParallel(b *testing.B) {
	for i, tool := range []runtime.Tool{generated(b, "empty"), hookedEmpty(b), cachedEmpty(b)} {
		b.Run([]string{"static", "hooked", "hit"}[i], func(b *testing.B) {
			r := newRig(b).with(tool)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					if _, err := r.Call(r.ctx, "empty", benchArguments); err != nil {
						b.Error(err)
						return
					}
				}
			})
		})
	}
}
