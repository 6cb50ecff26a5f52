package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

type toolCallee struct {
	tool   *runtime.Tool
	set    *runtime.Toolset
	output contract
}

func (t ToolNode) compile(c *checker, n *node) action {
	tool := c.tool(n.at, t.Tool, t.ToolName)
	if tool == nil {
		tool = &runtime.Tool{}
	}
	c.flow.mayPause = c.flow.mayPause || tool.MayPause()
	takes, gives := shape.Read(tool.InputSchema), shape.Read(tool.OutputSchema)
	input, output := contract{raw: tool.InputSchema, shape: takes}, contract{shape: gives}
	if t.InputSchema != nil {
		input = c.object(n.at+".input_schema", t.InputSchema)
		c.report(n.at+".input_schema", shape.Fit(input.shape, takes))
	}
	if t.OutputSchema != nil {
		if output = c.contract(n.at+".output_schema", t.OutputSchema); !gives.Is(shape.String) { // text may hold JSON
			c.report(n.at+".output_schema", shape.Fit(gives, output.shape))
		}
	}
	n.output = output.shape
	made := c.call(n, t.InputMap, input)
	if tool.Name != "" {
		own := *tool
		own.Config.WholeResult = true
		if t.ErrorHandler.MaxRetries != nil {
			own.Config.Retries = new(0)
		}
		set, err := runtime.NewToolset([]*runtime.Tool{&own}, runtime.Claims(engineClaims{}), runtime.Use(t.statusRule))
		c.report(n.at+".tool", err)
		made.callee = toolCallee{&own, set, output}
	}
	return made
}

// statusRule tells the tool whether a bad status is a failure.
func (t ToolNode) statusRule(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
		return next(whole.WithAnyStatus(ctx, t.AnyStatus), call)
	}
}

// engineClaims lets a batch be resumed again. An engine gives a run one holder, who resumes a batch twice only
// to retry it, or after a crash before the checkpoint. A claim that outlived the crash would strand the run.
type engineClaims struct{}

func (engineClaims) Claim(context.Context, string, time.Time) (bool, error) { return true, nil }

func (t toolCallee) idempotent() bool { return !writes(t.tool) }

func (t toolCallee) repeatable(context.Context) bool { return t.idempotent() || t.tool.Durable }

func (t toolCallee) describe(task driver.Task) runtime.Call {
	args := task.Args.Raw()
	if d := task.Decisions; len(d) == 1 && d[0].ID == task.Path && d[0].Args != nil {
		args = d[0].Args
	}
	return runtime.Call{ID: task.Path, Name: t.tool.Name, Args: t.tool.Mask(args)}
}

func (t toolCallee) asker(rest, _ string) *runtime.Tool {
	if rest != "" {
		return nil
	}
	return t.tool
}

func (t toolCallee) accept(output driver.JSON) error {
	want := t.output.schema
	if want == nil {
		want, _ = schema.Compile(t.tool.OutputSchema) // one that cannot be read takes anything, as in the checks
	}
	return want.Validate(output.Raw())
}

func (t toolCallee) begin(ctx context.Context, task driver.Task) (driver.Result, error) {
	batch, _ := t.set.Run(ctx, []runtime.Call{{ID: task.Key(), Name: t.tool.Name, Args: task.Args.Raw()}}) // the outcome has the error too
	return t.result(task, batch)
}

func (t toolCallee) resume(ctx context.Context, task driver.Task) (driver.Result, error) {
	var waiting runtime.Batch
	if err := waiting.UnmarshalJSON(task.Paused.Raw()); err != nil {
		return driver.Result{}, err
	}
	batch, err := t.set.Resume(ctx, &waiting, addressed(task.Decisions, task.Path, task.Key())...)
	switch {
	case batch != nil && errors.Is(batch.Outcomes()[0].Err, runtime.ErrBatchForeign): // that of an agent inside the tool
		err = batch.Outcomes()[0].Err
	case batch != nil:
		return t.result(task, batch)
	}
	if again := runtime.AskAgain(ctx, reprefixed(waiting.Requests(), task.Key(), task.Path), task.Decisions, err); again != nil {
		return driver.Result{Paused: task.Paused, Requests: again}, nil
	}
	return driver.Result{}, err
}

func (t toolCallee) result(task driver.Task, batch *runtime.Batch) (driver.Result, error) {
	if batch.Paused() {
		return paused(batch, reprefixed(batch.Requests(), task.Key(), task.Path))
	}
	outcome := batch.Outcomes()[0]
	if errors.Is(outcome.Err, runtime.ErrPartial) {
		return driver.Result{}, afterWork{outcome.Err}
	}
	if outcome.Err != nil {
		return driver.Result{}, outcome.Err
	}
	output := outcome.Result.JSON
	// Many MCP tools give their JSON as text.
	if text := []byte(outcome.Result.Text()); t.output.schema != nil && !t.output.shape.May(shape.String) && json.Valid(text) {
		output = text
	}
	if err := t.output.schema.Validate(output); err != nil {
		return driver.Result{}, afterWork{runtime.Permanent(fmt.Errorf("invalid output: %w", err))}
	}
	return driver.Result{Output: driver.JSON(output)}, nil
}
