//go:build integration

package temporal_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func dial(t testing.TB, addr string) client.Client {
	t.Helper()
	c, err := client.Dial(client.Options{HostPort: addr, Identity: "test", Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// serve runs a worker until the test ends, or stop is called.
func serve(t testing.TB, c client.Client, queue string, flows ...*flow.Flow) (stop func()) {
	return serveWith(t, c, queue, worker.Options{}, flows...)
}

func serveWith(t testing.TB, c client.Client, queue string, options worker.Options, flows ...*flow.Flow) (stop func()) {
	return background(t, func(ctx context.Context) error { return temporal.Serve(ctx, c, queue, options, flows...) })
}

func background(t testing.TB, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := work(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-stopped }
	t.Cleanup(stop)
	return stop
}

func build(t testing.TB, nodes ...flow.Node) *flow.Flow {
	t.Helper()
	f, err := flow.New(t.Context(), flow.Definition{Name: "main", Nodes: nodes})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestIntegration(t *testing.T) {
	addr := servertest.Temporal(t)
	c := dial(t, addr)
	t.Run("killed worker", func(t *testing.T) { t.Parallel(); testKilledWorker(t, c, addr) })
	t.Run("signal", func(t *testing.T) { t.Parallel(); testSignal(t, c) })
	t.Run("sample", func(t *testing.T) { t.Parallel(); testSample(t, c) })
	t.Run("changed worker", func(t *testing.T) { t.Parallel(); testChangedWorker(t, c) })
	t.Run("abort with no worker", func(t *testing.T) { t.Parallel(); testAbortWithNoWorker(t, c) })
	t.Run("version 1", func(t *testing.T) { t.Parallel(); testVersion1(t, c) })
	suite.Run(t, func(t *testing.T) (flow.Engine, func(...*flow.Flow)) {
		queue := rand.Text() + `\' OR "` // any text will do
		return temporal.NewEngine(c, queue), func(flows ...*flow.Flow) { serve(t, c, queue, flows...) }
	})
}

func testSignal(t *testing.T, c client.Client) {
	f, engine := build(t, flow.InputNode{Name: "ask", OutputSchema: suite.Object("n:integer")}), temporal.NewEngine(c, "signal")
	serve(t, c, "signal", f)
	if run, err := engine.Run(t.Context(), f, "signalled", nil); err != nil || run.State != flow.Paused {
		t.Fatal(run, err)
	}
	for _, signal := range []string{`"nonsense"`, `[{"id":"other","approve":true}]`, `[{"id":"ask","input":{"n":1}}]`} {
		if err := c.SignalWorkflow(t.Context(), "signalled", "", "decide", json.RawMessage(signal)); err != nil {
			t.Fatal(err)
		}
	}
	if run, err := engine.Resume(t.Context(), f, "signalled"); err != nil || string(run.Output) != `{"n":1}` {
		t.Fatal(run, err)
	}
}

// testSample runs the flow of the stored history, and with UPDATE=1 stores its own if there is none.
func testSample(t *testing.T, c client.Client) {
	engine := temporal.NewEngine(c, "sample")
	sample := suite.NewSample(t, engine, suite.Original)
	serve(t, c, "sample", sample.Flow, sample.Nested)
	run, err := engine.Run(t.Context(), sample.Flow, "sample", []byte(suite.SampleInput))
	for i := 0; i < len(suite.SampleDecisions) && err == nil; i++ {
		if decisions := suite.SampleDecisions[i : i+1]; i == 0 {
			err = c.SignalWorkflow(t.Context(), "sample", "", "decide", decisions)
		} else {
			run, err = engine.Resume(t.Context(), sample.Flow, "sample", decisions...)
		}
	}
	if err != nil || string(run.Output) != suite.SampleOutput {
		t.Fatal(run, err)
	}
	if _, err := os.Stat(historyV3); err != nil && os.Getenv("UPDATE") != "" {
		recordHistory(t, c, "sample", historyV3)
	}
}

func recordHistory(t *testing.T, c client.Client, id, path string) {
	var all history.History
	for events := c.GetWorkflowHistory(t.Context(), id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			t.Fatal(err)
		}
		if queue := event.GetWorkflowTaskScheduledEventAttributes().GetTaskQueue(); queue.GetNormalName() != "" {
			queue.Name = "sticky" // in place of this machine's name
		}
		all.Events = append(all.Events, event)
	}
	data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&all)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, append(data, '\n'), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func testChangedWorker(t *testing.T, c client.Client) {
	old, changed := build(t, flow.TimerNode{Name: "a"}), build(t, flow.TimerNode{Name: "b"})
	engine, stop := temporal.NewEngine(c, "changed"), serve(t, c, "changed", changed)
	if _, err := engine.Run(t.Context(), old, "stranded", nil); err == nil || !strings.Contains(err.Error(), "another definition") {
		t.Fatalf("got %v, want a refusal", err)
	}
	stop()
	serve(t, c, "changed", changed, old)
	if err := c.GetWorkflow(t.Context(), "stranded", "").Get(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if run, err := engine.Status(t.Context(), "stranded"); err != nil || run.State != flow.Done || run.Steps[0].Path != "a" {
		t.Fatal(run, err)
	}
}

// relay is a flow of five idempotent calls that log their key and process. The first call of c hangs.
func relay(t *testing.T, logPath string) *flow.Flow {
	step := runtime.NewTool(runtime.Tool{Name: "step", Config: runtime.Config{Timeout: new(time.Duration(0)), Idempotent: true}}, nil,
		func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			before, _ := os.ReadFile(logPath)
			key := flow.IdempotencyKey(ctx)
			if err := os.WriteFile(logPath, fmt.Appendln(before, key, os.Getpid()), 0o600); err != nil {
				return runtime.Result{}, err
			}
			if key == "relay/c" && !strings.Contains(string(before), key) {
				<-ctx.Done()
			}
			return runtime.TextResult(key), ctx.Err()
		})
	var nodes []flow.Node
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		nodes = append(nodes, flow.ToolNode{Name: name, Tool: step}, flow.TimerNode{Name: "after_" + name, Duration: time.Millisecond})
	}
	return build(t, nodes...)
}

// TestIntegrationWorkerProcess is the body of the processes that testKilledWorker starts.
func TestIntegrationWorkerProcess(t *testing.T) {
	addr, logPath, ok := strings.Cut(os.Getenv("FLOW_TEST_WORKER"), " ")
	if !ok {
		t.Skip("only for a process of its own")
	}
	t.Fatal(temporal.Serve(t.Context(), dial(t, addr), "relay", worker.Options{}, relay(t, logPath)))
}

func testKilledWorker(t *testing.T, c client.Client, addr string) {
	logPath, kill := filepath.Join(t.TempDir(), "calls"), map[string]func(){}
	for range 2 {
		cmd := exec.Command(os.Args[0], "-test.run=^TestIntegrationWorkerProcess$")
		cmd.Env = append(os.Environ(), "FLOW_TEST_WORKER="+addr+" "+logPath)
		stop := servertest.Start(t, cmd, func() error { return nil })
		kill[strconv.Itoa(cmd.Process.Pid)] = stop
	}
	words := func() []string { data, _ := os.ReadFile(logPath); return strings.Fields(string(data)) }
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			if calls := words(); len(calls) == 6 {
				kill[calls[5]]()
				return
			}
		}
	}()
	run, err := temporal.NewEngine(c, "relay").Run(t.Context(), relay(t, logPath), "relay", nil)
	if err != nil || string(run.Output) != `"relay/e"` {
		t.Fatal(run, err)
	}
	var keys []string
	calls := words()
	for i := 0; i < len(calls); i += 2 {
		keys = append(keys, calls[i])
	}
	if got := strings.Join(keys, " "); got != "relay/a relay/b relay/c relay/c relay/d relay/e" || calls[5] == calls[7] {
		t.Errorf("want each node once and the one cut off again, by the other worker; got %v", calls)
	}
}

// BenchmarkTenNodes runs the flow of the embedded engine's benchmark of that name.
func BenchmarkTenNodes(b *testing.B) {
	c, f := dial(b, servertest.Temporal(b)), build(b, suite.Chain(10)...)
	serve(b, c, "bench", f)
	engine := temporal.NewEngine(c, "bench")
	run := func() {
		if _, err := engine.Run(b.Context(), f, "", nil); err != nil {
			b.Fatal(err)
		}
	}
	run() // the first waits for the worker to start
	for b.Loop() {
		run()
	}
}
