package flow

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// Tool returns the flow as a tool of its name, for an agent, an MCP client, a callback or another flow's node.
// Each call is a run on engine, whose pauses reach the caller as any tool's do. It has no timeout and no retries.
//
// As a node of another flow, it is a run of its own with the id RUN/PATH. After a crash or on a retry, that run continues
// where it was and repeats nothing. While the outer run is unfinished, resume and abort only the outer run. Aborting it
// does not end the nested run, which can then be resumed or aborted by itself.
//
// A call from a stored batch or agent also continues its run after a crash. The store lists each pause once, as the caller's.
func (f *Flow) Tool(engine Engine) *runtime.Tool {
	return runtime.Bind(runtime.Tool{
		Name: f.name, Description: f.description, InputSchema: f.input.raw, OutputSchema: f.output.raw, TakesContext: true, MaySuspend: f.mayPause, Durable: true,
		Config: runtime.Config{Timeout: new(time.Duration(0)), Retries: new(0)},
	}, runtime.Binding[json.RawMessage]{Decode: f.admit, Run: flowTool{f, engine}.call})
}

type flowTool struct {
	flow   *Flow
	engine Engine
}

const suspensionVersion = 1

// A suspension is what a paused call keeps. All else is with the engine.
type suspension struct {
	Version  int               `json:"version"`
	Run      string            `json:"run"`
	Requests []runtime.Request `json:"requests"`
	Refusals int               `json:"refusals,omitempty"`
	Lines    int               `json:"lines,omitempty"` // of progress so far, whose count must keep rising
}

// maxToolRefusals ends a host's loop of asking and resuming. It is generous, as the answers may be those of a person who mistypes.
const maxToolRefusals = 10

func (t flowTool) call(ctx context.Context, input json.RawMessage) (runtime.Result, error) {
	call := runtime.ContextOf(ctx)
	state, decisions := call.Resumed()
	var before suspension
	if task, nested := ctx.Value(taskKey{}).(driver.Task); nested {
		ctx = context.WithValue(ctx, outerKey{}, task.Run.ID)
	}
	ctx = runtime.WithApprover(driver.WithToolCall(ctx, true), nil) // the runtime asks it, once the call is suspended
	ctx = runtime.WithProgress(ctx, func(p runtime.Progress) {
		before.Lines++
		call.Progress(float64(before.Lines), 0, p.Message)
	})
	var run *Run
	var err error
	if state == nil {
		run, err = t.begin(ctx, input)
	} else if err = json.Unmarshal(state, &before); err == nil {
		run, err = t.resume(ctx, before, decisions)
	}
	if err != nil || run.State == Done {
		return result(run, err)
	}
	next := suspension{suspensionVersion, run.ID, run.Requests, runtime.Refusals(before.Refusals, decisions, run.Requests), before.Lines}
	if next.Refusals == maxToolRefusals {
		return runtime.Result{}, fmt.Errorf("run %s got no decision that could be used", run.ID)
	}
	if state, err = json.Marshal(next); err != nil {
		return runtime.Result{}, err
	}
	return runtime.Result{}, runtime.Suspend(state, run.Requests...)
}

func result(run *Run, err error) (runtime.Result, error) {
	if err != nil {
		return runtime.Result{}, cause(err) // the runtime adds the flow's name
	}
	return runtime.Result{JSON: run.Output}, nil
}

// begin retries a run that an earlier attempt has failed, as a new one would repeat what that one has done.
func (t flowTool) begin(ctx context.Context, input json.RawMessage) (*Run, error) {
	task, _ := ctx.Value(taskKey{}).(driver.Task)
	id, retry := nestedID(ctx), !task.Unknown
	if id == "" {
		id, retry = t.callID(ctx, input), runtime.ContextOf(ctx).Attempt > 1
	}
	if retry {
		if run, err := t.engine.Retry(ctx, t.flow, id); !errors.Is(err, ErrNoRun) && !errors.Is(err, driver.ErrNotFailed) {
			return run, err
		}
	}
	return t.engine.Run(ctx, t.flow, id, input)
}

// callID returns the id for the run of a call, which with a store is the same after a crash. Equal calls of one node do not share it.
func (t flowTool) callID(ctx context.Context, input json.RawMessage) string {
	key := runtime.IdempotencyKey(runtime.WithIdempotencyKey(ctx, ""))
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%s %s %s", key, t.flow.name, input)))
}

// resume drops the decisions on requests that have been answered since: in another way, or before a crash.
func (t flowTool) resume(ctx context.Context, before suspension, decisions []runtime.Decision) (*Run, error) {
	now, err := t.engine.Status(ctx, before.Run)
	if err != nil {
		return nil, err
	}
	was, is := fingerprints(before.Requests), fingerprints(now.Requests)
	open := slices.DeleteFunc(slices.Clone(decisions), func(d runtime.Decision) bool { return was[d.ID] != is[d.ID] })
	return t.engine.Resume(ctx, t.flow, before.Run, open...)
}

// fingerprints tells requests apart that have the same id, as those of an agent's turns may.
func fingerprints(requests []runtime.Request) map[string]string {
	prints := make(map[string]string, len(requests))
	for _, r := range requests {
		r.Problem = ""
		data, _ := json.Marshal(r) // it has been stored as JSON
		prints[r.ID] = string(data)
	}
	return prints
}

type outerKey struct{}

// outerOf returns the id of the run whose node is calling a flow as a tool, or "".
func outerOf(ctx context.Context) string {
	id, _ := ctx.Value(outerKey{}).(string)
	return id
}

// nestedID returns the id for the run of a flow that is a node's tool, and "" for any other.
func nestedID(ctx context.Context) string {
	call := runtime.ContextOf(ctx)
	task, ok := ctx.Value(taskKey{}).(driver.Task)
	if !ok || call.CallID != task.Key() {
		return ""
	}
	id := task.Run.ID + "/" + task.Path
	if retries := task.Retries + call.Attempt - 1; retries > 0 && task.Run.Version == 1 { // whose retries are runs of their own
		return fmt.Sprintf("%s~%d", id, retries)
	}
	return id
}
