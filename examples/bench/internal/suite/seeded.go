package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/examples/bench/internal/shapes"
	"github.com/toolgen/toolgen/runtime"
)

// A Stub is the body of a seeded tool. It does next to nothing, so that the call is what is timed.
type Stub[In, Out any] struct {
	received In
	result   Out
}

// Call keeps the arguments, so that a wrong decoding shows.
func (s *Stub[In, Out]) Call(args In) (Out, error) {
	s.received = args
	return s.result, nil
}

// Seeded makes the workloads of one seeded tool, whose Go types only the generated program knows.
type Seeded func(shapes.Tool, runtime.Tool) []workload

// Workloads takes the function whose body is s.
func (s *Stub[In, Out]) Workloads(fn func(context.Context, In) (Out, error)) Seeded {
	return func(shape shapes.Tool, generated runtime.Tool) []workload {
		sides := fastSides(toolOf(generated, fn))
		var all []workload
		for _, c := range shape.Cases {
			w := workload{
				name:     fmt.Sprint(strings.ReplaceAll(shape.Name, "_", " "), " ", c.Size),
				group:    seededGroup,
				about:    c.About,
				sides:    sides,
				args:     c.Args[0],
				moreArgs: c.Args[1:],
				received: func() any { return s.received },
				setUp: func() {
					*s = Stub[In, Out]{}
					check(json.Unmarshal([]byte(c.Result), &s.result))
				},
			}
			for _, mistake := range c.Mistakes {
				w.breaks = append(w.breaks, edit{old: w.args, new: mistake})
			}
			all = append(all, w)
		}
		return all
	}
}

func seededWorkloads(seed uint64, generated []runtime.Tool, makers []Seeded) []workload {
	var all []workload
	for i, shape := range shapes.Tools(seed) {
		all = slices.Concat(all, makers[i](shape, find(generated, shape.Name)))
	}
	return all
}
