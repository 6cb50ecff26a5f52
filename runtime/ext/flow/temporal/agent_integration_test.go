//go:build integration

package temporal_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func TestIntegrationAgents(t *testing.T) {
	c := dial(t, servertest.Temporal(t))
	for name, test := range map[string]func(*desk){
		"who decides":      testWhoDecides,
		"at once":          testDecisionsAtOnce,
		"typed":            testTypedAnswer,
		"ids":              testAgentIDs,
		"stuck":            testStuck,
		"abort":            testAgentAbort,
		"expiry":           testExpiry,
		"stopped worker":   testStoppedWorker,
		"many events":      testManyEvents,
		"many bytes":       testManyBytes,
		"too large":        testConversationTooLarge,
		"sample":           testAgentSample,
		"a limit of turns": testTurnLimit,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(newDesk(t, c)) })
	}
}

func (d *desk) refused(want, got error) {
	d.Helper()
	if !errors.Is(got, want) {
		d.Errorf("got the error %v, want %v", got, want)
	}
}

func testWhoDecides(d *desk) {
	d.serve(temporal.AgentOptions{MayDecide: store.All(store.NotRequester, store.Holders("pay"))},
		d.agent(agent.Config{Model: plan{calling("pay"), calling("pay")}, Tools: []*runtime.Tool{d.tool("pay", needsApproval)}}))
	as := func(name string, permissions ...string) context.Context {
		return runtime.WithCaller(runtime.WithScope(d.Context(), "shop"), runtime.Caller{Subject: name, Permissions: permissions})
	}
	d.ok(d.Start(as("ann"), "main", d.id, "Pay."))
	first := runtime.Approve(d.paused(as("ann"), 1)[0].ID)
	d.refused(store.ErrNotAllowed, d.Decide(as("ann", "pay"), d.id, first))
	d.refused(store.ErrNotAllowed, d.Decide(as("eve"), d.id, first))
	d.refused(runtime.ErrBadDecision, d.Decide(as("bob", "pay"), d.id, runtime.Decision{ID: first.ID, Failure: "no"}))
	d.refused(runtime.ErrBadDecision, d.Decide(as("bob", "pay"), d.id))
	d.hasRun()

	d.ok(d.Decide(as("bob", "pay"), d.id, first))
	d.refused(store.ErrDecided, d.Decide(as("bob", "pay"), d.id, first)) // although the next call has the same id
	d.ok(d.Decide(as("ann"), d.id, runtime.Deny(d.paused(as("ann"), 1)[0].ID, "once is enough")))
	d.equal("pay/bob pay: the user denied the call: once is enough", d.ended(as("ann")).Output)
	d.refused(store.ErrDecided, d.Decide(as("bob", "pay"), d.id, first))
	d.hasRun("pay")
}

// Each of two requests is approved three times at once.
func testDecisionsAtOnce(d *desk) {
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling("pay", "pay")}, Tools: []*runtime.Tool{d.tool("pay", needsApproval)}}))
	d.ok(d.Start(d.Context(), "main", d.id, "Pay."))
	var won atomic.Int32
	var deciders sync.WaitGroup
	for _, request := range slices.Repeat(d.paused(d.Context(), 2), 3) {
		deciders.Go(func() {
			if err := d.Decide(d.Context(), d.id, runtime.Approve(request.ID)); err == nil {
				won.Add(1)
			} else {
				d.refused(store.ErrDecided, err)
			}
		})
	}
	deciders.Wait()
	d.equal("pay pay", d.ended(d.Context()).Output)
	d.equal(int32(2), won.Load())
	d.hasRun("pay", "pay")
}

func testTypedAnswer(d *desk) {
	a := d.agent(agent.Config{Model: plan{calling(`final_answer {"answer":"one"}`), calling(`final_answer {"answer":1}`)}})
	d.serve(temporal.AgentOptions{}, agent.NewTyped(a, []byte(`{"type":"integer"}`), func(data []byte) (n int, err error) { return n, json.Unmarshal(data, &n) }))
	d.ok(d.Start(d.Context(), "main", d.id, "Count."))
	d.equal("1", d.ended(d.Context()).Output)
}

func testTurnLimit(d *desk) {
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling("a"), calling("a")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{})}, Limits: agent.Limits{Turns: 1}}))
	run, err := d.run(d.Context(), "Go.")
	if _, ok := errors.AsType[*agent.TurnLimitError](err); !ok || len(run.Result.Messages) != 3 {
		d.Fatal(run, err)
	}
}

