// Package temporal runs flows on Temporal.
//
// A run is a workflow of the flow's name and the run's id. Calls of tools, agents and models are activities, timers
// are Temporal's, and a pause waits for an update or a signal named "decide", whose argument is a list of
// [runtime.Decision]. So a run moves on whether or not anybody waits for it, as long as a worker runs [Serve].
//
// Inputs, outputs and decisions, secret ones too, are in the workflow's history.
package temporal

import (
	"context"
	"errors"
	"fmt"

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
	memoName     = "toolgen_flow"
	failureType  = "FlowFailed"
)

// NewEngine returns an engine whose runs go to the workers of a task queue. Closing it leaves the client open.
func NewEngine(c client.Client, taskQueue string) flow.Engine {
	return driver.NewEngine(backend{c, taskQueue}).(flow.Engine)
}

type backend struct {
	client    client.Client
	taskQueue string
}

func (backend) Close() error { return nil }

func (b backend) Create(ctx context.Context, run driver.Header) (driver.Header, error) {
	memo := run
	memo.Input = ""
	_, err := b.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: run.ID, TaskQueue: b.taskQueue, Memo: map[string]any{memoName: memo},
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, run.Flow, run)
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return b.Find(ctx, run.ID)
	}
	return run, err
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
	if err := about.GetMemoValue(memoName, &run); err != nil {
		return run, fmt.Errorf("the workflow of that id is no run of a flow: %w", err)
	}
	return run, nil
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
	w := watch{backend: b, id: run.ID, progress: caller.Progress, seen: map[string]string{}}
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
	about, err := b.client.DescribeWorkflow(ctx, run.ID, "")
	if err != nil {
		return driver.Report{}, err
	}
	if about.Status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return b.result(ctx, run.ID)
	}
	now, err := b.query(ctx, run.ID)
	return now.Report, err
}

func (b backend) Abort(ctx context.Context, program driver.Program, run driver.Header) (err error) {
	if program.Digest() == run.Digest {
		err = b.client.CancelWorkflow(ctx, run.ID, "")
	} else { // perhaps no worker can run it any more, even to end it
		err = b.client.TerminateWorkflow(ctx, run.ID, "", "aborted")
	}
	if err == nil || is[*serviceerror.NotFound](err) {
		_, err = b.result(ctx, run.ID)
	}
	return err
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
	return driver.Report{End: &driver.End{State: driver.Aborted, Error: "Temporal ended the run: " + errors.Unwrap(err).Error()}}, nil
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
