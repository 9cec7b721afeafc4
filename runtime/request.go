package runtime

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
)

// A Request is one call that a model asks for.
type Request struct {
	// ID is the model's name for the call, if it gave one. Only middleware reads it.
	ID        string
	Name      string
	Arguments json.RawMessage
	// Wire is the call as the provider wrote it, where its result must repeat some of it.
	Wire json.RawMessage
	// Err, if set, is why the call may not run. It fails with that, and reaches no middleware or tool.
	Err error
}

// An Outcome is how one call of [Registry.CallAll] ended.
type Outcome struct {
	Result
	Err error
}

// Do is [Registry.Call] for a request, whose ID middleware can then see.
func (r *Registry) Do(ctx context.Context, req Request) (res Result, err error) {
	if req.Err != nil {
		return Result{}, redactError(ctx, req.Err)
	}
	if r.handler == nil {
		return r.handle(ctx, req)
	}
	defer r.catchPanic(ctx, req.Name, &err)
	res, err = r.handler(context.WithValue(ctx, registryKey{}, r), req)
	if err != nil {
		err = redactError(ctx, err)
	}
	return res, err
}

// CallAll makes a model's parallel calls, at most [Limits.Parallel] at once.
// The outcomes are in the order of the requests, and one failure spoils no other.
func (r *Registry) CallAll(ctx context.Context, requests []Request) []Outcome {
	if len(requests) == 1 {
		res, err := r.Do(ctx, requests[0])
		return []Outcome{{res, err}}
	}
	outcomes := make([]Outcome, len(requests))
	for i := range outcomes {
		outcomes[i].Err = ErrPanic // in case a function calls runtime.Goexit
	}
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(requests)); i = next.Add(1) - 1 {
			outcomes[i].Result, outcomes[i].Err = r.Do(ctx, requests[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(len(requests), r.limits.Parallel) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return outcomes
}

// handle is the handler under all middleware.
func (r *Registry) handle(ctx context.Context, req Request) (res Result, err error) {
	err = r.call(ctx, req.Name, req.Arguments, &res)
	return res, err
}