func testAgentIDs(d *desk) {
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling("a")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{})}}))
	ann, bob := runtime.WithScope(d.Context(), "ann"), runtime.WithScope(d.Context(), "bob")
	for range 2 {
		_, err := d.run(ann, "Go.")
		d.ok(err)
	}
	d.hasRun("a")
	if err := d.Start(ann, "main", d.id, "Go elsewhere."); err == nil || !strings.Contains(err.Error(), "another run") {
		d.Errorf("got the error %v for another prompt", err)
	}
	_, err := d.Wait(bob, d.id)
	d.refused(store.ErrNotFound, err)
	d.refused(store.ErrNotFound, d.Abort(bob, d.id))
}

func testStuck(d *desk) {
	var mended atomic.Bool
	restore := func(ctx context.Context) (context.Context, error) {
		if !mended.Load() {
			return nil, errors.New("the directory is down")
		}
		return runtime.Provide(ctx, "account of "+runtime.CallerOf(ctx).Subject), nil
	}
	whose := newTool("whose", runtime.Config{}, func(ctx *runtime.Context) string { account, _ := runtime.Provided[string](ctx); return account })
	d.serve(temporal.AgentOptions{Restore: restore}, d.agent(agent.Config{Model: plan{calling("whose")}, Tools: []*runtime.Tool{whose}}))
	run, err := d.run(runtime.WithCaller(d.Context(), runtime.Caller{Subject: "ann"}), "Go.")
	if !errors.Is(err, store.ErrInterrupted) || !strings.Contains(err.Error(), "the directory is down") {
		d.Fatal(run, err)
	}
	mended.Store(true)
	d.ok(d.client.GetWorkflow(d.Context(), d.id, "").Get(d.Context(), nil))
	d.equal("account of ann", d.ended(d.Context()).Output)
}

// hanging returns a tool whose first call lasts until its context ends, and a channel that has the key of each call.
func hanging(config runtime.Config) (*runtime.Tool, chan string) {
	keys := make(chan string, 10)
	var hung atomic.Bool
	return runtime.NewTool(runtime.Tool{Name: "hang", Config: config}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		if keys <- runtime.IdempotencyKey(ctx); !hung.Swap(true) {
			<-ctx.Done()
		}
		return runtime.TextResult("hung"), ctx.Err()
	}), keys
}

func inSession(ctx context.Context) context.Context {
	return runtime.WithSession(runtime.WithScope(ctx, "ann"), runtime.Session{ID: "chat"})
}

// failedWith checks the run's error, and that its history has its calls, the last with that outcome.
func (d *desk) failedWith(history agent.History, failure, outcome string) {
	d.Helper()
	ctx := inSession(d.Context())
	run, err := d.Wait(ctx, d.id)
	for err == nil && run.Paused() {
		run, err = d.Wait(ctx, d.id)
	}
	if err == nil || !strings.Contains(err.Error(), failure) {
		d.Fatalf("got the error %v, want %q", err, failure)
	}
	messages, err := history.Messages(ctx, "chat")
	if err != nil || len(messages) != 5 || messages[2].Outcomes[0].Text != "a" || !strings.Contains(messages[4].Outcomes[0].Text, outcome) {
		d.Errorf("the history is %+.300v, with the error %v", messages, err)
	}
}

func testAgentAbort(d *desk) {
	hang, keys := hanging(runtime.Config{})
	history, ctx := new(agent.RAM), inSession(d.Context())
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling("a"), calling("hang")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{}), hang}, History: history}))
	d.ok(d.Start(ctx, "main", d.id, "Go."))
	<-keys
	d.ok(d.Abort(ctx, d.id))
	d.failedWith(history, "the run was aborted", "may have taken effect")
}

func testExpiry(d *desk) {
	history := new(agent.RAM)
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{
		Model: plan{calling("a"), calling("pay")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{}), d.tool("pay", needsApproval)},
		History: history, Options: []runtime.Option{runtime.PauseLifetime(time.Second)},
	}))
	d.ok(d.Start(inSession(d.Context()), "main", d.id, "Go."))
	d.failedWith(history, "its requests expired", "the run ended while the call waited")
	d.hasRun("a")
}

