package suite

import (
	"context"

	"github.com/bytedance/sonic"
)

// tenfold times a tool on arguments of a usual size and of ten times that, beside the tag validator.
//
// Two things would make the larger size look slower for no fault of the code. One small input
// stays in the processor's cache, so the smaller size takes turns among ten copies. And a
// collection falls into some samples and not into others, so none runs during them.
func tenfold[In, Out any](name, about string, t tool[In, Out], size int, args func(size int) string) workload {
	w := workload{name: "tenfold " + name, about: about, group: tenfoldGroup, pausesCollector: true}
	peer := direct(t, thenValidate(sonic.Unmarshal), sonic.Marshal)
	for _, s := range []side{{"toolgen", ours, viaRegistry(t.generated)}, {"peer", tagValidator, peer}} {
		w.sides = append(w.sides,
			side{s.name + " 1x", s.kind, onCopies(s.bind, 10, func() string { return args(size) })},
			side{s.name + " 10x", s.kind, onCopies(s.bind, 1, func() string { return args(10 * size) })},
		)
	}
	return w
}

// onCopies gives a side arguments of its own. Its result is null, since it differs from size to size.
func onCopies(bind binder, copies int, args func() string) binder {
	return func([]byte) call {
		var calls []call
		for range copies {
			calls = append(calls, bind([]byte(args())))
		}
		next := inTurn(calls)
		return func(ctx context.Context) ([]byte, error) {
			_, err := next(ctx)
			return null, err
		}
	}
}

var null = []byte("null")
