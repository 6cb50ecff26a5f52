package fantasytool

import (
	"context"
	"errors"
	"slices"

	"charm.land/fantasy"
	"charm.land/fantasy/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// Tools returns the tools of set that the request in ctx may see. Each call is checked again, against its own caller.
//
// Use it to change the tools of an agent from [NewAgent] in a PrepareStep function. The tools
// also work in any other agent of Fantasy's, but without what NewAgent adds.
func Tools(ctx context.Context, set *runtime.Toolset) ([]fantasy.AgentTool, error) {
	listed, err := bridge.List(ctx, set)
	if err != nil {
		return nil, err
	}
	tools := make([]fantasy.AgentTool, len(listed.Tools))
	for i, t := range listed.Tools {
		input, err := t.WrittenOut()
		if err != nil {
			return nil, err
		}
		schema.Normalize(input) // Fantasy would otherwise change the maps while other requests read them
		// An approver is asked about one call at a time, and Fantasy keeps the order only of calls that are not parallel.
		info := fantasy.ToolInfo{Name: t.Name, Description: t.Description, Required: []string{}, Parallel: !listed.Sequential && !t.Source.MayPause()}
		info.Parameters, _ = input["properties"].(map[string]any)
		required, _ := input["required"].([]any)
		for _, key := range required {
			info.Required = append(info.Required, key.(string))
		}
		if about, _ := input["description"].(string); about != "" { // Fantasy has no other place for it
			info.Description += "\n\n" + about
		}
		tools[i] = &agentTool{set: set, listed: listed, info: info}
	}
	return tools, nil
}

type agentTool struct {
	set     *runtime.Toolset
	listed  *bridge.Set
	info    fantasy.ToolInfo
	options fantasy.ProviderOptions
}

func (t *agentTool) Info() fantasy.ToolInfo                          { return t.info }
func (t *agentTool) ProviderOptions() fantasy.ProviderOptions        { return t.options }
func (t *agentTool) SetProviderOptions(opts fantasy.ProviderOptions) { t.options = opts }

func (t *agentTool) Run(ctx context.Context, call fantasy.ToolCall) (fantasy.ToolResponse, error) {
	run := runOf(ctx)
	if err := run.failure(); err != nil { // a stream goes on starting the turn's calls
		return fantasy.ToolResponse{}, final{err}
	}
	calls := []runtime.Call{t.listed.Call(call.ID, t.info.Name, []byte(run.original(call)))}
	ctx = context.WithValue(ctx, runKey{}, nil) // an agent inside the tool has a run of its own
	batch, err := t.set.Run(runtime.WithApprover(ctx, bridge.MustDecide(runtime.ApproverOf(ctx), errNobody)), calls)
	if err != nil {
		run.fail(err)
		return fantasy.ToolResponse{}, final{err}
	}
	return response(batch.Outcomes()[0]), nil
}

// A final error is one that Fantasy does not retry. A stream would take a tool's network error
// for the provider's, ask the model again, and repeat the calls that have run.
type final struct{ error }

func (e final) Unwrap() error { return e.error }

func (e final) As(target any) bool {
	provider, ok := target.(**fantasy.ProviderError)
	if ok {
		*provider = &fantasy.ProviderError{Message: e.Error()}
	}
	return ok
}

var errNobody = errors.New("it needs an answer from a person, and none could be asked")

func response(outcome runtime.Outcome) fantasy.ToolResponse {
	if runtime.KindOf(outcome.Err) == runtime.Pending { // a store's rule has refused the approver
		return fantasy.NewTextErrorResponse(outcome.Err.Error())
	}
	images := 0
	text, media := bridge.Content(outcome, func(mimeType string) bool {
		if !slices.Contains(bridge.Images, mimeType) {
			return false
		}
		images++
		return images == 1
	})
	reply := fantasy.NewTextResponse(text)
	if len(media) > 0 {
		reply = fantasy.NewImageResponse(media[0].Data, media[0].MIMEType)
	}
	reply.Content, reply.IsError, reply.StopTurn = text, outcome.Err != nil, outcome.Stop
	return reply
}
