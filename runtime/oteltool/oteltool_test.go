package oteltool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/oteltool"
)

type observed struct {
	*runtime.Registry
	spans   *tracetest.SpanRecorder
	metrics *sdkmetric.ManualReader
	inside  trace.SpanContext
}

func observe(t *testing.T, options ...oteltool.Option) *observed {
	o := &observed{spans: tracetest.NewSpanRecorder(), metrics: sdkmetric.NewManualReader()}
	options = append(options,
		oteltool.WithTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(o.spans))),
		oteltool.WithMeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(o.metrics))))
	gate := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			switch req.ID {
			case "refuse":
				return runtime.Result{}, errors.New("too many calls")
			case "wait":
				return runtime.Result{}, runtime.ErrPending
			case "panic":
				panic("broken")
			}
			return next(ctx, req)
		}
	}
	o.Registry = runtime.NewRegistry(runtime.WithMiddleware(oteltool.Middleware(options...), gate), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	echo := runtime.NewTool("echo", "Echoes.", json.RawMessage(`{"properties":{"n":{"type":"integer"}}}`), func(ctx context.Context, args json.RawMessage) (any, error) {
		o.inside = trace.SpanContextFromContext(ctx)
		if strings.Contains(string(args), "fail") {
			return nil, errors.New("cannot take " + string(args))
		}
		return args, nil
	})
	echo.Idempotent = runtime.IdempotentShared
	if err := o.Register(echo); err != nil {
		t.Fatal(err)
	}
	return o
}

func (o *observed) span(ctx context.Context, id, name, args string) sdktrace.ReadOnlySpan {
	_, _ = o.Do(ctx, runtime.Request{ID: id, Name: name, Arguments: []byte(args)})
	ended := o.spans.Ended()
	return ended[len(ended)-1]
}

func attributes(span sdktrace.ReadOnlySpan) map[string]any {
	all := map[string]any{}
	for _, a := range span.Attributes() {
		all[string(a.Key)] = a.Value.AsInterface()
	}
	return all
}

func TestSpan(t *testing.T) {
	o := observe(t)
	span := o.span(runtime.WithRun(t.Context(), &runtime.Run{ID: "r1", User: "ann"}), "call_1", "echo", `{"n":1}`)
	want := map[string]any{
		"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "echo", "gen_ai.tool.type": "function",
		"gen_ai.tool.call.id": "call_1", "gen_ai.conversation.id": "r1", "toolgen.cached": false,
	}
	if diff := cmp.Diff(want, attributes(span)); diff != "" {
		t.Error(diff)
	}
	if span.Name() != "execute_tool echo" || span.Status().Code != codes.Unset || !span.SpanContext().Equal(o.inside) {
		t.Error(span.Name(), span.Status(), span.SpanContext(), o.inside)
	}
}

func TestContent(t *testing.T) {
	ctx := runtime.WithRun(t.Context(), &runtime.Run{Credentials: runtime.Credentials{"key": "s3cret-key"}})
	for _, content := range []bool{false, true} {
		o := observe(t)
		if content {
			o = observe(t, oteltool.WithContent())
		}
		for _, args := range []string{`{"x":"personal s3cret-key"}`, `{"n":"personal s3cret-key"}`, `{"fail":"personal s3cret-key"}`, "personal \xff" + strings.Repeat("x", 1<<20)} {
			span := o.span(ctx, "s3cret-key", "echo", args)
			all := fmt.Sprint(attributes(span), span.Status(), span.Events())
			if strings.Contains(all, "s3cret") || strings.Contains(all, "personal") != content || !utf8.ValidString(all) || len(all) > 50_000 {
				t.Errorf("content %v: %.300s", content, all)
			}
		}
	}
}

func TestMetricsHaveFewSeries(t *testing.T) {
	o := observe(t)
	for i := range 50 {
		for _, id := range []string{"", "refuse", "panic"} {
			if span := o.span(t.Context(), id, fmt.Sprint("made_up_", i), `{}`); span.Name() != "execute_tool _OTHER" || span.Status().Code != codes.Error {
				t.Fatal(span.Name(), span.Status())
			}
		}
		o.span(t.Context(), fmt.Sprint(i), "echo", `{}`)
	}
	o.span(t.Context(), "", "echo", `{"n":"x"}`)

	var data metricdata.ResourceMetrics
	if err := o.metrics.Collect(t.Context(), &data); err != nil {
		t.Fatal(err)
	}
	m, got := data.ScopeMetrics[0].Metrics[0], map[string]uint64{}
	for _, point := range m.Data.(metricdata.Histogram[float64]).DataPoints {
		got[point.Attributes.Encoded(attribute.DefaultEncoder())] = point.Count
	}
	const other, echo = "gen_ai.tool.name=_OTHER,gen_ai.tool.type=function", "gen_ai.tool.name=echo,gen_ai.tool.type=function"
	want := map[string]uint64{
		"error.type=unknown_tool," + other: 50, "error.type=error," + other: 50, "error.type=panic," + other: 50,
		echo + ",toolgen.cached=false": 1, echo + ",toolgen.cached=true": 49, "error.type=invalid_arguments," + echo: 1,
	}
	if diff := cmp.Diff(want, got); diff != "" || m.Name != "gen_ai.execute_tool.duration" || m.Unit != "s" {
		t.Error(m.Name, m.Unit, diff)
	}
}

func ExampleMiddleware() {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	reg := runtime.NewRegistry(runtime.WithMiddleware(oteltool.Middleware(oteltool.WithTracerProvider(provider))))
	_ = reg.Register(runtime.NewTool("ping", "Answers.", nil, func(context.Context, json.RawMessage) (any, error) { return "pong", nil }))

	_, _ = reg.Call(context.Background(), "ping", nil)
	fmt.Println(spans.Ended()[0].Name())
	// Output: execute_tool ping
}

func TestAWaitingCallIsNeitherAFaultNorASuccess(t *testing.T) {
	span := observe(t, oteltool.WithContent()).span(t.Context(), "wait", "echo", `{}`)
	if kind := attributes(span)["error.type"]; kind != "pending" || span.Status().Code != codes.Unset {
		t.Errorf("error.type is %v, and the status %v", kind, span.Status())
	}
}
