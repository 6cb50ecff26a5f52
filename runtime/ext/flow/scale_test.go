package flow_test

import (
	"context"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
)

// A job is work of size n, whose cost must grow no faster than n.
type job struct {
	name  string
	large int
	do    func(t testing.TB, engine flow.Engine, n int)
}

func complete(ctx context.Context, t testing.TB, engine flow.Engine, d flow.Definition, input []byte) {
	t.Helper()
	expect(t, flow.Done)(engine.Run(ctx, build(t, d), "", input))
}

func each(n, parallel int, nodes ...flow.Node) flow.Node {
	return flow.ForEachNode{Name: "each", Items: fmt.Sprint("1..", n), Parallel: parallel, Body: suite.Body(nodes...)}
}

var jobs = []job{
	{"items", 100_000, func(t testing.TB, engine flow.Engine, n int) {
		complete(t.Context(), t, engine, flow.Definition{Nodes: []flow.Node{each(n, 1, suite.Chain(1)...)}}, nil)
	}},
	{"items at once", 100_000, func(t testing.TB, engine flow.Engine, n int) {
		complete(t.Context(), t, engine, flow.Definition{Nodes: []flow.Node{each(n, n, suite.Chain(1)...)}}, nil)
	}},
	{"approved items", 10_000, func(t testing.TB, engine flow.Engine, n int) {
		ctx := runtime.WithApprover(t.Context(), func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Approve(""), nil })
		complete(ctx, t, engine, flow.Definition{Nodes: []flow.Node{each(n, 1, flow.InputNode{Name: "ok"})}}, nil)
	}},
	{"items that report progress", 10_000, func(t testing.TB, engine flow.Engine, n int) {
		talk := action("talk", func(ctx context.Context) error { runtime.ContextOf(ctx).Progress(1, 1, "halfway"); return nil })
		input, _ := json.Marshal(map[string][]int{"list": make([]int, n)})
		complete(t.Context(), t, engine, flow.Definition{
			InputSchema: suite.Object("list:array"), Nodes: []flow.Node{each(n, 1, flow.ToolNode{Tool: talk})},
			Callbacks: []flow.Callback{{Tool: typed("log", suite.Object("message:string"), nil), Events: []flow.Event{flow.TaskMessage}}},
		}, input)
	}},
	{"nodes", 1000, func(t testing.TB, engine flow.Engine, n int) {
		complete(t.Context(), t, engine, flow.Definition{Nodes: suite.Chain(n)}, nil)
	}},
	{"nodes that take the input by name", 1000, func(t testing.TB, engine flow.Engine, n int) {
		tool, nodes := typed("take", suite.Object("text:string unit?:string"), suite.Object("")), make([]flow.Node, n)
		for i := range nodes {
			nodes[i] = flow.ToolNode{Name: fmt.Sprint("n", i), Tool: tool}
		}
		complete(t.Context(), t, engine, flow.Definition{InputSchema: suite.Object("text:string"), Nodes: nodes}, []byte(`{"text":"x"}`))
	}},
	{"runs at once", 1000, func(t testing.TB, engine flow.Engine, n int) {
		var begun, ended sync.WaitGroup
		begun.Add(n)
		meet := action("meet", func(context.Context) error { begun.Done(); begun.Wait(); return nil })
		f := build(t, flow.Definition{Nodes: append(suite.Chain(3), flow.ToolNode{Tool: meet})})
		for range n {
			ended.Go(func() {
				if _, err := engine.Run(t.Context(), f, "", nil); err != nil {
					t.Error(err)
				}
			})
		}
		ended.Wait()
	}},
	{"kilobytes of output before small runs", 10_000, func(t testing.TB, engine flow.Engine, n int) {
		big := runtime.NewTool(runtime.Tool{Name: "big"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult(strings.Repeat("x", 1000*n)), nil
		})
		for range 5 {
			complete(t.Context(), t, engine, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: big}}}, nil)
		}
		small := build(t, flow.Definition{Nodes: suite.Chain(1)})
		for range n / 10 {
			expect(t, flow.Done)(engine.Run(t.Context(), small, "", nil))
		}
	}},
}

// Bytes allocated stand for time, as they do not depend on the machine's load.
func TestCostGrowsWithTheJob(t *testing.T) {
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			allocated := func(n int) float64 {
				engine := open(t, t.TempDir())
				var before, after goruntime.MemStats
				goruntime.ReadMemStats(&before)
				j.do(t, engine, n)
				goruntime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			if growth := allocated(400) / allocated(50); growth > 12 {
				t.Errorf("8 times the job took %.1f times the memory", growth)
			}
		})
	}
}

func BenchmarkScale(b *testing.B) {
	for _, j := range jobs {
		for _, n := range []int{j.large / 10, j.large} {
			b.Run(fmt.Sprintf("%s/%d", j.name, n), func(b *testing.B) {
				engine := open(b, b.TempDir())
				for b.Loop() {
					j.do(b, engine, n)
				}
			})
		}
	}
}
