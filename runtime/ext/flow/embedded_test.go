package flow_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func action(name string, run func(context.Context) error) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		return runtime.Result{}, run(ctx)
	})
}

// expect returns a check that a run has come to a state.
func expect(t testing.TB, state flow.State) func(*flow.Run, error) {
	return func(run *flow.Run, err error) {
		t.Helper()
		if err != nil || run.State != state {
			t.Fatalf("got %+v and the error %v, want a run that is %s", run, err, state)
		}
	}
}

func TestAHeldRunIsRefused(t *testing.T) {
	dir := t.TempDir()
	other := open(t, dir)
	var f *flow.Flow
	f = build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: action("meddle", func(ctx context.Context) error {
		if _, err := other.Run(ctx, f, "one", nil); !errors.Is(err, flow.ErrHeld) {
			t.Errorf("Run: %v", err)
		}
		return nil
	})}}})
	expect(t, flow.Done)(open(t, dir).Run(t.Context(), f, "one", nil))
}

func TestAnotherEngineAbortsAHeldRun(t *testing.T) {
	for name, node := range map[string]flow.Node{"on a timer": flow.TimerNode{Name: "day", Duration: 24 * time.Hour}, "on its approver": flow.InputNode{Name: "ok"}} {
		synctest.Test(t, func(t *testing.T) {
			dir, f, ended := t.TempDir(), build(t, flow.Definition{Nodes: []flow.Node{node}}), make(chan *flow.Run)
			holder, other, begun := open(t, dir), open(t, dir), time.Now()
			undecided := runtime.WithApprover(t.Context(), func(ctx context.Context, _ runtime.Request) (runtime.Decision, error) {
				<-ctx.Done()
				return runtime.Decision{}, ctx.Err()
			})
			go func() { run, _ := holder.Run(undecided, f, "one", nil); ended <- run }()
			synctest.Wait()
			err := other.Abort(t.Context(), f, "one")
			if run := <-ended; err != nil || run.State != flow.Aborted || time.Since(begun) > 2*time.Second {
				t.Errorf("waiting %s: got %+v and the error %v after %v", name, run, err, time.Since(begun))
			}
		})
	}
}

func TestEnginesShareANewFolder(t *testing.T) {
	dir, f := t.TempDir(), build(t, flow.Definition{Nodes: suite.Chain(3)})
	var engines sync.WaitGroup
	for range 8 {
		engines.Go(func() {
			engine, err := flow.Open(t.Context(), dir)
			if err == nil {
				_, err = engine.Run(t.Context(), f, "", nil)
				err = errors.Join(err, engine.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	engines.Wait()
}

func TestATimerCountsWhileNothingRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engine, begun := flow.NewEngine(store.InMemory(store.Config{})), time.Now()
		f := build(t, flow.Definition{Nodes: []flow.Node{flow.TimerNode{Name: "day", Duration: 24 * time.Hour}}})
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, err := engine.Run(ctx, f, "one", nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Hour)
		expect(t, flow.Done)(engine.Resume(t.Context(), f, "one"))
		if took := time.Since(begun); took != 24*time.Hour {
			t.Errorf("the run took %v", took)
		}
	})
}

// cutOff returns a tool that needs approval, and a context that its first call ends.
func cutOff(t *testing.T) (*runtime.Tool, context.Context) {
	ctx, cancel := context.WithCancel(t.Context())
	tool := action("pay", func(call context.Context) error { cancel(); return call.Err() })
	tool.Config.Approval = new(true)
	return tool, ctx
}

func TestAnApprovalOutlivesAnInterruption(t *testing.T) {
	pay, ctx := cutOff(t)
	engine, f := open(t, t.TempDir()), build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: pay}}})
	expect(t, flow.Paused)(engine.Run(ctx, f, "one", nil))
	if _, err := engine.Resume(ctx, f, "one", runtime.Approve("pay")); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one"))
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", runtime.RunAgain("pay:unknown-1")))
}

