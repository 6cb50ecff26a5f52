package oteltool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/oteltool"
)

type harness struct {
	*testing.T
	set     *runtime.Toolset
	tracer  trace.Tracer
	spans   *tracetest.SpanRecorder
	metrics *sdkmetric.ManualReader
}

// setUp serves one tool, which takes two seconds and then does what its argument "do" says.
func setUp(t *testing.T, capture bool, config runtime.Config) *harness {
	h := &harness{T: t, spans: tracetest.NewSpanRecorder(), metrics: sdkmetric.NewManualReader()}
	traces := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(h.spans))
	h.tracer = traces.Tracer("test")
	schema := json.RawMessage(`{"type":"object","properties":{"do":{"type":"string"},"key":{"type":"string","writeOnly":true}}}`)
	tool := runtime.NewTool(runtime.Tool{Name: "work", Description: "Works.", InputSchema: schema, Config: config}, nil,
		func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
			time.Sleep(2 * time.Second)
			switch text := string(args); {
			case strings.Contains(text, "fail"):
				return runtime.Result{}, fmt.Errorf("cannot do %s", args)
			case strings.Contains(text, "panic"):
				panic(text)
			case strings.Contains(text, "nest"):
				_, span := h.tracer.Start(ctx, "inner")
				span.End()
			}
			return runtime.Result{JSON: args}, nil
		})
	var err error
	h.set, err = runtime.NewToolset([]*runtime.Tool{tool}, runtime.Use(oteltool.Middleware(oteltool.Config{
		TracerProvider: traces, MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(h.metrics)), CaptureContent: capture,
	})))
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *harness) run(ctx context.Context, name, args string) (*runtime.Batch, sdktrace.ReadOnlySpan) {
	batch, err := h.set.Run(ctx, []runtime.Call{{ID: "c1", Name: name, Args: []byte(args)}})
	if err != nil {
		h.Fatal(err)
	}
	ended := h.spans.Ended()
	return batch, ended[len(ended)-1]
}

// points returns the count and sum of each time series, by its attributes.
func (h *harness) points() map[string]string {
	var collected metricdata.ResourceMetrics
	if err := h.metrics.Collect(h.Context(), &collected); err != nil {
		h.Fatal(err)
	}
	points := map[string]string{}
	for _, scope := range collected.ScopeMetrics {
		for _, m := range scope.Metrics {
			for _, p := range m.Data.(metricdata.Histogram[float64]).DataPoints {
				points[m.Name+" "+p.Attributes.Encoded(attribute.DefaultEncoder())] = fmt.Sprintf("%d in %v%s", p.Count, p.Sum, m.Unit)
			}
		}
	}
	return points
}

func attributes(span sdktrace.ReadOnlySpan) map[string]string {
	attrs := map[string]string{}
	for _, kv := range span.Attributes() {
		attrs[string(kv.Key)] = kv.Value.AsString()
	}
	return attrs
}

func everything(span sdktrace.ReadOnlySpan) string {
	return fmt.Sprint(span.Name(), attributes(span), span.Status(), span.Events())
}

func TestSpanOfACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := setUp(t, false, runtime.Config{})
		ctx, parent := h.tracer.Start(runtime.WithSession(t.Context(), runtime.Session{ID: "s1"}), "turn")
		_, span := h.run(ctx, "work", `{"do":"nest"}`)
		want := map[string]string{
			"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "work", "gen_ai.tool.type": "function",
			"gen_ai.tool.description": "Works.", "gen_ai.tool.call.id": "c1", "gen_ai.conversation.id": "s1", "toolgen.outcome": "ok",
		}
		if span.Name() != "execute_tool work" || span.SpanKind() != trace.SpanKindInternal || span.Status().Code != codes.Unset || !maps.Equal(attributes(span), want) {
			t.Errorf("got %s", everything(span))
		}
		if !span.Parent().Equal(parent.SpanContext()) || !h.spans.Ended()[0].Parent().Equal(span.SpanContext()) {
			t.Error("the span does not stand between the caller's and the tool's own")
		}
	})
}

func TestErrorsAreRecordedByKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := setUp(t, false, runtime.Config{})
		h.run(t.Context(), "work", `{}`)
		for _, c := range []struct{ name, args, kind string }{
			{"work", `{"do":"fail private"}`, "failed"},
			{"work", `{"do":"panic private"}`, "panic"},
			{"work", `{"do":"private`, "bad_arguments"},
			{"invented", `{"do":"private"}`, "unknown_tool"},
			{"dreamt", `{}`, "unknown_tool"},
		} {
			_, span := h.run(t.Context(), c.name, c.args)
			if span.Status().Code != codes.Error || attributes(span)["error.type"] != c.kind || strings.Contains(everything(span), "private") {
				t.Errorf("%s: got %s", c.kind, everything(span))
			}
		}
		const metric, work = "gen_ai.execute_tool.duration ", "gen_ai.tool.name=work,gen_ai.tool.type=function"
		want := map[string]string{
			metric + work:                               "1 in 2s",
			metric + "error.type=failed," + work:        "1 in 2s",
			metric + "error.type=panic," + work:         "1 in 2s",
			metric + "error.type=bad_arguments," + work: "1 in 0s",
			metric + "error.type=unknown_tool,gen_ai.tool.name=_OTHER,gen_ai.tool.type=function": "2 in 0s",
		}
		if got := h.points(); !maps.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	})
}

func TestAPauseIsNoErrorAndIsMeasuredOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := setUp(t, true, runtime.Config{Approval: new(true)})
		batch, span := h.run(t.Context(), "work", `{}`)
		if span.Status().Code != codes.Unset || attributes(span)["toolgen.outcome"] != "pending" {
			t.Errorf("got %s", everything(span))
		}
		if _, err := h.set.Resume(t.Context(), batch, runtime.Approve("c1")); err != nil {
			t.Fatal(err)
		}
		want := map[string]string{"gen_ai.execute_tool.duration gen_ai.tool.name=work,gen_ai.tool.type=function": "1 in 2s"}
		if got := h.points(); !maps.Equal(got, want) || len(h.spans.Ended()) != 2 {
			t.Errorf("got %q and %d spans", got, len(h.spans.Ended()))
		}
	})
}

func TestCapturedContent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := setUp(t, true, runtime.Config{})
		_, span := h.run(t.Context(), "work", `{"do":"this"}`)
		if got := attributes(span); got["gen_ai.tool.call.arguments"] != `{"do":"this"}` || got["gen_ai.tool.call.result"] != `{"do":"this"}` {
			t.Errorf("got %q", got)
		}
		if _, span = h.run(t.Context(), "work", `{"do":"fail"}`); span.Status().Description != `work: cannot do {"do":"fail"}` {
			t.Errorf("got %s", everything(span))
		}
		for _, call := range [][2]string{
			{"work", `{"key":"hunter2"}`}, {"work", `{"do":"fail","key":"hunter2"}`}, {"work", `{"do":"panic","key":"hunter2"}`},
			{"work", `{"key":"hunter2`}, {"other", `{"key":"hunter2"}`},
		} {
			if _, span := h.run(t.Context(), call[0], call[1]); strings.Contains(everything(span), "hunter2") || !strings.Contains(everything(span), "***") {
				t.Errorf("%s: got %s", call, everything(span))
			}
		}
		_, span = h.run(t.Context(), "bad\xff"+strings.Repeat("é", 1<<20), `{}`)
		_, large := h.run(t.Context(), "work", `{"do":"`+strings.Repeat("é", 1<<20)+`"}`)
		if got := everything(span) + everything(large); len(got) > 40<<10 || !utf8.ValidString(got) {
			t.Errorf("the spans hold %d bytes; valid UTF-8: %v", len(got), utf8.ValidString(got))
		}
	})
}
