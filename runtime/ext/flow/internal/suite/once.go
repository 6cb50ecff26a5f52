package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var (
	errGateway = runtime.Transient(errors.New("504 Gateway Timeout"))
	thrice     = flow.ErrorHandler{MaxRetries: new(3)}
)

func (r *rig) retry(f *flow.Flow) (*flow.Run, error) { return r.engine.Retry(r.ctx, f, r.id) }

var unknownTests = map[string]func(*rig){
	"a write that timed out runs again only on a person's word": func(r *rig) {
		pay := r.flaky(2, errGateway)
		pay.Config.Approval = new(true)
		f := r.nodes(flow.ToolNode{Tool: pay, ErrorHandler: thrice})
		r.that(r.run(f, "")).waitsFor("flaky")
		request := r.that(r.resume(f, runtime.Approve("flaky"))).waitsFor("flaky:unknown-1")[0]
		r.equal(request.IsInquiry(), true)
		r.equal(r.that(r.resume(f, runtime.Approve(request.ID))).waitsFor(request.ID)[0].Problem != "", true)
		r.called("flaky{}")
		r.that(r.resume(f, runtime.RunAgain(request.ID))).waitsFor("flaky:unknown-2")
		r.that(r.resume(f, runtime.RunAgain(request.ID))).fails("no open request")
		answers := r.that(r.resume(f, runtime.RunAgain("flaky:unknown-2"))).gives(`"fine"`).got.Answers
		r.equal(answers, "[{flaky approve} {flaky:unknown-1 input} {flaky:unknown-2 input}]")
		r.called("flaky{}", "flaky{}", "flaky{}")
	},
	"a person's result is checked and stands for the call's": func(r *rig) {
		pay := runtime.NewTool(runtime.Tool{
			Name: "pay", InputSchema: []byte(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`), OutputSchema: Object("n:integer"),
		}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.Result{}, errGateway })
		f := r.nodes(flow.ToolNode{Tool: pay, InputMap: Set("pin", `"hunter2"`)})
		request := r.that(r.run(f, "")).waitsFor("pay:unknown-1")[0]
		r.equal(string(request.Args), `{"pin":"***"}`)
		r.equal(r.that(r.resume(f, runtime.UseResult(request.ID, []byte(`{"n":"x"}`)))).waitsFor(request.ID)[0].Problem, `invalid result: n: want an integer, got "x"`)
		r.that(r.resume(f, runtime.UseResult(request.ID, []byte(`{"n":1}`)))).gives(`{"n":1}`)
	},
	"an unknown outcome can be failed, and a retry asks again": func(r *rig) {
		f := r.nodes(flow.ToolNode{Tool: r.flaky(1, errGateway)})
		r.that(r.run(f, "")).waitsFor("flaky:unknown-1")
		r.that(r.resume(f, runtime.Deny("flaky:unknown-1", "later"))).fails("its outcome is unknown: flaky: 504 Gateway Timeout; the user failed it: later")
		r.that(r.retry(f)).waitsFor("flaky:unknown-2")
		r.called("flaky{}")
	},
	"a timeout takes the node's own way for failures, unretried": func(r *rig) {
		f := r.nodes(flow.ToolNode{Tool: r.flaky(1, errGateway), ErrorHandler: flow.ErrorHandler{MaxRetries: new(3), To: flow.End}})
		r.that(r.run(f, "")).gives("null")
		r.called("flaky{}")
	},
	"an idempotent call is retried after a timeout": func(r *rig) {
		tool := r.flaky(1, errGateway)
		tool.Config.Idempotent = true
		r.that(r.run(r.nodes(flow.ToolNode{Tool: tool, ErrorHandler: thrice}), "")).gives(`"fine"`)
	},
	"a call never overlaps its last attempt": func(r *rig) {
		var calls, busy atomic.Int32
		slow := r.tool("slow", "", "", func(context.Context, json.RawMessage) (string, error) {
			defer busy.Add(-1)
			running := busy.Add(1)
			if calls.Add(1) == 1 {
				time.Sleep(3 * time.Second) // past its timeout, and the grace after that
			}
			return fmt.Sprint(running), nil
		})
		slow.Config.Timeout = new(time.Second)
		f := r.nodes(flow.ToolNode{Tool: slow})
		o := r.that(r.run(f, ""))
		for o.waitsFor("slow:unknown-1"); o.err == nil && o.got.State == flow.Paused; time.Sleep(50 * time.Millisecond) {
			o = r.that(r.resume(f, runtime.RunAgain(o.got.Requests[0].ID)))
		}
		o.gives("1")
	},
	"an agent that has written is not retried unasked": func(r *rig) {
		helper := r.agent(tooltest.Script(tooltest.CallTools(`pay {"n":1}`)), r.echo("pay", "n:integer")) // and then its model fails
		f := r.nodes(flow.AgentNode{Agent: helper, Message: "Pay.", ErrorHandler: thrice})
		r.that(r.run(f, "")).waitsFor("helper:unknown-1")
		r.that(r.resume(f, runtime.UseResult("helper:unknown-1", []byte(`"Paid."`)))).gives(`"Paid."`)
		r.called(`pay{"n":1}`)
	},
	"an agent that has only read is retried": func(r *rig) {
		look := r.echo("look", "")
		look.Config.ReadOnly = true
		helper := r.agent(tooltest.Script(tooltest.CallTools("look")), look, r.echo("pay", ""))
		r.equal(r.that(r.run(r.nodes(flow.AgentNode{Agent: helper, Message: "Look.", ErrorHandler: thrice}), "")).fails("the model failed").got.Steps[0].Retries, 3)
	},
	"a nested flow's unknown outcome is the outer one's": func(r *rig) {
		inner := r.build(flow.Definition{Name: "inner", Nodes: []flow.Node{flow.ToolNode{Tool: r.flaky(1, errGateway)}}})
		f := r.nodes(flow.ToolNode{Tool: inner.Tool(r.engine)})
		r.equal(r.that(r.run(f, "")).waitsFor("inner/flaky:unknown-1")[0].IsInquiry(), true)
		r.that(r.resume(f, runtime.RunAgain("inner/flaky:unknown-1"))).gives(`"fine"`)
	},
}

var retryTests = map[string]func(*rig){
	"a retry goes on from the failed node": func(r *rig) {
		f := r.build(flow.Definition{InputSchema: Object("n:integer"), OutputMap: Set("n", "flow.pay.output.n + flow.input.n"), Nodes: []flow.Node{
			flow.ToolNode{Tool: r.echo("pay", "n:integer")},
			flow.ForEachNode{Name: "each", Items: "1..1", Body: Body(flow.ToolNode{Tool: r.flaky(2, errDown)})},
		}})
		r.that(r.run(f, `{"n":2}`)).fails("down")
		r.that(r.retry(f)).fails("down")
		r.that(r.retry(f)).gives(`{"n":4}`).hasSteps("each: done", "each[0].flaky: done", "pay: done")
		r.that(r.retry(f)).fails("only a run that has failed")
		r.called(`pay{"n":2}`, "flaky{}", "flaky{}", "flaky{}")
	},
	"a retry keeps more than a payload of outputs": func(r *rig) {
		big := r.tool("big", "", "", func(context.Context, json.RawMessage) (string, error) {
			return `"` + strings.Repeat("x", 900_000) + `"`, nil
		})
		f := r.build(flow.Definition{OutputMap: Set("n", "sum(flow.each.output, len(#))"), Nodes: []flow.Node{
			flow.ForEachNode{Name: "each", Items: "1..3", Body: Body(flow.ToolNode{Tool: big})}, flow.ToolNode{Tool: r.flaky(1, errDown)},
		}})
		r.that(r.run(f, "")).fails("down")
		r.that(r.retry(f)).gives(`{"n":2700000}`)
		r.equal(len(r.recorded()), 5)
	},
	"a retry asks about a write that the failure cut off": func(r *rig) {
		meet := meeting(2)
		var mended atomic.Bool
		pay := r.tool("pay", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			_ = meet(ctx)
			<-ctx.Done()
			return "", ctx.Err()
		})
		bad := r.tool("bad", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			if mended.Swap(true) {
				return "1", nil
			}
			return "", errors.Join(meet(ctx), errDown)
		})
		f := r.build(flow.Definition{
			Nodes: []flow.Node{flow.ToolNode{Tool: pay}, flow.ToolNode{Tool: bad}, flow.InputNode{Name: "ok"}},
			Edges: []flow.Edge{{From: flow.Start, To: "pay"}, {From: flow.Start, To: "bad"}, {From: flow.Start, To: "ok"}},
		})
		r.that(r.run(f, "")).fails("node bad")
		r.that(r.retry(f)).waitsFor("ok", "pay:unknown-1")
		r.equal(len(r.recorded()), 3)
	},
	"a retry of a nested flow repeats nothing that it has done": func(r *rig) {
		inner := r.build(flow.Definition{Name: "inner", Nodes: []flow.Node{flow.ToolNode{Tool: r.echo("pay", "")}, flow.ToolNode{Tool: r.flaky(2, errDown)}}})
		f := r.nodes(flow.ToolNode{Tool: inner.Tool(r.engine), ErrorHandler: flow.ErrorHandler{MaxRetries: new(1)}})
		r.that(r.run(f, "")).fails("down")
		r.that(r.retry(f)).gives(`"fine"`)
		r.called("pay{}", "flaky{}", "flaky{}", "flaky{}")
	},
}

var privacyTests = map[string]func(*rig){
	"a call has one idempotency key, and an agent's calls each their own": func(r *rig) {
		var keys []string
		key := r.tool("key", "n?:integer", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			r.mu.Lock()
			defer r.mu.Unlock()
			if keys = append(keys, runtime.IdempotencyKey(ctx)); keys[len(keys)-1] != flow.IdempotencyKey(ctx) {
				return "", errors.New("the keys differ")
			}
			return "1", nil
		})
		key.Config.Idempotent = true
		first, second := tooltest.CallTools(`key {"n":1}`), tooltest.CallTools(`key {"n":2}`)
		helper := r.agent(tooltest.Script(first, second, first, tooltest.Say("Done.")), key)
		r.that(r.run(r.nodes(flow.ToolNode{Tool: key}, flow.AgentNode{Agent: helper, Message: "Go."}), "")).gives(`"Done."`)
		r.equal(keys[0], r.id+"/key")
		r.equal([]bool{strings.HasPrefix(keys[1], r.id+"/helper/"), keys[1] != keys[2], keys[1] == keys[3]}, "[true true true]")
	},
	"scopes share no id and no key": func(r *rig) {
		key := r.tool("key", "", "", func(ctx context.Context, _ json.RawMessage) (string, error) {
			return fmt.Sprintf("%q", flow.IdempotencyKey(ctx)), nil
		})
		f, keys := r.nodes(flow.InputNode{Name: "ok"}, flow.ToolNode{Tool: key}), map[string]bool{}
		scopes, ctx := []string{"", "ann", "bob"}, r.ctx
		for _, scope := range scopes {
			r.ctx = runtime.WithScope(ctx, scope)
			r.that(r.run(f, "")).waitsFor("ok")
		}
		var all []flow.Listing
		for deadline := time.Now().Add(time.Minute); len(all) < 3 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) { // Temporal's list lags
			all, _ = r.engine.AllUnfinished(ctx)
		}
		r.equal(all, []flow.Listing{{ID: r.id, Flow: "main"}, {Scope: "ann", ID: r.id, Flow: "main"}, {Scope: "bob", ID: r.id, Flow: "main"}})
		for _, scope := range scopes {
			r.ctx = runtime.WithScope(ctx, scope)
			run, err := r.resume(f, runtime.Approve("ok"))
			r.equal(err, nil)
			keys[string(run.Output)] = true
		}
		r.equal(len(keys), 3)
	},
	"a model's error and its panic tell no secret": func(r *rig) {
		f := r.nodes(
			flow.AgentNode{Name: "a", Agent: r.agent(brokenModel{}), Message: "fail", ErrorHandler: flow.ErrorHandler{To: "b"}},
			flow.AgentNode{Name: "b", Agent: r.agent(brokenModel{}), Message: "panic"},
		)
		r.that(r.run(f, "")).fails("panicked").hasSteps("a: failed: the model failed: postgres://app:***@db/shop", "b: failed: the node panicked")
	},
}

type brokenModel struct{}

func (brokenModel) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	if prompt.Messages[0].Text == "panic" {
		panic("hunter2")
	}
	return agent.Reply{}, errors.New("postgres://app:hunter2@db/shop")
}
