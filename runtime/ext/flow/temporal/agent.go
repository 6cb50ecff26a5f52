package temporal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// Agents starts and follows runs of the agents that [ServeAgents] has. It needs neither their models nor their tools.
//
// A run is found by its id and the scope of the context. If there is none, the error is [store.ErrNotFound].
//
// If a pause expires, the run fails, and the agent's History gets the messages so far. The answer of a typed agent
// is the JSON in the result's Output.
//
// Other Temporal clients can query "requests", and send the update "decide" with a list such as
//
//	[{"id": "1:call_1", "approve": true, "by": "bob"}]
//
// Whoever can reach the workflow can give any name, so restrict that in Temporal.
//
// Conversations, decisions and callers are in the workflow's history, secrets included. Encrypt them with the
// client's data converter. Requests have the real arguments, and are not listed in an agent's Store.
type Agents struct {
	client    client.Client
	taskQueue string
}

// NewAgents returns the agents of a task queue.
func NewAgents(c client.Client, taskQueue string) *Agents { return &Agents{c, taskQueue} }

// An AgentRun is a run that waits for decisions, or has ended.
type AgentRun struct {
	// Requests are what it waits for.
	Requests []runtime.Request
	// Result is set once it has ended.
	Result *agent.Run
}

// Paused reports whether the run waits for decisions.
func (r *AgentRun) Paused() bool { return len(r.Requests) > 0 }

// An agentMemo tells a run of an agent from other workflows, without a worker.
type agentMemo struct {
	ID string `json:"id"`
	// Sum covers what the run was started with.
	Sum string `json:"sum"`
}

func agentKey(ctx context.Context, id string) string {
	return driver.Header{ID: id, Scope: runtime.ScopeOf(ctx)}.Key()
}

// Start begins a run of the named agent, for the scope, caller and session of ctx. The other arguments are those of [agent.Agent.Run].
// The run goes on whether or not anybody waits for it. Starting it again with the same arguments does nothing.
func (a *Agents) Start(ctx context.Context, name, id, prompt string, earlier ...runtime.Message) error {
	if name == "" || id == "" {
		return errors.New("a run needs an agent's name and an id")
	}
	first, err := agent.FirstStage(ctx, prompt, earlier...)
	if err != nil {
		return err
	}
	run := carriedRun{agentHeader: agentHeader{Version: agentVersion, Agent: name, ID: id, Requester: runtime.RequesterOf(ctx)}, Stage: first}
	if err := fits(run); err != nil {
		return conversationTooLarge(err)
	}
	arguments, err := json.Marshal([]any{name, runtime.ContextOf(ctx).Session().ID, prompt, earlier})
	if err != nil {
		return err
	}
	key, sum := agentKey(ctx, id), fmt.Sprintf("%x", sha256.Sum256(arguments))
	_, err = a.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: key, TaskQueue: a.taskQueue, StaticSummary: name, Memo: map[string]any{agentName: agentMemo{id, sum}},
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, agentName, run)
	if !temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return err
	}
	memo, err := a.find(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && memo.Sum != sum {
		return fmt.Errorf("the id %q is that of another run or workflow; choose a new one", id)
	}
	return err
}

func (a *Agents) find(ctx context.Context, id string) (memo agentMemo, err error) {
	missing := fmt.Errorf("run %.100q: %w", id, store.ErrNotFound)
	if id == "" {
		return memo, missing
	}
	about, err := a.client.DescribeWorkflow(ctx, agentKey(ctx, id), "")
	if err == nil {
		err = about.GetMemoValue(agentName, &memo)
	}
	// An id that spells out another scope's suffix finds a run of a different id.
	if is[*serviceerror.NotFound](err) || errors.Is(err, temporal.ErrNoData) || err == nil && memo.ID != id {
		return memo, missing
	}
	return memo, err
}

// Wait returns once the run has ended, or waits for decisions that the context's approver does not make.
// As with [agent.Agent.Run], a run that has failed may come with its error.
//
// The error is [store.ErrInterrupted] if the workers cannot go on with the run, as they lack the agent or something that it needs. They keep trying.
func (a *Agents) Wait(ctx context.Context, id string) (*AgentRun, error) {
	if _, err := a.find(ctx, id); err != nil {
		return nil, err
	}
	for refusals := 0; ; {
		run, err := a.untilResting(ctx, agentKey(ctx, id))
		if err != nil || !run.Paused() {
			return run, err
		}
		// An inner agent asks again after a decision that it refuses, and an approver may never do better.
		if !slices.ContainsFunc(run.Requests, func(r runtime.Request) bool { return r.Problem != "" }) {
			refusals = 0
		} else if refusals++; refusals == maxRefusals {
			return run, nil
		}
		decisions, err := runtime.Ask(ctx, agentName, id, run.Requests)
		if err != nil || len(decisions) == 0 {
			return run, err
		}
		if err := a.Decide(ctx, id, decisions...); err != nil && !errors.Is(err, store.ErrDecided) {
			return run, err
		}
	}
}

