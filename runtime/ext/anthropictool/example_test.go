package anthropictool_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/anthropictool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

// modelName is the provider's name for a model that takes tools.
var modelName = cmp.Or(os.Getenv("MODEL"), "any")

func converse(ctx context.Context, client anthropic.Client, set *runtime.Toolset, prompt string) (string, error) {
	tools, err := anthropictool.NewTools(ctx, set)
	if err != nil {
		return "", err
	}
	params := anthropic.MessageNewParams{Model: modelName, MaxTokens: 2000, Tools: tools.Params()}
	params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock(prompt)))
	for range 10 {
		reply, err := client.Messages.New(ctx, params)
		if err != nil {
			return "", err
		}
		calls, err := tools.Calls(reply)
		if err != nil {
			return "", err
		}
		if len(calls) == 0 {
			return reply.Content[len(reply.Content)-1].Text, nil
		}
		batch, err := set.Run(ctx, calls)
		if err != nil {
			return "", err
		}
		results, err := tools.Results(batch)
		if err != nil {
			return "", err
		}
		params.Messages = slices.Concat(params.Messages, tools.Turn(reply), results)
	}
	return "", errors.New("no answer in 10 turns")
}

func ExampleTools() {
	server := adaptertest.Serve(api, adaptertest.Forecast()...) // stands in for the provider
	defer server.Close()

	fmt.Println(converse(context.Background(), newClient(server.URL), adaptertest.Weather(), "How is it in Berlin?"))
	// Output: It is sunny in Berlin. <nil>
}

func ExampleModel() {
	server := adaptertest.Serve(api, adaptertest.Forecast()...) // stands in for the provider
	defer server.Close()
	client := newClient(server.URL)

	model := anthropictool.NewModel(client, modelName)
	model.Params.MaxTokens = 2000
	forecaster, err := agent.New(agent.Config{
		Name:    "forecaster",
		Model:   model,
		Options: []runtime.Option{runtime.Sources(adaptertest.Weather())},
	})
	if err != nil {
		log.Fatal(err)
	}
	run, err := forecaster.Run(context.Background(), "How is it in Berlin?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Output)
	// Output: It is sunny in Berlin.
}
