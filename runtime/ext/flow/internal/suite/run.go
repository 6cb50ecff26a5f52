package suite

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

var runTests = map[string]func(*rig){
	"a run keeps the permissions of the caller who began it": func(r *rig) {
		tool := r.echo("refund", "")
		tool.Config.Requires = []string{"orders:write"}
		f := r.nodes(flow.InputNode{Name: "ok"}, flow.ToolNode{Name: "refund", Tool: tool})
		r.start()
		nobody := runtime.WithScope(r.ctx, "shop")
		clerk := runtime.WithCaller(nobody, runtime.Caller{Subject: "ann", Permissions: tool.Config.Requires})
		r.that(r.engine.Run(nobody, f, r.id+"n", nil)).waitsFor("ok")
		r.that(r.engine.Resume(clerk, f, r.id+"n", runtime.Approve("ok"))).fails("lacks the permission orders:write")
		r.called()
		r.that(r.engine.Run(clerk, f, r.id+"c", nil)).waitsFor("ok")
		r.that(r.engine.Resume(nobody, f, r.id+"c", runtime.Approve("ok"))).gives("{}")
		r.that(r.engine.Run(runtime.AsOperator(nobody), f, r.id+"o", nil)).waitsFor("ok")
		r.that(r.engine.Resume(nobody, f, r.id+"o", runtime.Approve("ok"))).gives("{}")
	},
	"the same id goes on": func(r *rig) {
		f := r.build(flow.Definition{InputSchema: Object("a:integer b:integer"), Nodes: []flow.Node{flow.ToolNode{Tool: r.echo("one", "a:integer")}, flow.InputNode{Name: "ok"}}})
		r.that(r.run(f, `{"a":1,"b":2}`)).waitsFor("ok")
		r.that(r.run(f, `{"b":2, "a":1}`)).waitsFor("ok")
		r.that(r.run(f, "")).waitsFor("ok")
		r.that(r.run(f, `{"a":1,"b":3}`)).fails("another input")
		r.that(r.resume(f, runtime.Approve("ok"))).gives(`{"a":1}`)
		r.that(r.run(f, "")).gives(`{"a":1}`)
		r.called(`one{"a":1}`)
	},
	"a changed definition or another scope is refused and the run kept": func(r *rig) {
		f := r.nodes(flow.InputNode{Name: "ok"})
		r.that(r.run(f, "")).waitsFor("ok")
		changed := r.nodes(flow.InputNode{Name: "ok"}, flow.TimerNode{Name: "more"})
		r.equal(errors.Is(r.that(r.resume(changed, runtime.Approve("ok"))).err, flow.ErrChanged), true)
		r.equal(errors.Is(r.that(r.run(changed, "{}")).err, flow.ErrChanged), true)
		r.that(r.engine.Resume(runtime.WithScope(r.ctx, "eve"), f, r.id, runtime.Approve("ok"))).fails("no such run")
		retitled := r.build(flow.Definition{Description: "New words.", Nodes: []flow.Node{flow.InputNode{Name: "ok", DisplayName: "OK"}}})
		r.that(r.resume(retitled, runtime.Approve("ok"))).gives("null")
	},
	"a scope's unfinished runs are listed": func(r *rig) {
		lists := func(want ...string) {
			r.Helper()
			for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) { // Temporal's list lags
				ids, err := r.engine.Unfinished(r.ctx)
				if r.equal(err, nil); slices.Equal(ids, want) || time.Now().After(deadline) {
					r.equal(ids, want)
					return
				}
			}
		}
		f := r.nodes(flow.InputNode{Name: "ok"})
		r.start()
		r.that(r.engine.Run(runtime.WithScope(r.ctx, "eve"), f, r.id+"e", nil)).waitsFor("ok")
		r.that(r.engine.Run(r.ctx, f, r.id+"b", nil)).waitsFor("ok")
		r.that(r.run(f, "")).waitsFor("ok")
		lists(r.id, r.id+"b")
		r.that(r.resume(f, runtime.Approve("ok"))).gives("null")
		lists(r.id + "b")
		r.equal(r.engine.Abort(r.ctx, f, r.id+"b"), nil)
		lists()
	},
	"a run with a changed definition can be aborted": func(r *rig) {
		r.that(r.run(r.nodes(flow.InputNode{Name: "ok"}), "")).waitsFor("ok")
		r.equal(r.engine.Abort(r.ctx, r.nodes(flow.InputNode{Name: "other"}), r.id), nil)
		r.equal(r.that(r.engine.Status(r.ctx, r.id)).got.State, flow.Aborted)
	},
	"abort ends a run that is under way": func(r *rig) {
		begun, aborted := make(chan struct{}), make(chan error)
		f := r.nodes(flow.ToolNode{Tool: r.tool("slow", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			close(begun)
			<-ctx.Done()
			return "", ctx.Err()
		})}, flow.ToolNode{Tool: r.echo("never", "")})
		go func() { <-begun; aborted <- r.engine.Abort(r.ctx, f, r.id) }()
		r.equal(r.that(r.run(f, "")).fails("aborted").got.State, flow.Aborted)
		r.equal(<-aborted, nil)
		r.equal(r.engine.Abort(r.ctx, f, r.id), nil)
		r.that(r.run(f, "")).fails("aborted")
		r.called("slow{}")
	},
	"tools see the run's scope, and the caller each step": func(r *rig) {
		var lines []string
		r.ctx = runtime.WithProgress(runtime.WithScope(r.ctx, "ann"), func(p runtime.Progress) { lines = append(lines, p.Message) })
		who := r.tool("who", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			return `"` + runtime.ScopeOf(ctx) + `"`, nil
		})
		r.that(r.run(r.nodes(flow.ToolNode{Tool: r.echo("a", "")}, flow.ToolNode{Tool: who}), "")).gives(`"ann"`)
		r.equal(lines, []string{"a: done", "who: done"})
	},
}

