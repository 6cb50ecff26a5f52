package main

import (
	"context"
	"errors"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/testdata/bench/tools"
)

// agents compares runs of two turns. The model makes the small call, and then answers with its result.
func agents() (group, error) {
	ctx := context.Background()
	einoTool, errTool := utils.InferTool("small", "A tool.", small)
	theirs, errEino := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: einoModel{}, ToolsConfig: compose.ToolsNodeConfig{Tools: []tool.BaseTool{einoTool}},
	})
	ours, err := agent.New(agent.Config{Name: "bench", Model: ownModel{}, Tools: []*runtime.Tool{tools.SmallTool()}})
	var answer string
	return group{"agent run of two turns", []path{
		single("Eino ReAct", &answer, smallReceipt, func() error {
			message, err := theirs.Generate(ctx, []*schema.Message{schema.UserMessage("Go.")})
			if err == nil {
				answer = message.Content
			}
			return err
		}),
		single("toolgen", &answer, smallReceipt, func() error {
			run, err := ours.Run(ctx, "Go.")
			if err == nil {
				answer = run.Output
			}
			return err
		}),
	}}, errors.Join(errTool, errEino, err)
}

type ownModel struct{}

func (ownModel) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	if last := prompt.Messages[len(prompt.Messages)-1]; last.Role == runtime.RoleTool {
		return agent.Reply{Message: runtime.Message{Text: last.Outcomes[0].Text}}, nil
	}
	return agent.Reply{Message: runtime.Message{Calls: []runtime.Call{{ID: "1", Name: "small", Args: smallJSON}}}}, nil
}

type einoModel struct{}

var smallText = string(smallJSON)

func (einoModel) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	if last := messages[len(messages)-1]; last.Role == schema.Tool {
		return schema.AssistantMessage(last.Content, nil), nil
	}
	return schema.AssistantMessage("", []schema.ToolCall{{ID: "1", Function: schema.FunctionCall{Name: "small", Arguments: smallText}}}), nil
}

func (einoModel) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.ErrUnsupported
}

func (m einoModel) WithTools([]*schema.ToolInfo) (model.ToolCallingChatModel, error) { return m, nil }
