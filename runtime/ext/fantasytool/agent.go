package fantasytool

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"charm.land/fantasy"
	"charm.land/fantasy/jsonrepair"

	"github.com/toolgen-dev/toolgen/runtime"
)

// NewAgent is [fantasy.NewAgent] with the tools of set that the request in ctx may see. The options may add other tools.
//
// It differs from a plain agent in two ways. The toolset judges the arguments as the model wrote them, where Fantasy would
// run a call whose JSON was cut off, with a guess at the rest. And Generate returns a tool's fatal error, which Fantasy would drop.
// A RepairToolCall function of your own takes the place of the first. Stream takes one only from its call.
func NewAgent(ctx context.Context, model fantasy.LanguageModel, set *runtime.Toolset, opts ...fantasy.AgentOption) (fantasy.Agent, error) {
	tools, err := Tools(ctx, set)
	if err != nil {
		return nil, err
	}
	a := &agent{tools: tools}
	own := []fantasy.AgentOption{fantasy.WithTools(tools...), fantasy.WithRepairToolCall(a.letThrough)}
	a.inner = fantasy.NewAgent(model, append(own, opts...)...)
	return a, nil
}

type agent struct {
	inner fantasy.Agent
	tools []fantasy.AgentTool
}

func (a *agent) Generate(ctx context.Context, call fantasy.AgentCall) (*fantasy.AgentResult, error) {
	return withRun(ctx, a.inner.Generate, call)
}

func (a *agent) Stream(ctx context.Context, call fantasy.AgentStreamCall) (*fantasy.AgentResult, error) {
	if call.RepairToolCall == nil { // Stream ignores the agent's own
		call.RepairToolCall = a.letThrough
	}
	return withRun(ctx, a.inner.Stream, call)
}

// withRun gives the tools a run to share while do works, and returns the fatal error that one of them left there.
func withRun[Call any](ctx context.Context, do func(context.Context, Call) (*fantasy.AgentResult, error), call Call) (*fantasy.AgentResult, error) {
	r := new(run)
	result, err := do(context.WithValue(ctx, runKey{}, r), call)
	if fatal := r.failure(); fatal != nil {
		return nil, fatal
	}
	return result, err
}

// letThrough gets a call that Fantasy has refused to the toolset, whose error says more. Fantasy wants
// an object with the required keys, so the conversation gets one. The run keeps what the model wrote.
func (a *agent) letThrough(ctx context.Context, refused fantasy.ToolCallRepairOptions) (*fantasy.ToolCallContent, error) {
	call := refused.OriginalToolCall
	named := func(t fantasy.AgentTool) bool { return t.Info().Name == call.ToolName }
	var tool *agentTool
	if i := slices.IndexFunc(refused.AvailableTools, named); i >= 0 {
		tool, _ = refused.AvailableTools[i].(*agentTool)
	}
	if tool == nil && slices.ContainsFunc(a.tools, named) { // the host has wrapped it, and the wrapper would act on a stand-in
		return nil, refused.ValidationError
	}
	if tool == nil { // other tools keep Fantasy's default
		var err error
		call.Input, err = jsonrepair.RepairJSON(call.Input)
		return &call, err
	}
	r, ok := ctx.Value(runKey{}).(*run)
	if !ok { // a PrepareStep function has replaced the context
		return nil, refused.ValidationError
	}
	standIn, err := json.Marshal(withKeys(call.Input, tool.info.Required))
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replaced = append(r.replaced, replacement{fantasy.ToolCall{ID: call.ToolCallID, Name: call.ToolName, Input: string(standIn)}, call.Input})
	call.Input = string(standIn)
	return &call, nil
}

// withKeys returns the members of input, if it is an object or one encoded twice, with null for the keys that it lacks.
func withKeys(input string, keys []string) map[string]json.RawMessage {
	_ = json.Unmarshal([]byte(input), &input) // which changes only a string
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(input), &members) != nil || members == nil {
		members = map[string]json.RawMessage{}
	}
	for _, key := range keys {
		if members[key] == nil {
			members[key] = json.RawMessage("null")
		}
	}
	return members
}

// A run is what one Generate or Stream shares with its tools.
type run struct {
	mu       sync.Mutex
	replaced []replacement
	err      error
}

type replacement struct {
	standIn  fantasy.ToolCall
	original string
}

type runKey struct{}

// runOf returns a run that nobody reads if the agent is not from NewAgent.
func runOf(ctx context.Context) *run {
	if r, ok := ctx.Value(runKey{}).(*run); ok {
		return r
	}
	return new(run)
}

// original returns a call's arguments as the model wrote them.
func (r *run) original(call fantasy.ToolCall) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.replaced, func(p replacement) bool { return p.standIn == call }); i >= 0 {
		call.Input = r.replaced[i].original
		r.replaced = slices.Delete(r.replaced, i, i+1)
	}
	return call.Input
}

func (r *run) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = err
}

func (r *run) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}
