package temporal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// The names that the history of an agent's run holds, and the version of what it holds under them.
const (
	agentVersion = 1
	agentName    = "toolgen_agent" // of the workflow and its memo
	stepName     = "toolgen_agent_step"
	requestsName = "requests"
)

// The types of errors.
const (
	agentFailedType = "AgentFailed"
	busyType        = "Busy"
	cutOffType      = "CutOff"
	lostEndType     = "EndTooLarge"
	notOpenType     = "NotOpen"
	badDecisionType = "BadDecision"
	notAllowedType  = "NotAllowed"
)

var refusalReasons = map[string]error{
	notOpenType: store.ErrDecided, notAllowedType: store.ErrNotAllowed, badDecisionType: runtime.ErrBadDecision,
	"Expired": store.ErrExpired, "Foreign": runtime.ErrBatchForeign,
}

// Temporal ends a workflow at 51,200 events or 50 MB. A run continues as new when the server suggests it, or else at these.
const (
	maxEvents       = 10_000
	maxHistoryBytes = 10 << 20
)

const aborted = "the run was aborted"

func conversationTooLarge(err error) error {
	return fmt.Errorf("the conversation is too large: %w", err)
}

// An agentHeader is what never changes of a run.
type agentHeader struct {
	Version   int               `json:"version"`
	Agent     string            `json:"agent"`
	ID        string            `json:"id"`
	Requester runtime.Requester `json:"requester"`
}

// A carriedRun is all that one execution hands to the next. It always fits a payload.
type carriedRun struct {
	agentHeader
	// Stage has the calls that are still due, and Records are those of the others.
	Stage   agent.Stage       `json:"stage"`
	Records []json.RawMessage `json:"records,omitempty"`
}

// An agentTask is the input of the activity.
type agentTask struct {
	agentHeader
	Step agent.Step `json:"step"`
	// Requests are those that the step's decisions answer, in their order.
	Requests []runtime.Request `json:"requests,omitempty"`
	Expires  time.Time         `json:"expires,omitzero"`
	Decider  runtime.Caller    `json:"decider,omitzero"`
}

// An agentExecution is one execution of a run's workflow. It knows nothing of the agent, so a changed agent still replays.
type agentExecution struct {
	carriedRun
	heartbeatTimeout time.Duration

	abort   string  // why the run is to end
	update  *update // whose decisions are waiting or being checked
	closing bool
	lost    error // why the run has ended with no last stage
}

type update struct {
	task    agentTask
	done    bool
	refusal error
}

// converse is the workflow.
func (s *agentServer) converse(ctx workflow.Context, run carriedRun) (agent.Stage, error) {
	if run.Version > agentVersion { // a panic fails this task and keeps the run, where an error would end it
		panic(fmt.Sprintf("run %s is of a later release, so this worker leaves it to another", run.ID))
	}
	w := &agentExecution{carriedRun: run, heartbeatTimeout: s.options.HeartbeatTimeout}
	lasting, _ := workflow.NewDisconnectedContext(ctx) // a cancellation aborts the run, which takes a step
	err := cmp.Or(
		workflow.SetQueryHandler(lasting, requestsName, func() ([]runtime.Request, error) { return w.open(), nil }),
		workflow.SetUpdateHandlerWithOptions(lasting, decideName, w.decide, workflow.UpdateHandlerOptions{Validator: w.validate}),
	)
	if err != nil {
		return agent.Stage{}, err
	}
	for steps := 0; w.Stage.End == nil && w.lost == nil && !w.closing; steps++ {
		if ctx.Err() != nil {
			w.abort = cmp.Or(w.abort, aborted)
		}
		switch {
		case w.update != nil:
			w.update.refusal = w.advance(lasting, w.update.task)
			w.update.done, w.update = true, nil
		case w.abort != "":
			w.lost = w.advance(lasting, w.task(agent.Step{Abort: w.abort}))
		case steps > 0 && s.isLong(workflow.GetInfo(ctx)):
			w.closing = true
		case len(w.Stage.Calls) > 0:
			w.makeCalls(ctx)
		case len(w.Stage.Requests) > 0:
			w.rest(ctx)
		default:
			w.heed(ctx, w.advance(ctx, w.task(agent.Step{})))
		}
	}
	if err := workflow.Await(lasting, func() bool { return workflow.AllHandlersFinished(lasting) }); err != nil {
		return agent.Stage{}, err
	}
	switch {
	case w.lost != nil:
		return agent.Stage{}, temporal.NewNonRetryableApplicationError(messageOf(w.lost), agentFailedType, nil)
	case w.closing:
		return agent.Stage{}, workflow.NewContinueAsNewError(ctx, agentName, w.carriedRun)
	case w.Stage.Error != "":
		return agent.Stage{}, temporal.NewNonRetryableApplicationError(fmt.Sprintf("%.*s", maxErrorLength, w.Stage.Error), agentFailedType, nil, w.Stage)
	}
	return w.Stage, nil
}

func (s *agentServer) isLong(info *workflow.Info) bool {
	return info.GetContinueAsNewSuggested() || info.GetCurrentHistoryLength() > cmp.Or(s.options.maxEvents, maxEvents) || info.GetCurrentHistorySize() > maxHistoryBytes
}

