package flow

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

type agentCallee struct {
	agent  *agent.Agent
	typed  *agent.Typed[driver.JSON] // nil if it answers in text
	output contract
	tools  map[string]*runtime.Tool // as they were when the flow was built
}

func (a AgentNode) compile(c *checker, n *node) action {
	made := c.call(n, a.InputMap, c.object(n.at+".input_schema", a.InputSchema))
	made.message = c.template(n.at+".message", a.Message, n.place)
	if a.Message == "" && len(a.InputMap) == 0 && a.InputSchema == nil {
		c.errorf(n.at, "the agent would have nothing to answer; give the node a message")
	}
	output := c.contract(n.at+".output_schema", a.OutputSchema)
	if n.output = output.shape; a.OutputSchema == nil {
		n.output = shape.Of(shape.String)
	}
	if a.Agent == nil {
		c.errorf(n.at+".agent", "the node needs an agent")
		return made
	}
	tools, err := a.Agent.Tools(withEveryPermission(c.ctx))
	c.report(n.at+".agent", err)
	for _, tool := range tools {
		c.flow.mayPause = c.flow.mayPause || tool.MayPause()
	}
	callee := newAgentCallee(a.Agent, output)
	callee.tools = tools
	made.callee = callee
	return made
}

func newAgentCallee(a *agent.Agent, output contract) agentCallee {
	if output.schema == nil {
		return agentCallee{agent: a}
	}
	return agentCallee{agent: a, output: output, typed: agent.NewTyped(a, output.raw, func(data []byte) (driver.JSON, error) {
		return driver.JSON(data), output.schema.Validate(data)
	})}
}

func (agentCallee) idempotent() bool { return false }

func (a agentCallee) repeatable(ctx context.Context) bool {
	tools, err := a.agent.Tools(ctx)
	return err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(tools)), writes)
}

// writes reports whether a second call of a tool, which is nil if it is not known, may do harm.
func writes(tool *runtime.Tool) bool {
	return tool == nil || !tool.Config.ReadOnly && !tool.Config.Idempotent
}

// hasWritten reports whether a call of the conversation that writes has started.
func (a agentCallee) hasWritten(ctx context.Context, run *agent.Run) bool {
	tools, _ := a.agent.Tools(ctx) // those that are missing count as writing
	return slices.ContainsFunc(run.Messages, func(m runtime.Message) bool {
		return slices.ContainsFunc(m.Outcomes, func(o runtime.Outcome) bool {
			kind := runtime.KindOf(o.Err)
			return kind != runtime.BadArguments && kind != runtime.UnknownTool && kind != runtime.Denied && writes(tools[o.Call.Name])
		})
	})
}

func (a agentCallee) describe(task driver.Task) runtime.Call {
	args, _ := json.Marshal(map[string]string{"prompt": task.Prompt}) // strings always can be
	return runtime.Call{ID: task.Path, Name: a.agent.Name(), Args: args}
}

func (a agentCallee) asker(rest, tool string) *runtime.Tool {
	if strings.Count(rest, "/") != 1 {
		return nil
	}
	return a.tools[tool]
}

func (a agentCallee) accept(output driver.JSON) error {
	if _, isText := decode(output).(string); a.typed == nil && !isText {
		return errors.New("want the agent's answer, as a JSON string")
	}
	return a.output.schema.Validate(output.Raw())
}

func (a agentCallee) begin(ctx context.Context, task driver.Task) (driver.Result, error) {
	var answer driver.JSON
	var run *agent.Run
	var err error
	if a.typed != nil {
		answer, run, err = a.typed.Run(ctx, task.Prompt)
	} else {
		run, err = a.agent.Run(ctx, task.Prompt)
	}
	return a.result(ctx, task, answer, run, err)
}

func (a agentCallee) resume(ctx context.Context, task driver.Task) (driver.Result, error) {
	var waiting agent.Run
	err := waiting.UnmarshalJSON(task.Paused.Raw())
	if err != nil {
		return driver.Result{}, err
	}
	ctx = runtime.Claimed(ctx, task.Paused.Raw()) // an engine gives a run one holder
	var answer driver.JSON
	var run *agent.Run
	if decisions := addressed(task.Decisions, task.Path+"/", ""); a.typed != nil {
		answer, run, err = a.typed.Resume(ctx, &waiting, decisions...)
	} else {
		run, err = a.agent.Resume(ctx, &waiting, decisions...)
	}
	if run == nil {
		if again := runtime.AskAgain(ctx, reprefixed(waiting.Requests(), "", task.Path+"/"), task.Decisions, err); again != nil {
			return driver.Result{Paused: task.Paused, Requests: again}, nil
		}
	}
	return a.result(ctx, task, answer, run, err)
}

func (a agentCallee) result(ctx context.Context, task driver.Task, answer driver.JSON, run *agent.Run, err error) (driver.Result, error) {
	switch {
	case err != nil && task.Fill == nil && (run == nil && task.Paused != "" || run != nil && a.hasWritten(ctx, run)):
		return driver.Result{}, afterWork{err}
	case err != nil:
		return driver.Result{}, err
	case run.Paused():
		return paused(run, reprefixed(run.Requests(), "", task.Path+"/"))
	case a.typed != nil:
		return driver.Result{Output: answer}, nil
	}
	return driver.Result{Output: driver.JSON(runtime.TextResult(run.Output).JSON)}, nil
}
