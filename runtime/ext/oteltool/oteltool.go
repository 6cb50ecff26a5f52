// Package oteltool traces and measures tool calls by OpenTelemetry's conventions for generative AI.
//
// Each call is a span named "execute_tool NAME" and a point in the histogram
// gen_ai.execute_tool.duration. The conventions are still in development, and
// this package follows them as they change.
//
// The span has these attributes:
//
//   - gen_ai.operation.name and gen_ai.conversation.id
//   - gen_ai.tool.name, gen_ai.tool.type, gen_ai.tool.description and gen_ai.tool.call.id
//   - error.type, which is the kind of the call's error
//   - toolgen.outcome, which is that kind or "ok"
//
// The histogram has gen_ai.tool.name, gen_ai.tool.type and error.type.
//
// A pause ends its span without an error, and the call is measured when it is resumed. A tool name that the model
// invents is recorded as _OTHER. Arguments, results and error texts are recorded only with CaptureContent.
package oteltool

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

// A Config says where the telemetry goes. The zero value uses the global providers and records no content.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider

	// CaptureContent adds a call's arguments and its result or error text to its span, up to 16 KiB of each.
	// Secret arguments and the credentials in URLs are masked. A result is left out if it has secret fields, or its call had secrets.
	CaptureContent bool
}

const (
	scopeName = "toolgen/oteltool"

	// outcomeKey holds "ok" or the error's kind. It alone shows a pause, which is no error.
	outcomeKey = attribute.Key("toolgen.outcome")

	// unknownName stands for every name that a model invents, as each would start a time series of its own.
	unknownName = "_OTHER"
)

// The conventions' keys are spelled out, as only a few releases of the semconv package have them all.
const (
	nameKey         attribute.Key = "gen_ai.tool.name"
	descriptionKey  attribute.Key = "gen_ai.tool.description"
	callIDKey       attribute.Key = "gen_ai.tool.call.id"
	argumentsKey    attribute.Key = "gen_ai.tool.call.arguments"
	resultKey       attribute.Key = "gen_ai.tool.call.result"
	conversationKey attribute.Key = "gen_ai.conversation.id"
	errorTypeKey    attribute.Key = "error.type"
)

// Middleware returns the middleware that records each call. Give it to [runtime.Use] first, so that it covers the others.
func Middleware(config Config) runtime.Middleware {
	if config.TracerProvider == nil {
		config.TracerProvider = otel.GetTracerProvider()
	}
	if config.MeterProvider == nil {
		config.MeterProvider = otel.GetMeterProvider()
	}
	duration, err := config.MeterProvider.Meter(scopeName).Float64Histogram("gen_ai.execute_tool.duration",
		metric.WithUnit("s"),
		metric.WithDescription("How long a tool call took."),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	if err != nil {
		otel.Handle(err) // the instrument works all the same
	}
	r := &recorder{config.TracerProvider.Tracer(scopeName), duration, config.CaptureContent}
	return r.wrap
}

type recorder struct {
	tracer   trace.Tracer
	duration metric.Float64Histogram
	capture  bool
}

var (
	operation = attribute.String("gen_ai.operation.name", "execute_tool")
	toolType  = attribute.String("gen_ai.tool.type", "function")
)

func (r *recorder) wrap(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
		start, about := time.Now(), runtime.ContextOf(ctx)
		ctx, span := r.tracer.Start(ctx, spanName(call.Name), trace.WithAttributes(describe(about)...))
		defer span.End()

		result, err := next(ctx, call)
		r.conclude(ctx, span, call.Name, runtime.KindOf(err), time.Since(start))
		if r.capture && span.IsRecording() {
			captureContent(span, about.Tool, call.Args, result, err)
		}
		return result, err
	}
}

func spanName(tool string) string { return "execute_tool " + clip(tool, 256) }

func describe(call *runtime.Context) []attribute.KeyValue {
	attrs := []attribute.KeyValue{operation, toolType}
	add := func(key attribute.Key, value string) {
		if value != "" {
			attrs = append(attrs, key.String(clip(value, 1024)))
		}
	}
	add(nameKey, call.Tool.Name)
	add(descriptionKey, call.Tool.Description)
	add(callIDKey, call.CallID)
	add(conversationKey, call.Session().ID)
	return attrs
}

// conclude records how the call ended. An error's text may quote arguments, so only its kind goes here.
func (r *recorder) conclude(ctx context.Context, span trace.Span, tool string, kind runtime.Kind, took time.Duration) {
	if kind == runtime.UnknownTool {
		tool = unknownName
		span.SetName(spanName(tool))
	}
	attrs := []attribute.KeyValue{nameKey.String(clip(tool, 256)), toolType}
	switch kind {
	case "":
		span.SetAttributes(outcomeKey.String("ok"))
	case runtime.Pending:
		span.SetAttributes(outcomeKey.String(string(kind)))
		return // it is measured once, when it is resumed
	default:
		errorType := errorTypeKey.String(string(kind))
		span.SetAttributes(outcomeKey.String(string(kind)), errorType)
		span.SetStatus(codes.Error, string(kind))
		attrs = append(attrs, errorType)
	}
	r.duration.Record(ctx, took.Seconds(), metric.WithAttributes(attrs...))
}

// secretKeyword finds what marks a value as secret in a schema.
var secretKeyword = regexp.MustCompile(`"writeOnly"\s*:\s*true|"format"\s*:\s*"password"`)

func captureContent(span trace.Span, tool *runtime.Tool, args []byte, result runtime.Result, err error) {
	const limit = 16 << 10
	maskedArgs := withoutCredentials(tool.Mask(args))
	span.SetAttributes(argumentsKey.String(clip(string(maskedArgs), limit)))
	switch {
	case runtime.KindOf(err) == runtime.Pending:
	case err != nil:
		span.SetStatus(codes.Error, clip(runtime.MaskCredentials(err.Error()), limit))
	case bytes.Contains(maskedArgs, []byte(`"***"`)): // a result may repeat a secret, and nothing marks it there
	case secretKeyword.Match(tool.OutputSchema):
	default:
		span.SetAttributes(resultKey.String(clip(string(withoutCredentials(result.JSON)), limit)))
	}
}

func withoutCredentials(value []byte) []byte {
	return runtime.Result{JSON: value}.Masked(runtime.MaskCredentials).JSON
}

// clip bounds text and makes it valid UTF-8, without which an exporter refuses a whole batch of spans.
func clip(text string, limit int) string {
	return strings.ToValidUTF8(cut.Ellipsis(text, limit), "\ufffd")
}
