// Package oteltool traces and measures tool calls with OpenTelemetry, on the
// GenAI semantic conventions.
//
// Each call is an "execute_tool NAME" span and a point of the histogram
// gen_ai.execute_tool.duration. Arguments, results and the text of errors are
// left out unless [WithContent] is given; a Run's credentials always are.
//
// A call whose MCP client sent a traceparent in _meta is a child of that span.
package oteltool

import (
	"context"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/runtime"
)

const (
	scope = "github.com/toolgen/toolgen/runtime/oteltool"
	// otherTool stands for every name that is not registered, since a model can make up any number.
	otherTool = "_OTHER"

	maxIDBytes, maxContentBytes = 256, 16 << 10
)

// These are the attributes of semantic conventions 1.41. They are spelled out
// because importing package semconv would force a recent OpenTelemetry on every user.
const (
	operationKey    = attribute.Key("gen_ai.operation.name")
	toolNameKey     = attribute.Key("gen_ai.tool.name")
	toolTypeKey     = attribute.Key("gen_ai.tool.type")
	callIDKey       = attribute.Key("gen_ai.tool.call.id")
	argumentsKey    = attribute.Key("gen_ai.tool.call.arguments")
	resultKey       = attribute.Key("gen_ai.tool.call.result")
	conversationKey = attribute.Key("gen_ai.conversation.id")
	errorTypeKey    = attribute.Key("error.type")
)

const cachedKey = attribute.Key("toolgen.cached")

// An Option configures [Middleware].
type Option func(*config)

type config struct {
	traces  trace.TracerProvider
	metrics metric.MeterProvider
	content bool
	baggage bool
}

// WithTracerProvider sets where spans go. The default is the global provider.
func WithTracerProvider(p trace.TracerProvider) Option { return func(c *config) { c.traces = p } }

// WithMeterProvider sets where metrics go. The default is the global provider.
func WithMeterProvider(p metric.MeterProvider) Option { return func(c *config) { c.metrics = p } }

// WithContent adds to spans the first 16 KiB of the arguments, the result and an
// error's text. These may hold users' data.
func WithContent() Option { return func(c *config) { c.content = true } }

type observer struct {
	tracer     trace.Tracer
	duration   metric.Float64Histogram
	content    bool
	propagator propagation.TextMapPropagator
}

// Middleware returns middleware for [runtime.WithMiddleware]. Given first, it
// also sees the calls that other middleware refuses.
func Middleware(options ...Option) runtime.Middleware {
	c := config{traces: otel.GetTracerProvider(), metrics: otel.GetMeterProvider()}
	for _, option := range options {
		option(&c)
	}
	duration, err := c.metrics.Meter(scope).Float64Histogram("gen_ai.execute_tool.duration",
		metric.WithUnit("s"), metric.WithDescription("How long tool calls take."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	if err != nil {
		otel.Handle(err) // the instrument is usable all the same
	}
	o := observer{c.traces.Tracer(scope), duration, c.content, newPropagator(c.baggage)}
	return func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
			return o.observe(ctx, req, next)
		}
	}
}

func (o observer) observe(ctx context.Context, req runtime.Request, next runtime.Handler) (res runtime.Result, err error) {
	name := otherTool
	if reg := runtime.RegistryFrom(ctx); reg != nil && reg.Has(req.Name) {
		name = req.Name
	}
	common := []attribute.KeyValue{toolNameKey.String(name), toolTypeKey.String("function")}
	ctx, links := o.joinCaller(ctx)
	start := time.Now()
	ctx, span := o.tracer.Start(ctx, "execute_tool "+name,
		trace.WithTimestamp(start), trace.WithSpanKind(trace.SpanKindInternal), trace.WithLinks(links...),
		trace.WithAttributes(operationKey.String("execute_tool")), trace.WithAttributes(common...))
	if span.IsRecording() {
		o.describeRequest(ctx, span, req)
	}
	err = runtime.ErrPanic // in case other middleware panics
	defer func() {
		end := time.Now()
		outcome := cachedKey.Bool(res.Cached)
		if err != nil {
			outcome = errorTypeKey.String(string(runtime.FailureOf(err)))
		}
		o.duration.Record(ctx, end.Sub(start).Seconds(), metric.WithAttributes(append(common, outcome)...))
		if span.IsRecording() {
			span.SetAttributes(outcome)
			o.describeOutcome(ctx, span, res, err)
		}
		span.End(trace.WithTimestamp(end))
	}()
	return next(ctx, req)
}

func (o observer) describeRequest(ctx context.Context, span trace.Span, req runtime.Request) {
	if req.ID != "" {
		span.SetAttributes(callIDKey.String(exportable(ctx, req.ID, maxIDBytes)))
	}
	if run := runtime.RunFrom(ctx); run != nil && run.ID != "" {
		span.SetAttributes(conversationKey.String(exportable(ctx, run.ID, maxIDBytes)))
	}
	if o.content {
		span.SetAttributes(argumentsKey.String(exportable(ctx, string(req.Arguments), maxContentBytes)))
	}
}

func (o observer) describeOutcome(ctx context.Context, span trace.Span, res runtime.Result, err error) {
	switch {
	case runtime.FailureOf(err) == runtime.FailedPending:
		// A call that waits for approval is no fault. Its error.type keeps it from counting as a success.
	case err != nil && o.content:
		span.SetStatus(codes.Error, exportable(ctx, err.Error(), maxContentBytes))
	case err != nil:
		span.SetStatus(codes.Error, string(runtime.FailureOf(err))) // the text may quote arguments
	case o.content:
		span.SetAttributes(resultKey.String(exportable(ctx, string(res.JSON), maxContentBytes)))
	}
}

// exportable redacts and shortens text. It also mends invalid UTF-8, for which an exporter would drop a whole batch of spans.
func exportable(ctx context.Context, text string, limit int) string {
	return strings.ToValidUTF8(jsontext.Shorten(runtime.Redact(ctx, text), limit), "\uFFFD")
}
