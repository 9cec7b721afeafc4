package mcpserver

import (
	"context"
	"errors"
	"sync/atomic"
)

// A valuesFunc is a context whose values come from lookup alone.
type valuesFunc struct {
	context.Context
	lookup func(key any) any
}

func (c valuesFunc) Value(key any) any { return c.lookup(key) }

// withoutValues returns a context that has only the deadline and the cancellation of ctx.
func withoutValues(ctx context.Context) context.Context {
	return valuesFunc{ctx, func(any) any { return nil }}
}

// lendValues returns a context that ends with ctx, and has the values of lender until takeBack is called.
func lendValues(ctx, lender context.Context) (_ context.Context, takeBack func()) {
	var values atomic.Pointer[context.Context]
	values.Store(new(context.WithoutCancel(lender)))
	lookup := func(key any) any { return (*values.Load()).Value(key) }
	return valuesFunc{ctx, lookup}, func() { values.Store(new(context.Background())) }
}

// mergeContexts returns a context that ends with either of the two, and has the values of
// both. Those of sdk come first: they are the SDK's own and its middleware's.
func mergeContexts(sdk, request context.Context) (context.Context, context.CancelFunc) {
	requestValues := context.WithoutCancel(request)
	var ctx context.Context = valuesFunc{sdk, func(key any) any {
		if value := sdk.Value(key); value != nil {
			return value
		}
		return requestValues.Value(key)
	}}
	var cancel context.CancelFunc
	if deadline, ok := request.Deadline(); ok {
		ctx, cancel = context.WithDeadline(ctx, deadline)
	} else {
		ctx, cancel = context.WithCancel(ctx)
	}
	// A deadline is left to pass by itself, so that the error is DeadlineExceeded.
	followCancellation := func() {
		if errors.Is(request.Err(), context.Canceled) {
			cancel()
		}
	}
	followCancellation()
	stop := context.AfterFunc(request, followCancellation)
	return ctx, func() {
		stop()
		cancel()
	}
}