// listener returns a tool for callbacks, and the function that checks its next calls.
func (r *rig) listener(properties string) (tool *runtime.Tool, hears func(...string)) {
	calls := make(chan string, 100)
	tool = r.tool("log", properties, "", func(_ context.Context, args json.RawMessage) (string, error) {
		calls <- string(args)
		return "", errDown
	})
	return tool, func(want ...string) {
		r.Helper()
		for _, args := range want {
			select {
			case got := <-calls:
				r.equal(got, args)
			case <-time.After(time.Minute):
				r.Fatalf("no callback with %s", args)
			}
		}
	}
}

var everyEvent = []flow.Event{flow.FlowStart, flow.FlowEnd, flow.FlowError, flow.FlowAbort, flow.TaskWait, flow.TaskError, flow.TaskMessage}

var callbackTests = map[string]func(*rig){
	"callbacks hear each event once, in order": func(r *rig) {
		log, hears := r.listener("event:string node:string message:string")
		talk := r.tool("talk", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			runtime.ContextOf(ctx).Progress(1, 2, "halfway")
			return "1", nil
		})
		f := r.build(flow.Definition{Callbacks: []flow.Callback{{Tool: log, Events: everyEvent}}, Nodes: []flow.Node{
			flow.ToolNode{Tool: talk}, flow.InputNode{Name: "ok"}, flow.ToolNode{Tool: r.flaky(1, errDown), ErrorHandler: flow.ErrorHandler{MaxRetries: new(1)}},
		}})
		r.that(r.run(f, "")).waitsFor("ok")
		r.that(r.resume(f, runtime.Approve("ok"))).gives(`"fine"`)
		hears(
			`{"event":"flow_start","message":"the run has started","node":""}`,
			`{"event":"task_message","message":"halfway","node":"talk"}`,
			`{"event":"task_wait","message":"ok waits for a decision","node":"ok"}`,
			`{"event":"task_error","message":"flaky: down","node":"flaky"}`,
			`{"event":"flow_end","message":"the run has ended","node":""}`,
		)
	},
	"a callback's request body is filled from the event": func(r *rig) {
		named, hearsNamed := r.listener("")
		named.InputSchema = []byte(`{"type":"object","required":["body"],"properties":{"body":{"type":"object","properties":{"event":{},"level":{}}}}}`)
		whole, hearsWhole := r.listener("body:object")
		onEnd := []flow.Event{flow.FlowEnd}
		f := r.build(flow.Definition{
			Name: "f", Nodes: []flow.Node{flow.ToolNode{Tool: r.echo("a", "")}},
			Callbacks: []flow.Callback{{Tool: named, Events: onEnd}, {Tool: whole, Events: onEnd}},
		})
		r.that(r.run(f, "")).gives(`{}`)
		hearsNamed(`{"body":{"event":"flow_end"}}`)
		hearsWhole(`{"body":{"event":"flow_end","flow":"f","input":{},"message":"the run has ended","node":"","output":{},"request_ids":[],"run_id":"` + r.id + `"}}`)
	},
	"callbacks hear of errors and aborts": func(r *rig) {
		log, hears := r.listener("text:string")
		f := r.build(flow.Definition{
			InputSchema: Object("who:string"), Nodes: []flow.Node{flow.InputNode{Name: "ok"}},
			Callbacks: []flow.Callback{{Tool: log, Events: []flow.Event{flow.FlowError, flow.FlowAbort}, InputMap: Set("text", `flow.input.who + " " + event.event`)}},
		})
		r.that(r.run(f, `{"who":"a"}`)).waitsFor("ok")
		r.that(r.resume(f, runtime.Deny("ok", ""))).fails("denied")
		hears(`{"text":"a flow_error"}`)
		r.id += "-abort"
		r.that(r.run(f, `{"who":"b"}`)).waitsFor("ok")
		r.equal(r.engine.Abort(r.ctx, f, r.id), nil)
		hears(`{"text":"b flow_abort"}`)
		r.that(r.engine.Status(r.ctx, r.id)).hasSteps("ok: aborted")
	},
	"a stuck callback delays neither the run nor a flow that is another": func(r *rig) {
		log, hears := r.listener("output:object")
		release := make(chan struct{})
		defer close(release)
		stuck := r.tool("stuck", "", "", func(context.Context, json.RawMessage) (string, error) { <-release; return "", nil })
		stuck.Config.Timeout = new(time.Duration(0))
		notify := r.build(flow.Definition{Name: "notify", InputSchema: Object("output:object"), Nodes: []flow.Node{
			flow.ToolNode{Tool: log, ErrorHandler: flow.ErrorHandler{To: flow.End}},
		}})
		f := r.build(flow.Definition{
			Nodes:     []flow.Node{flow.ToolNode{Tool: r.echo("a", "n:integer"), InputMap: Set("n", "1")}},
			Callbacks: []flow.Callback{{Tool: stuck, Events: everyEvent}, {Tool: notify.Tool(r.engine), Events: []flow.Event{flow.FlowEnd}}},
		})
		r.that(r.run(f, "")).gives(`{"n":1}`)
		hears(`{"output":{"n":1}}`)
	},
}
