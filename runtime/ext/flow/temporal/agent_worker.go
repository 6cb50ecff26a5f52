package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// AgentOptions configure [ServeAgents]. The zero value is usable.
type AgentOptions struct {
	// MayDecide says who may decide a request. With none, anyone may who can reach the workflow. It sees the real arguments.
	MayDecide store.Rule

	// Restore adds what a run's steps need, such as values for [runtime.Provide]. Its context has the
	// requester's scope and caller. If it fails, the step is tried again.
	Restore func(context.Context) (context.Context, error)

	// HeartbeatTimeout is how long a worker may be silent before another takes its steps. Zero means 10 s.
	HeartbeatTimeout time.Duration

	Worker worker.Options

	maxEvents int
}

// A Steppable is an [agent.Agent] or an [agent.Typed].
type Steppable interface{ Stepper() agent.Stepper }

// ServeAgents is a worker for agents, until ctx ends. It then waits, by default 10 s, for the steps under way.
// The task queue must be theirs alone, and not that of flows.
//
// Each turn of a model and each call is an activity. An agent that is called as a tool takes all its turns within that call.
//
// Such an inner agent saves its turns in heartbeats, and goes on from there after a crash. Every step gets the
// requester's scope, caller and session id. Add provided values, dependencies and a listener for events in
// [AgentOptions.Restore].
//
// # When a worker dies
//
// After the HeartbeatTimeout, another worker takes its turns again. It also repeats calls of read-only or
// idempotent tools, with the same [runtime.IdempotencyKey].
//
// Any other call that had started pauses the run with a [runtime.Inquiry]. A worker that is only cut off from the
// server ends the call's context, so check that the call has stopped before you answer.
//
// # Limits
//
// A run continues as new when the server suggests it, or at 10,000 events or 10 MiB of history. It fails, and names
// the limit, if the conversation passes 2 MB as JSON. The calls of a turn carry at most 3 MB of it at once, so
// fewer calls run together in a large conversation.
func ServeAgents(ctx context.Context, c client.Client, taskQueue string, options AgentOptions, agents ...Steppable) error {
	if len(agents) == 0 {
		return errors.New("there are no agents to serve")
	}
	s := newAgentServer(c, options)
	for _, a := range agents {
		stepper := a.Stepper()
		if _, taken := s.steppers[stepper.Name()]; taken {
			return fmt.Errorf("two agents are named %q; rename one", stepper.Name())
		}
		s.steppers[stepper.Name()] = stepper
	}
	w := newWorker(context.WithoutCancel(ctx), c, taskQueue, options.Worker)
	w.RegisterActivityWithOptions(s.perform, activity.RegisterOptions{Name: stepName})
	s.register(w)
	stop := make(chan any)
	defer context.AfterFunc(ctx, func() { close(stop) })()
	return w.Run(stop)
}

type agentServer struct {
	client   client.Client
	options  AgentOptions
	steppers map[string]agent.Stepper
}

func newAgentServer(c client.Client, options AgentOptions) *agentServer {
	options.HeartbeatTimeout = cmp.Or(max(0, options.HeartbeatTimeout), heartbeatTimeout)
	return &agentServer{c, options, map[string]agent.Stepper{}}
}

func (s *agentServer) register(w worker.WorkflowRegistry) {
	w.RegisterWorkflowWithOptions(s.converse, workflow.RegisterOptions{Name: agentName})
}

// perform is the activity. A run's own failure is its result, so Temporal retries only what was cut off or could not begin.
func (s *agentServer) perform(ctx context.Context, task agentTask) (stage agent.Stage, err error) {
	if activity.HasHeartbeatDetails(ctx) {
		if err := activity.GetHeartbeatDetails(ctx, &task.Step.Saved); err != nil {
			return stage, err
		}
	}
	ctx, p := startPulse(ctx, s.client, task.Step.Saved)
	defer p.stop()
	task.Step.Save = p.save

	if stage, err = s.take(ctx, task); err != nil {
		return stage, explain(err, ctx.Err() != nil || p.hasFailed(), len(task.Step.Decisions) > 0)
	}
	if err := fits(carriedRun{agentHeader: task.agentHeader, Stage: stage}); err != nil && stage.End != nil {
		return agent.Stage{}, final(cmp.Or(task.Step.Abort, conversationTooLarge(err).Error()), lostEndType)
	} else if err != nil {
		return agent.Stage{}, final(conversationTooLarge(err).Error(), "")
	}
	return stage, nil
}

func final(message, kind string) error {
	return temporal.NewNonRetryableApplicationError(message, kind, nil)
}

// explain tells Temporal whether to try a step again, and the client what is wrong.
func explain(err error, cutOff, deciding bool) error {
	message := fmt.Sprintf("%.*s", maxErrorLength, runtime.MaskCredentials(err.Error()))
	switch {
	case errors.Is(err, errProgressTooLarge):
		return final(message, "")
	case cutOff:
		return temporal.NewApplicationError(message, cutOffType)
	case !deciding:
		return errors.New(message)
	case errors.Is(err, runtime.ErrBatchExpired):
		err = store.ErrExpired
	}
	for kind, reason := range refusalReasons {
		if errors.Is(err, reason) {
			return final(message, kind)
		}
	}
	return final(message, "")
}

func (s *agentServer) take(ctx context.Context, task agentTask) (stage agent.Stage, err error) {
	stepper, ok := s.steppers[task.Agent]
	if !ok {
		return stage, fmt.Errorf("this worker has no agent named %q", task.Agent)
	}
	for i, request := range task.Requests {
		d := &task.Step.Decisions[i]
		d.By = cmp.Or(d.By, task.Decider.Subject)
		if err := s.admit(ctx, task, request, *d); err != nil {
			return stage, fmt.Errorf("request %s: %w: %w", d.ID, store.ErrNotAllowed, err)
		}
	}
	ctx = runtime.WithSession(task.Requester.Context(ctx), runtime.Session{})
	if s.options.Restore != nil {
		if ctx, err = s.options.Restore(ctx); err != nil {
			return stage, fmt.Errorf("restore the requester's context: %w", err)
		}
	}
	return stepper.Take(ctx, task.Step)
}

func (s *agentServer) admit(ctx context.Context, task agentTask, request runtime.Request, d runtime.Decision) error {
	if s.options.MayDecide == nil {
		return nil
	}
	who := task.Requester
	r := store.Request{
		Request: request, Call: request.ID, Work: task.ID, Name: "agent " + task.Agent,
		Scope: who.Scope, Requester: who.Caller.Subject, Expires: task.Expires, Status: store.Pending,
	}
	if r.Requester == "" && !strings.HasPrefix(who.Scope, runtime.Anonymous) {
		r.Requester = who.Scope
	}
	return s.options.MayDecide(runtime.WithCaller(runtime.WithScope(ctx, who.Scope), task.Decider), r, d)
}
