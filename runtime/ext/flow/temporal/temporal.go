package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// The names that a workflow's history holds.
const (
	decideName   = "decide"
	reportName   = "report"
	activityName = "toolgen_flow_task"
	recallName   = "toolgen_flow_recall"
	memoName     = "toolgen_flow"
	failureType  = "FlowFailed"
)

// NewEngine returns an engine whose runs go to the workers of a task queue. Closing it leaves the client open.
func NewEngine(c client.Client, taskQueue string) flow.Engine {
	return flow.EngineOn(backend{c, taskQueue})
}

type backend struct {
	client    client.Client
	taskQueue string
}

func (backend) Close() error { return nil }

func (b backend) Create(ctx context.Context, run driver.Header) (driver.Header, error) {
	if err := fits(run); err != nil {
		return run, fmt.Errorf("the input is too large: %w", err)
	}
	err := b.start(ctx, enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, run, "")
	if !temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return run, err
	}
	if run, err = b.Find(ctx, run.Key()); errors.Is(err, driver.ErrNoRun) {
		err = errors.New("the workflow of that id is no run of a flow")
	}
	return run, err
}

// start begins an execution of the run's workflow: the first, or the one after that which failed.
func (b backend) start(ctx context.Context, reuse enums.WorkflowIdReusePolicy, run driver.Header, failed string) error {
	memo := run
	memo.Input = ""
	_, err := b.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: run.Key(), TaskQueue: b.taskQueue, Memo: map[string]any{memoName: memo},
		WorkflowIDReusePolicy: reuse, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, run.Flow, run, failed)
	return err
}

func (b backend) Reopen(ctx context.Context, run driver.Header) error {
	about, err := b.client.DescribeWorkflow(ctx, run.Key(), "")
	if err != nil {
		return err
	}
	if about.Status != enums.WORKFLOW_EXECUTION_STATUS_FAILED {
		return driver.ErrNotFailed
	}
	err = b.start(ctx, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY, run, about.WorkflowExecution.RunID)
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return driver.ErrNotFailed
	}
	return err
}

func (b backend) Find(ctx context.Context, id string) (run driver.Header, err error) {
	if id == "" {
		return run, driver.ErrNoRun
	}
	about, err := b.client.DescribeWorkflow(ctx, id, "")
	if is[*serviceerror.NotFound](err) {
		return run, driver.ErrNoRun
	} else if err != nil {
		return run, err
	}
	if err = about.GetMemoValue(memoName, &run); errors.Is(err, temporal.ErrNoData) { // it is another kind of workflow
		err = driver.ErrNoRun
	}
	return run, err
}

// Unfinished keeps the task queue out of the query, where the server fails to match a name with quotes and backslashes.
func (b backend) Unfinished(ctx context.Context) (ids []string, err error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: "ExecutionStatus = 'Running'"}
	for {
		page, err := b.client.ListWorkflow(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, workflow := range page.GetExecutions() {
			if workflow.GetTaskQueue() == b.taskQueue && workflow.GetMemo().GetFields()[memoName] != nil {
				ids = append(ids, workflow.GetExecution().GetWorkflowId())
			}
		}
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return ids, nil
		}
	}
}

func (b backend) Advance(ctx context.Context, _ driver.Program, run driver.Header, decisions []runtime.Decision, caller driver.Caller) (driver.Report, error) {
	w := watch{backend: b, id: run.Key(), progress: caller.Progress, seen: map[string]string{}}
	for {
		if len(decisions) > 0 {
			if err := w.decide(ctx, decisions); err != nil {
				return driver.Report{}, err
			}
		}
		report, err := w.untilResting(ctx)
		if err != nil || report.End != nil {
			return report, err
		}
		if decisions = caller.Answer(ctx, report.Requests()); len(decisions) == 0 {
			return report, nil
		}
	}
}

func (b backend) Report(ctx context.Context, run driver.Header) (driver.Report, error) {
	about, err := b.client.DescribeWorkflow(ctx, run.Key(), "")
	if err != nil {
		return driver.Report{}, err
	}
	if about.Status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return b.result(ctx, run.Key())
	}
	now, err := b.query(ctx, run.Key())
	return now.Report, err
}

// abortPatience is how long a worker is given to end a run, and to tell its callbacks.
const abortPatience = 5 * time.Second

// Abort has the server end a run that no worker does: there may be none, or none that can run it.
func (b backend) Abort(ctx context.Context, program driver.Program, run driver.Header) error {
	if program.Digest() == run.Digest && b.client.CancelWorkflow(ctx, run.Key(), "") == nil {
		waiting, stop := context.WithTimeout(ctx, abortPatience)
		defer stop()
		if _, err := b.result(waiting, run.Key()); err == nil {
			return nil
		}
	}
	if err := b.client.TerminateWorkflow(ctx, run.Key(), "", "aborted"); !is[*serviceerror.NotFound](err) {
		return err
	}
	return nil
}

// query needs a worker.
func (b backend) query(ctx context.Context, id string) (now snapshot, err error) {
	value, err := b.client.QueryWorkflow(ctx, id, "", reportName)
	if err != nil {
		return now, fmt.Errorf("ask a worker about it: %w", err)
	}
	err = value.Get(&now)
	return now, err
}

// result waits for the workflow to close.
func (b backend) result(ctx context.Context, id string) (report driver.Report, err error) {
	err = b.client.GetWorkflow(ctx, id, "").Get(ctx, &report)
	if !is[*temporal.WorkflowExecutionError](err) {
		return report, err
	}
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.Type() == failureType {
		err = failed.Details(&report)
		return report, err
	}
	if canceled, ok := errors.AsType[*temporal.CanceledError](err); ok && canceled.HasDetails() {
		err = canceled.Details(&report)
		return report, err
	}
	return driver.Report{End: &driver.End{State: driver.Aborted, Error: "the run was aborted, or passed one of Temporal's limits: " + errors.Unwrap(err).Error()}}, nil
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