func (w *agentExecution) task(step agent.Step) agentTask {
	step.State, step.Records = w.Stage.State, w.Records
	return agentTask{agentHeader: w.agentHeader, Step: step}
}

func (w *agentExecution) start(ctx workflow.Context, summary string, task agentTask) workflow.Future {
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		Summary:             fmt.Sprintf("%.64s", summary),
		StartToCloseTimeout: 10 * 365 * 24 * time.Hour, // Temporal wants one; a tool has its own
		HeartbeatTimeout:    w.heartbeatTimeout,
		WaitForCancellation: true, // a call that ends all the same has its outcome kept
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: w.heartbeatTimeout / 10, MaximumInterval: time.Minute},
	}), stepName, task)
}

// advance takes a step that is no call's.
func (w *agentExecution) advance(ctx workflow.Context, task agentTask) error {
	var next agent.Stage
	err := w.start(ctx, w.Agent, task).Get(ctx, &next)
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.Type() == lostEndType {
		w.lost = err
	} else if err == nil {
		w.Stage, w.Records = next, nil
	}
	return err
}

// makeCalls makes as many of the calls that are due as there is room for.
func (w *agentExecution) makeCalls(ctx workflow.Context) {
	bytes := size(w.carriedRun)
	count := min(len(w.Stage.Calls), maxPending, max(1, maxPendingBytes/bytes))
	var steps []workflow.Future
	for _, call := range w.Stage.Calls[:count] {
		steps = append(steps, w.start(ctx, call.Tool, w.task(agent.Step{Call: call.Key})))
	}
	w.Stage.Calls = w.Stage.Calls[count:]
	for _, step := range steps {
		var made agent.Stage
		if err := step.Get(ctx, &made); err != nil {
			w.heed(ctx, err)
		} else if err := within(bytes + len(made.Record)); err != nil {
			w.heed(ctx, conversationTooLarge(err))
		} else {
			w.Records, bytes = append(w.Records, made.Record), bytes+len(made.Record)
		}
	}
}

// heed aborts the run if a step has failed for good.
func (w *agentExecution) heed(ctx workflow.Context, err error) {
	if err != nil && ctx.Err() == nil {
		w.abort = cmp.Or(w.abort, messageOf(err))
	}
}

func messageOf(err error) string {
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return failed.Message()
	}
	return err.Error()
}

// rest waits for an update, a cancellation or the pause's expiry.
func (w *agentExecution) rest(ctx workflow.Context) {
	updated := func() bool { return w.update != nil }
	if w.Stage.Expires.IsZero() {
		_ = workflow.Await(ctx, updated) // the caller sees a cancellation
		return
	}
	inTime, err := workflow.AwaitWithTimeout(ctx, max(w.Stage.Expires.Sub(workflow.Now(ctx)), time.Millisecond), updated)
	if !inTime && err == nil && !updated() {
		w.abort = "its requests expired at " + w.Stage.Expires.Format(time.RFC3339)
	}
}

// open returns the requests that can be decided at this moment.
func (w *agentExecution) open() []runtime.Request {
	if w.update != nil || w.abort != "" || w.lost != nil || w.closing {
		return nil
	}
	return w.Stage.Requests
}

// check returns the task that would take the decisions. One that comes before its request is refused, as nobody has seen what it is about.
func (w *agentExecution) check(decisions []runtime.Decision, decider runtime.Caller) (agentTask, error) {
	open, task := w.open(), w.task(agent.Step{Decisions: decisions})
	task.Expires, task.Decider = w.Stage.Expires, decider
	switch {
	case len(decisions) == 0:
		return task, temporal.NewApplicationError("there are no decisions", badDecisionType)
	case len(open) == 0:
		return task, temporal.NewApplicationError("the run is not waiting for a decision; try again when it is", busyType)
	}
	for _, d := range decisions {
		i := slices.IndexFunc(open, func(r runtime.Request) bool { return r.ID == d.ID })
		if i < 0 {
			return task, temporal.NewApplicationError(fmt.Sprintf("no open request has the id %.100q; it may have been decided already", d.ID), notOpenType)
		}
		task.Requests = append(task.Requests, open[i])
	}
	if err := fits(task); err != nil {
		return task, temporal.NewApplicationError(conversationTooLarge(err).Error(), badDecisionType)
	}
	return task, nil
}

func (w *agentExecution) validate(decisions []runtime.Decision, decider runtime.Caller) error {
	_, err := w.check(decisions, decider)
	return err
}

// decide is the update. It checks again, as another may have come since it was validated.
func (w *agentExecution) decide(ctx workflow.Context, decisions []runtime.Decision, decider runtime.Caller) error {
	task, err := w.check(decisions, decider)
	if err != nil {
		return err
	}
	own := &update{task: task}
	w.update = own
	if err := workflow.Await(ctx, func() bool { return own.done }); err != nil {
		return err
	}
	if refused, ok := errors.AsType[*temporal.ApplicationError](own.refusal); ok {
		return refused
	}
	return own.refusal
}
