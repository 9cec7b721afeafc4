// Package demotest checks a series of calls.
package demotest

import (
	"errors"
	"testing"

	"github.com/toolgen/toolgen/examples/existing/internal/demo"
	"github.com/toolgen/toolgen/runtime"
)

// Step is a call and its answer.
type Step struct {
	Tool, Args, Want string
}

// Refusal is a call with one bad argument, and that argument's JSON pointer.
type Refusal struct {
	Tool, Args, Path string
}

// Answers makes the calls in order, and compares each answer.
func Answers(t *testing.T, reg *runtime.Registry, steps []Step) {
	t.Helper()
	for _, step := range steps {
		got := demo.Call(reg, step.Tool, step.Args)
		if got != step.Want {
			t.Errorf("%s %s\n got %s\nwant %s", step.Tool, step.Args, got, step.Want)
		}
	}
}

// Refuses checks that each call is refused for its one bad argument.
func Refuses(t *testing.T, reg *runtime.Registry, refusals []Refusal) {
	t.Helper()
	for _, refusal := range refusals {
		_, err := reg.Call(t.Context(), refusal.Tool, []byte(refusal.Args))
		refused, ok := errors.AsType[*runtime.ArgumentError](err)
		if !ok || len(refused.Problems) != 1 || refused.Problems[0].Path != refusal.Path {
			t.Errorf("%s %s: got %v, want one problem at %q", refusal.Tool, refusal.Args, err, refusal.Path)
		}
	}
}
