package runtime

import "context"

// A Run is one user's conversation or job. Hooks and tools read it, and it
// keeps cached results apart. Do not change one that is in use.
type Run struct {
	// ID may be left out. The Run then shares cached results with no other *Run, even one with equal fields.
	ID   string
	User string
	// Vars are the application's own, for its hooks and tools.
	Vars        map[string]any
	Credentials Credentials
}

// WithRun returns a context whose calls belong to run.
func WithRun(ctx context.Context, run *Run) context.Context {
	c := CallerFrom(ctx)
	c.run = run
	return WithCaller(ctx, c)
}

// RunFrom returns the context's Run, or nil where there is none.
func RunFrom(ctx context.Context) *Run { return callerOf(ctx).run }

// Var returns the variable called name, or nil. The Run may be nil.
func (r *Run) Var(name string) any {
	if r == nil {
		return nil
	}
	return r.Vars[name]
}