func TestAnAgentThatWasCutOffAsksAboutItsCallAlone(t *testing.T) {
	pay, ctx := cutOff(t)
	helper, _ := agent.New(agent.Config{Name: "helper", Tools: []*runtime.Tool{pay}, Model: tooltest.Script(tooltest.CallTools("pay"), tooltest.Say("Paid."))})
	engine, f := open(t, t.TempDir()), build(t, flow.Definition{Nodes: []flow.Node{flow.AgentNode{Agent: helper, Message: "Pay."}}})
	expect(t, flow.Paused)(engine.Run(ctx, f, "one", nil))
	if _, err := engine.Resume(ctx, f, "one", runtime.Approve("helper/call_1_1")); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one"))
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", runtime.RunAgain("helper/call_1_1:unknown-1")))
}

func TestAChangedNestedFlowKeepsTheRun(t *testing.T) {
	engine := open(t, t.TempDir())
	version := func(prompt string) *flow.Flow {
		inner := build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ok", Prompt: prompt}}})
		return build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Name: "inner", Tool: inner.Tool(engine)}}})
	}
	expect(t, flow.Paused)(engine.Run(t.Context(), version("old"), "one", nil))
	if _, err := engine.Resume(t.Context(), version("new"), "one", runtime.Approve("inner/ok")); !errors.Is(err, flow.ErrChanged) {
		t.Fatal(err)
	}
	expect(t, flow.Done)(engine.Resume(t.Context(), version("old"), "one"))
}

func TestAToolsAskValuesAreNotStored(t *testing.T) {
	login := runtime.Bind(runtime.Tool{Name: "login", InputSchema: suite.Object("")}, runtime.Binding[*string]{
		Decode:    func([]byte, bool) (*string, error) { return new(string), nil },
		AskSchema: suite.Object("password:string"),
		Answer:    func(password *string, input []byte) error { *password = string(input); return nil },
		Run:       func(context.Context, *string) (runtime.Result, error) { return runtime.Result{}, nil },
	})
	dir := t.TempDir()
	engine, f := open(t, dir), build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: login}}})
	stored := func(context.Context, runtime.Call, runtime.Result, error) {
		files, _ := filepath.Glob(filepath.Join(dir, "toolgen.db*"))
		var all []byte
		for _, file := range files {
			data, _ := os.ReadFile(file)
			all = append(all, data...)
		}
		if !bytes.Contains(all, []byte(`"state":"running"`)) || bytes.Contains(all, []byte("hunter2")) {
			t.Error("want the step stored without the password")
		}
	}
	expect(t, flow.Paused)(engine.Run(t.Context(), f, "one", nil))
	login.Config.After = stored
	f = build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: login}}})
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", runtime.Decision{ID: "login", Input: []byte(`{"password":"hunter2"}`)}))
}

func TestCallbacksAreBoundedAndDrained(t *testing.T) {
	quiet(t)
	synctest.Test(t, func(t *testing.T) {
		var heard atomic.Int32
		slow := action("slow", func(context.Context) error { time.Sleep(time.Millisecond); heard.Add(1); return nil })
		chatty := action("chatty", func(ctx context.Context) error {
			for range 5000 {
				runtime.ContextOf(ctx).Progress(0, 0, "more")
			}
			return nil
		})
		engine := open(t, t.TempDir())
		f := build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: chatty}}, Callbacks: []flow.Callback{{Tool: slow, Events: []flow.Event{flow.TaskMessage}}}})
		expect(t, flow.Done)(engine.Run(t.Context(), f, "", nil))
		before := heard.Load()
		if engine.Close(); before != 0 || heard.Load() < 1024 || heard.Load() > 1025 {
			t.Errorf("%d were delivered before the run ended, and %d by Close", before, heard.Load())
		}
	})
}

func TestCloseGivesUpOnAStuckCallback(t *testing.T) {
	quiet(t)
	synctest.Test(t, func(t *testing.T) {
		stuck := action("stuck", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
		stuck.Config.Timeout = new(time.Duration(0))
		engine, begun := open(t, t.TempDir()), time.Now()
		f := build(t, flow.Definition{Nodes: suite.Chain(1), Callbacks: []flow.Callback{{Tool: stuck, Events: []flow.Event{flow.FlowStart, flow.FlowEnd}}}})
		expect(t, flow.Done)(engine.Run(t.Context(), f, "", nil))
		if engine.Close(); time.Since(begun) != 30*time.Second {
			t.Errorf("Close took %v", time.Since(begun))
		}
	})
}

func quiet(t *testing.T) {
	before := slog.SetLogLoggerLevel(slog.LevelError)
	t.Cleanup(func() { slog.SetLogLoggerLevel(before) })
}