const maxRefusals = 3

// Decide answers some or all of a run's requests, and returns once a worker has checked the decisions and Temporal has them.
// A decision's By defaults to the subject of the context's [runtime.Caller].
//
// If one is refused, none is made. The error is then [store.ErrNotAllowed], [store.ErrDecided], [store.ErrExpired],
// [runtime.ErrBadDecision] or [runtime.ErrBatchForeign].
func (a *Agents) Decide(ctx context.Context, id string, decisions ...runtime.Decision) error {
	if _, err := a.find(ctx, id); err != nil {
		return err
	}
	if err := fits(decisions); err != nil {
		return fmt.Errorf("%w: %w", runtime.ErrBadDecision, err)
	}
	for key := agentKey(ctx, id); ; {
		handle, err := a.client.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
			WorkflowID: key, UpdateName: decideName, Args: []any{decisions, runtime.CallerOf(ctx)}, WaitForStage: client.WorkflowUpdateStageCompleted,
		})
		if err == nil {
			err = handle.Get(ctx, nil)
		}
		refused, ok := errors.AsType[*temporal.ApplicationError](err)
		switch {
		case is[*serviceerror.NotFound](err):
			return fmt.Errorf("run %q has ended, so %w", id, store.ErrDecided)
		case !ok:
			return err
		case refused.Type() != busyType:
			return &refusal{refused.Message(), refusalReasons[refused.Type()]}
		}
		// The run is acting on another decision. These requests may still be open when it has.
		if _, err := a.untilResting(ctx, key); errors.Is(err, store.ErrInterrupted) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
}

// A refusal is one of refusalReasons, in a worker's words.
type refusal struct {
	text   string
	reason error
}

func (r *refusal) Error() string { return r.text }
func (r *refusal) Unwrap() error { return r.reason }

// Abort ends a run. The contexts of its calls end, and its history gets the messages so far.
// If no worker has done that in time, the server ends the run, and its history gets nothing.
func (a *Agents) Abort(ctx context.Context, id string) error {
	if _, err := a.find(ctx, id); err != nil {
		return err
	}
	key := agentKey(ctx, id)
	if a.client.CancelWorkflow(ctx, key, "") == nil {
		waiting, stop := context.WithTimeout(ctx, heartbeatTimeout+abortPatience)
		defer stop()
		if err := a.client.GetWorkflow(waiting, key, "").Get(waiting, nil); err == nil || is[*temporal.WorkflowExecutionError](err) {
			return nil
		}
	}
	if err := a.client.TerminateWorkflow(ctx, key, "", aborted); !is[*serviceerror.NotFound](err) {
		return err
	}
	return nil
}

// untilResting polls, for the reason that a [watch] does.
func (a *Agents) untilResting(ctx context.Context, key string) (*AgentRun, error) {
	polling, stop := context.WithCancel(ctx)
	defer stop()
	var last agent.Stage
	closed := make(chan error, 1)
	go func() {
		closed <- a.client.GetWorkflow(polling, key, "").Get(polling, &last)
		stop()
	}()
	for wait := firstPoll; ; wait = min(wait*3/2, longestPoll) {
		select {
		case err := <-closed:
			if err != nil && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return endedRun(&last, err)
		case <-time.After(wait):
		}
		if requests, err := a.look(polling, key); err != nil {
			return nil, err
		} else if len(requests) > 0 {
			return &AgentRun{Requests: requests}, nil
		}
	}
}

// look returns what a run waits for, or why it is stuck. It takes a server or a worker that is away for a run that is still going.
func (a *Agents) look(ctx context.Context, key string) (requests []runtime.Request, stuck error) {
	about, _ := a.client.DescribeWorkflowExecution(ctx, key, "")
	for _, step := range about.GetPendingActivities() {
		failure := step.GetLastFailure()
		if cause := failure.GetApplicationFailureInfo(); cause != nil && cause.GetType() != cutOffType && step.GetState() == enums.PENDING_ACTIVITY_STATE_SCHEDULED {
			return nil, fmt.Errorf("%w: %s", store.ErrInterrupted, runtime.MaskCredentials(failure.GetMessage()))
		}
	}
	if about == nil || len(about.GetPendingActivities()) > 0 || about.GetPendingWorkflowTask() != nil {
		return nil, nil
	}
	if value, err := a.client.QueryWorkflow(ctx, key, "", requestsName); err == nil {
		stuck = value.Get(&requests)
	}
	return requests, stuck
}

// endedRun reads the result or the error of a workflow.
func endedRun(last *agent.Stage, err error) (*AgentRun, error) {
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.HasDetails() {
		err = failed.Details(last)
	} else if ok {
		err = errors.New(failed.Message())
	} else if is[*temporal.WorkflowExecutionError](err) {
		err = fmt.Errorf("%s, or passed one of Temporal's limits: %w", aborted, errors.Unwrap(err))
	}
	if err != nil {
		return nil, err
	}
	run, err := last.Result()
	if run == nil {
		return nil, err
	}
	return &AgentRun{Result: run}, err
}