func testStoppedWorker(d *desk) {
	for name, config := range map[string]runtime.Config{"idempotent": {Idempotent: true}, "write": needsApproval} {
		d.Run(name, func(t *testing.T) {
			d, options := newDesk(t, d.client), temporal.AgentOptions{HeartbeatTimeout: 3 * time.Second}
			options.Worker.WorkerStopTimeout = time.Millisecond
			hang, keys := hanging(config)
			a := d.agent(agent.Config{Model: plan{calling("hang")}, Tools: []*runtime.Tool{hang}})
			stop := d.serve(options, a)
			d.ok(d.Start(d.Context(), "main", d.id, "Go."))
			if !config.Idempotent {
				d.ok(d.Decide(d.Context(), d.id, runtime.Approve(d.paused(d.Context(), 1)[0].ID)))
			}
			key := <-keys
			stop()
			d.serve(options, a)
			if !config.Idempotent {
				inquiry := d.paused(d.Context(), 1)[0]
				d.equal([]any{true, 0}, []any{inquiry.IsInquiry(), len(keys)})
				d.refused(runtime.ErrBadDecision, d.Decide(d.Context(), d.id, runtime.Approve(inquiry.ID)))
				d.ok(d.Decide(d.Context(), d.id, runtime.RunAgain(inquiry.ID)))
			}
			d.equal("hung", d.ended(d.Context()).Output)
			d.equal(key, <-keys)
		})
	}
}

func (d *desk) hasContinuedAsNew() {
	d.Helper()
	first, err := d.client.GetWorkflowHistory(d.Context(), d.id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT).Next()
	if err != nil || first.GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId() == "" {
		d.Errorf("the run has not continued as new; the error is %v", err)
	}
}

// The run continues as new after every step, paused or not.
func testManyEvents(d *desk) {
	d.serve(temporal.AgentOptions{}.WithMaxEvents(1), d.agent(agent.Config{
		Model: plan{calling("a", "pay"), calling("pay")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{}), d.tool("pay", needsApproval)},
	}))
	d.ok(d.Start(d.Context(), "main", d.id, "Go."))
	d.equal("a pay/bob pay/bob", d.ended(approveAll(d.Context())).Output)
	d.hasRun("a", "pay", "pay")
	d.hasContinuedAsNew()
}

// Each of the turn's calls carries the conversation, which comes to more than Temporal takes in one history.
func testManyBytes(d *desk) {
	wide := slices.Repeat([]string{"a"}, 40)
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling(wide...)}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{})}}))
	d.ok(d.Start(d.Context(), "main", d.id, strings.Repeat("x", 1_400_000)))
	d.equal(strings.Join(wide, " "), d.ended(d.Context()).Output)
	d.hasRun(wide...)
	d.hasContinuedAsNew()
}

func testConversationTooLarge(d *desk) {
	history, ctx := new(agent.RAM), inSession(d.Context())
	large := newTool("large", runtime.Config{}, func(*runtime.Context) string { return strings.Repeat("x", 3<<20) }) // of which the model reads 100 kB
	d.serve(temporal.AgentOptions{}, d.agent(agent.Config{Model: plan{calling("a"), calling("large")}, Tools: []*runtime.Tool{d.tool("a", runtime.Config{}), large}, History: history}))
	if err := d.Start(ctx, "main", d.id, strings.Repeat("x", 3<<20)); err == nil || !strings.Contains(err.Error(), "the limit on Temporal is 2 MB") {
		d.Errorf("got the error %v for a large prompt", err)
	}
	d.ok(d.Start(d.Context(), "main", d.id, "Go."))
	d.equal(6, len(d.ended(d.Context()).Messages))

	d.ok(d.Start(ctx, "main", d.id, strings.Repeat("x", 1_950_000)))
	d.failedWith(history, "the conversation is too large", "may have taken effect")
}

// testAgentSample makes the run of the stored history, and with UPDATE=1 stores its own if there is none.
func testAgentSample(d *desk) {
	d.id, d.Agents = "agent-sample", temporal.NewAgents(d.client, "agent-sample")
	d.serve(temporal.AgentOptions{MayDecide: store.NotRequester}, sampleAgent(d.T))
	d.ok(d.Start(d.Context(), "main", d.id, "Go."))
	approval := runtime.Approve(d.paused(d.Context(), 1)[0].ID)
	d.refused(store.ErrNotAllowed, d.Decide(d.Context(), d.id, approval))

	// This is the update as a client in another language would send it.
	approval.By = "bob"
	handle, err := d.client.UpdateWorkflow(d.Context(), client.UpdateWorkflowOptions{
		WorkflowID: d.id, UpdateName: "decide", Args: []any{[]runtime.Decision{approval}}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	d.ok(err)
	d.ok(handle.Get(d.Context(), nil))
	d.equal(sampleAnswer, d.ended(d.Context()).Output)
	if _, err := os.Stat(agentHistoryV1); err != nil && os.Getenv("UPDATE") != "" {
		recordHistory(d.T, d.client, d.id, agentHistoryV1)
	}
}
