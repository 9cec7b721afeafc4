package runtime

import "context"

// A Caller is all that a context says of who makes a call: the [Run], the values
// given to [Provide], and the listener given to [WithProgress]. Hooks, injection,
// cache keys and redaction read these from here alone. The zero Caller is nobody.
type Caller struct {
	run      *Run
	provided *providedValue // the latest first
	progress func(Progress)
}

// CallerFrom returns the context's Caller.
func CallerFrom(ctx context.Context) Caller { return *callerOf(ctx) }

// WithCaller returns a context whose calls are made by c. Nothing of the Caller
// that ctx had shows through, so a server can give each request's Caller to work
// that runs in the context of a connection or a queue.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, &c)
}

// Run returns the caller's Run, or nil where there is none.
func (c Caller) Run() *Run { return c.run }

func (c *Caller) hasCredentials() bool { return c.run != nil && len(c.run.Credentials) > 0 }

type callerKey struct{}

var nobody Caller

// callerOf is CallerFrom without the copy. The result must not be changed.
func callerOf(ctx context.Context) *Caller {
	if c, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return c
	}
	return &nobody
}
