package main

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

func newSupport(shop *Shop, model agent.Model) (*agent.Agent, error) {
	return agent.New(agent.Config{
		Name:         "support",
		Instructions: "Help customers with their orders.",
		Model:        model,
		Tools:        shop.Tools(),
		Options:      []runtime.Option{runtime.Use(provideUser)},
	})
}

// answer has the agent answer a customer. It asks approver about each call that needs approval.
func answer(ctx context.Context, support *agent.Agent, user User, prompt string, approver runtime.Approver) (string, error) {
	ctx = runtime.WithApprover(runtime.WithScope(ctx, string(user)), approver)
	run, err := support.Run(ctx, prompt)
	if err != nil {
		return "", err
	}
	return run.Output, nil
}
