package runtime

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
)

// A Request is one call that a model asks for.
type Request struct {
	// ID is the model's name for the call, if it gave one. Middleware and the approver read it.
	ID        string
	Name      string
	Arguments json.RawMessage
	// Wire is the call as the provider wrote it, where its result must repeat some of it.
	Wire json.RawMessage
	// Err, if set, is why the call may not run. It fails with that, and reaches no middleware or tool.
	Err error
}

// A submission is a call as the application handed it to a registry, before middleware and layers.
type submission struct {
	id, name  string
	arguments []byte
	grant     *grant // nil, unless the call resumes after its approval
}

func (req Request) submission() submission {
	return submission{id: req.ID, name: req.Name, arguments: req.Arguments}
}

func (s *submission) request() Request {
	return Request{ID: s.id, Name: s.name, Arguments: s.arguments}
}

// resumes reports whether s has an approval for a call of e.
func (s *submission) resumes(e *toolEntry) bool {
	return s != nil && s.grant != nil && s.grant.tool == e.Name
}

// or returns s, or if that is nil, the submission of a plain [Registry.Call].
func (s *submission) or(name string, args []byte) submission {
	if s == nil {
		return submission{name: name, arguments: args}
	}
	return *s
}

// A handlerContext takes the registry and the submission past middleware, in one allocation. A call
// that a function makes is a submission of its own, so it never has the grant of the call around it.
type handlerContext struct {
	context.Context
	registry *Registry
	sent     submission
}

type submissionKey struct{}

func (c *handlerContext) Value(key any) any {
	switch key.(type) {
	case registryKey:
		return c.registry
	case submissionKey:
		return &c.sent
	}
	return c.Context.Value(key)
}

// submissionOf returns the submission that has reached a handler as req.
func submissionOf(ctx context.Context, req Request) submission {
	if sent, ok := ctx.Value(submissionKey{}).(*submission); ok {
		return *sent
	}
	return req.submission() // middleware has dropped the context
}

// Do is [Registry.Call] for a request, whose ID middleware and the approver can then see.
func (r *Registry) Do(ctx context.Context, req Request) (Result, error) {
	sent := req.submission()
	return r.submit(ctx, req, &sent)
}

// passOn is Do for a call that the layer in front of r hands to it.
func (r *Registry) passOn(ctx context.Context, req Request) (Result, error) {
	sent := submissionOf(ctx, req)
	return r.submit(ctx, req, &sent)
}

// submit makes the call req, which is sent or what outer layers have made of it.
func (r *Registry) submit(ctx context.Context, req Request, sent *submission) (res Result, err error) {
	if req.Err != nil {
		return Result{}, redactError(ctx, req.Err)
	}
	if r.handler == nil {
		err = r.call(ctx, req.Name, req.Arguments, sent, &res)
		return res, err
	}
	defer r.catchPanic(ctx, req.Name, &err)
	res, err = r.handler(&handlerContext{ctx, r, *sent}, req)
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
	sent := submissionOf(ctx, req)
	err = r.call(ctx, req.Name, req.Arguments, &sent, &res)
	return res, err
}
