package oteltool

import (
	"context"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime/tracecontext"
)

// WithBaggage takes the baggage in an MCP client's _meta into the call's context, and sends the
// context's baggage to outside MCP servers. Give it only if both are trusted: baggage is any
// text that a client likes, and may hold what another company's server should not see.
func WithBaggage() Option { return func(c *config) { c.baggage = true } }

// newPropagator does not use the global propagator, since MCP fixes the format.
func newPropagator(withBaggage bool) propagation.TextMapPropagator {
	if withBaggage {
		return propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	}
	return propagation.TraceContext{}
}

// joinCaller returns a context in the trace that the caller named, if it named one. The
// span that ctx had, such as an HTTP request's, is then no parent, and is returned as a link.
func (o observer) joinCaller(ctx context.Context) (context.Context, []trace.Link) {
	sent := tracecontext.Incoming(ctx)
	ctx = tracecontext.WithCurrent(ctx, o.currentFields)
	if sent == (tracecontext.Fields{}) {
		return ctx, nil
	}
	before := trace.SpanContextFromContext(ctx)
	ctx = o.propagator.Extract(ctx, propagation.MapCarrier{
		tracecontext.ParentKey:  sent.Parent,
		tracecontext.StateKey:   sent.State,
		tracecontext.BaggageKey: sent.Baggage,
	})
	if !before.IsValid() || before.Equal(trace.SpanContextFromContext(ctx)) {
		return ctx, nil
	}
	return ctx, []trace.Link{{SpanContext: before}}
}

func (o observer) currentFields(ctx context.Context) tracecontext.Fields {
	fields := propagation.MapCarrier{}
	o.propagator.Inject(ctx, fields)
	return tracecontext.Fields{
		Parent:  fields[tracecontext.ParentKey],
		State:   fields[tracecontext.StateKey],
		Baggage: fields[tracecontext.BaggageKey],
	}
}
