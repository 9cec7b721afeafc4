package oteltool_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/oteltool"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

const (
	callersTrace = "0af7651916cd43dd8448eb211c80319c"
	callersSpan  = "b7ad6b7169203331"
)

func fromCaller(ctx context.Context) context.Context {
	return tracecontext.WithIncoming(ctx, tracecontext.Fields{
		Parent: "00-" + callersTrace + "-" + callersSpan + "-01", State: "vendor=1", Baggage: "tenant=a",
	})
}

func TestACallJoinsTheCallersTrace(t *testing.T) {
	o := observe(t)
	outer := runtime.NewTool("outer", "Calls echo.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		return o.Call(ctx, "echo", []byte(`{}`))
	})
	if err := o.Register(outer); err != nil {
		t.Fatal(err)
	}
	request := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{2}})
	span := o.span(fromCaller(trace.ContextWithSpanContext(t.Context(), request)), "", "outer", `{}`)

	parent := span.Parent()
	if parent.TraceID().String() != callersTrace || parent.SpanID().String() != callersSpan || !parent.IsRemote() {
		t.Errorf("the parent is %v", parent)
	}
	if state := span.SpanContext().TraceState().String(); state != "vendor=1" {
		t.Errorf("the state is %q", state)
	}
	if links := span.Links(); len(links) != 1 || !links[0].SpanContext.Equal(request) {
		t.Errorf("the links are %v", links)
	}
	if inner := o.spans.Ended()[0]; inner.Parent().SpanID() != span.SpanContext().SpanID() {
		t.Errorf("the inner call's parent is %v", inner.Parent())
	}
}

func TestTheSpanGoesOnwardAndBaggageOnlyIfAsked(t *testing.T) {
	for want, options := range map[string][]oteltool.Option{"": nil, "tenant=a": {oteltool.WithBaggage()}} {
		o := observe(t, options...)
		var onward tracecontext.Fields
		var seen string
		tool := runtime.NewTool("relay", "Calls another server.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
			onward, seen = tracecontext.Outgoing(ctx), baggage.FromContext(ctx).String()
			return "sent", nil
		})
		if err := o.Register(tool); err != nil {
			t.Fatal(err)
		}
		span := o.span(fromCaller(t.Context()), "", "relay", `{}`).SpanContext()
		parent := strings.Join([]string{"00", callersTrace, span.SpanID().String(), "01"}, "-")
		if onward != (tracecontext.Fields{Parent: parent, State: "vendor=1", Baggage: want}) || seen != want {
			t.Errorf("sent %v on, and saw the baggage %q", onward, seen)
		}
	}
}
