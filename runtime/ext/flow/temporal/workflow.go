package temporal

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// A snapshot answers the query.
type snapshot struct {
	driver.Report
	Resting bool `json:"resting"`
}

// A world is the [driver.World] of one workflow. Its history is the checkpoint, so steps are kept only to be reported.
type world struct {
	ctx      workflow.Context // outlives a cancellation, which aborts the machine instead
	machine  driver.Machine
	log      driver.Log
	announce func(callback.Notice)
}

// interpret is the workflow.
func (s *server) interpret(ctx workflow.Context, run driver.Header) (driver.Report, error) {
	program, err := s.program(run)
	if err != nil {
		panic(err) // which fails this task and keeps the run, where an error would end it
	}
	w := &world{announce: s.announce}
	w.ctx, _ = workflow.NewDisconnectedContext(ctx)
	w.machine = program.Machine(run, nil, w)
	w.machine.Start()
	if err := w.listen(); err != nil {
		return driver.Report{}, err
	}
	if workflow.Await(ctx, func() bool { return w.machine.End() != nil }) != nil {
		w.machine.Abort()
	}
	if err := workflow.Await(w.ctx, func() bool { return workflow.AllHandlersFinished(w.ctx) }); err != nil {
		return driver.Report{}, err
	}
	switch report := w.report(); report.End.State {
	case driver.Failed:
		return report, temporal.NewNonRetryableApplicationError(report.End.Error, failureType, nil, report)
	case driver.Aborted:
		return report, temporal.NewCanceledError(report)
	default:
		return report, nil
	}
}

func (w *world) report() driver.Report {
	return driver.Report{Steps: append([]driver.Step(nil), w.log.Steps...), End: w.machine.End()}
}

func (w *world) listen() error {
	workflow.Go(w.ctx, func(ctx workflow.Context) {
		for signals := workflow.GetSignalChannel(ctx, decideName); ; {
			var decisions []runtime.Decision
			signals.Receive(ctx, &decisions)
			if _, err := w.decide(ctx, decisions); err != nil {
				workflow.GetLogger(ctx).Warn("A signal's decisions were refused", "Error", err)
			}
		}
	})
	err := workflow.SetQueryHandler(w.ctx, reportName, func() (snapshot, error) { return snapshot{w.report(), w.machine.Resting()}, nil })
	if err != nil {
		return err
	}
	return workflow.SetUpdateHandlerWithOptions(w.ctx, decideName, w.decide, workflow.UpdateHandlerOptions{Validator: w.machine.Check})
}

// decide returns the run as it was before. A decision that comes before its request is refused, as nobody has seen what it is about.
func (w *world) decide(_ workflow.Context, decisions []runtime.Decision) (before driver.Report, err error) {
	if err := w.machine.Check(decisions); err != nil {
		return before, err
	}
	before = w.report()
	w.machine.Decide(decisions)
	return before, nil
}

func (w *world) Now() time.Time { return workflow.Now(w.ctx) }

func (w *world) Checkpoint(step driver.Step) { w.log.Add(step) }

func (w *world) Perform(task driver.Task, then func(driver.Result)) {
	workflow.Go(w.ctx, func(ctx workflow.Context) {
		if w.machine.End() != nil {
			return
		}
		ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			Summary:             task.Path,
			StartToCloseTimeout: 10 * 365 * 24 * time.Hour, // Temporal wants one; a tool has its own
			HeartbeatTimeout:    heartbeatTimeout,
		})
		var result driver.Result
		if err := workflow.ExecuteActivity(ctx, activityName, task).Get(ctx, &result); err != nil {
			result.Error = err.Error() // such as a result that is too large for the history
		}
		then(result)
	})
}

func (w *world) Sleep(until time.Time, then func()) {
	workflow.Go(w.ctx, func(ctx workflow.Context) {
		if workflow.Sleep(ctx, max(until.Sub(w.Now()), 0)) == nil {
			then()
		}
	})
}

// Announce goes past the history, as logs do. An activity would keep the workflow open until the callback had run.
func (w *world) Announce(n callback.Notice) {
	if !workflow.IsReplaying(w.ctx) {
		w.announce(n)
	}
}
