package tracecontext_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime/tracecontext"
)

const parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"

func TestOnlyWellFormedFieldsAreTaken(t *testing.T) {
	type fields = tracecontext.Fields
	long := strings.Repeat("a", 8193)
	for sent, want := range map[fields]fields{
		{Parent: parent, State: "a=1", Baggage: "b=2"}: {Parent: parent, State: "a=1", Baggage: "b=2"},
		{Parent: parent, State: long, Baggage: long}:   {Parent: parent},
		{Parent: parent + "\n", State: "a=1"}:          {},
		{State: "a=1", Baggage: "b=2"}:                 {Baggage: "b=2"},
	} {
		if got := tracecontext.Incoming(tracecontext.WithIncoming(t.Context(), sent)); got != want {
			t.Errorf("%.80v gave %.80v", sent, got)
		}
	}
}

func TestWithNoTracerTheCallersTraceGoesOnWithoutItsBaggage(t *testing.T) {
	if meta := tracecontext.Outgoing(t.Context()).AddTo(nil); meta != nil {
		t.Errorf("with no trace: %v", meta)
	}
	ctx := tracecontext.WithIncoming(t.Context(), tracecontext.Fields{Parent: parent, State: "a=1", Baggage: "b=2"})
	meta := tracecontext.Outgoing(ctx).AddTo(nil)
	if len(meta) != 2 || meta["traceparent"] != parent || meta["tracestate"] != "a=1" {
		t.Errorf("got %v", meta)
	}
}
