// Package tracecontext carries W3C Trace Context between MCP's _meta and a tracer,
// so that the MCP packages depend on no tracing library.
//
// The server notes what a client sent with [WithIncoming]. A tracer's middleware, such as
// oteltool's, joins that trace and calls [WithCurrent]. A client sends [Outgoing] onward.
package tracecontext

import (
	"context"
	"regexp"
)

// The names of the fields, which are the same in _meta and in HTTP's headers.
const (
	ParentKey  = "traceparent"
	StateKey   = "tracestate"
	BaggageKey = "baggage"
)

// maxListBytes is the longest baggage that W3C asks to be passed on. It bounds tracestate too.
const maxListBytes = 8192

// Fields are the values of traceparent, tracestate and baggage. One that is absent is "".
type Fields struct{ Parent, State, Baggage string }

// AddTo returns meta, which may be nil, with the fields that f has.
func (f Fields) AddTo(meta map[string]any) map[string]any {
	if f == (Fields{}) {
		return meta
	}
	if meta == nil {
		meta = map[string]any{}
	}
	for key, value := range map[string]string{ParentKey: f.Parent, StateKey: f.State, BaggageKey: f.Baggage} {
		if value != "" {
			meta[key] = value
		}
	}
	return meta
}

// A source is where a context's trace comes from: a caller that no tracer has joined yet, or else a tracer.
type source struct {
	incoming Fields
	current  func(context.Context) Fields
}

type sourceKey struct{}

var parentSyntax = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(-[!-~]{1,200})?$`)

// WithIncoming returns a context for a call whose caller sent f. A field that is malformed or too long is dropped.
func WithIncoming(ctx context.Context, f Fields) context.Context {
	if f.Parent == "" || !parentSyntax.MatchString(f.Parent) {
		f.Parent, f.State = "", ""
	}
	if len(f.State) > maxListBytes {
		f.State = ""
	}
	if len(f.Baggage) > maxListBytes {
		f.Baggage = ""
	}
	if f == (Fields{}) {
		return ctx
	}
	return context.WithValue(ctx, sourceKey{}, source{incoming: f})
}

// Incoming returns what the caller sent. After [WithCurrent] it returns nothing, so
// that a call which a tool makes is a child of that tool's span, and not of the caller's.
func Incoming(ctx context.Context) Fields {
	s, _ := ctx.Value(sourceKey{}).(source)
	return s.incoming
}

// WithCurrent returns a context in which [Outgoing] asks current.
func WithCurrent(ctx context.Context, current func(context.Context) Fields) context.Context {
	return context.WithValue(ctx, sourceKey{}, source{current: current})
}

// Outgoing returns the fields to send with a request that is made in ctx. With no tracer, they are
// the caller's own, so that its trace goes on; but not its baggage, which may be meant for this server alone.
func Outgoing(ctx context.Context) Fields {
	s, _ := ctx.Value(sourceKey{}).(source)
	if s.current != nil {
		return s.current(ctx)
	}
	return Fields{Parent: s.incoming.Parent, State: s.incoming.State}
}
