package einotool_test

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/einotool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

// scripted is a model of Eino's that follows a script.
type scripted struct{ *bridgetest.Model }

func (s scripted) Generate(_ context.Context, messages []*schema.Message, opts ...model.Option) (*schema.Message, error) {
	schemas, results := map[string]any{}, map[string]bridgetest.Result{}
	for _, info := range model.GetCommonOptions(nil, opts...).Tools {
		schemas[info.Name] = bridgetest.Must(info.ToJSONSchema())
	}
	for _, message := range messages {
		result := bridgetest.Result{Text: message.Content}
		for _, part := range message.UserInputMultiContent {
			if result.Text += part.Text; part.Image != nil {
				result.Images = append(result.Images, *part.Image.Base64Data)
			}
		}
		results[message.ToolCallID] = result
	}
	return assistant(s.Reply(schemas, results)), nil
}

func (s scripted) Stream(ctx context.Context, messages []*schema.Message, opts ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	reply, err := s.Generate(ctx, messages, opts...)
	return schema.StreamReaderFromArray([]*schema.Message{reply}), err
}

func assistant(calls []runtime.Call) *schema.Message {
	reply := schema.AssistantMessage("", nil)
	for i, call := range calls {
		reply.ToolCalls = append(reply.ToolCalls, schema.ToolCall{Index: &i, ID: call.ID, Function: schema.FunctionCall{Name: call.Name, Arguments: string(call.Args)}})
	}
	return reply
}

// A checkpoint is a store for one run, with the id of each request's interrupt.
type checkpoint struct {
	Data       []byte
	Interrupts map[string]string
}

func (c *checkpoint) Get(context.Context, string) ([]byte, bool, error) {
	return c.Data, c.Data != nil, nil
}

func (c *checkpoint) Set(_ context.Context, _ string, data []byte) error {
	c.Data = data
	return nil
}

// pause returns nil if there are no interrupts.
func (c *checkpoint) pause(interrupts []*adk.InterruptCtx) *bridgetest.Pause {
	if interrupts == nil {
		return nil
	}
	var requests []runtime.Request
	c.Interrupts = map[string]string{}
	for _, interrupt := range interrupts {
		if pause, ok := interrupt.Info.(*einotool.Pause); ok {
			requests = append(requests, pause.Requests...)
			c.Interrupts[pause.Requests[0].ID] = interrupt.ID
		}
	}
	return &bridgetest.Pause{Stored: bridgetest.Must(json.Marshal(c)), Requests: requests}
}

// chatAgent runs a ChatModelAgent.
func chatAgent(streaming bool, opts ...einotool.Option) bridgetest.Framework {
	return chatAgentWith(nil, streaming, opts...)
}

func chatAgentWith(middleware []compose.ToolMiddleware, streaming bool, opts ...einotool.Option) bridgetest.Framework {
	runner := func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model, store *checkpoint) *adk.Runner {
		tools := adk.ToolsConfig{ToolsNodeConfig: bridgetest.Must(einotool.ToolsNodeConfig(ctx, set, opts...))}
		tools.ToolCallMiddlewares = middleware
		agent := bridgetest.Must(adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{Name: "desk", Model: scripted{model}, ToolsConfig: tools}))
		return adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, EnableStreaming: streaming, CheckPointStore: store})
	}
	finish := func(events *adk.AsyncIterator[*adk.AgentEvent], store *checkpoint) (_ *bridgetest.Pause, err error) {
		var interrupts []*adk.InterruptCtx
		for event, ok := events.Next(); ok; event, ok = events.Next() {
			if event.Err != nil {
				err = event.Err
			} else if event.Action != nil && event.Action.Interrupted != nil {
				interrupts = event.Action.Interrupted.InterruptContexts
			}
		}
		return store.pause(interrupts), err
	}
	return bridgetest.Framework{
		Run: func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model) (*bridgetest.Pause, error) {
			var store checkpoint
			return finish(runner(ctx, set, model, &store).Query(ctx, "Go.", adk.WithCheckPointID("run")), &store)
		},
		Resume: func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model, stored []byte, decisions ...runtime.Decision) (*bridgetest.Pause, error) {
			var store checkpoint
			if err := json.Unmarshal(stored, &store); err != nil {
				return nil, err
			}
			targets := map[string]any{}
			for _, decision := range decisions {
				targets[store.Interrupts[decision.ID]] = decision
			}
			events, err := runner(ctx, set, model, &store).ResumeWithParams(ctx, "run", &adk.ResumeParams{Targets: targets})
			if err != nil {
				return nil, err
			}
			return finish(events, &store)
		},
	}
}
