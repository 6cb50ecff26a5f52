package openaitool_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

// modelName is the provider's name for a model that takes tools.
var modelName = cmp.Or(os.Getenv("MODEL"), "any")

func chat(ctx context.Context, client openai.Client, set *runtime.Toolset, prompt string) (string, error) {
	tools, err := openaitool.NewTools(ctx, set)
	if err != nil {
		return "", err
	}
	params := openai.ChatCompletionNewParams{Model: modelName, Tools: tools.Params()}
	params.Messages = append(params.Messages, openai.UserMessage(prompt))
	for range 10 {
		reply, err := client.Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		calls, err := tools.Calls(reply)
		if err != nil {
			return "", err
		}
		if len(calls) == 0 {
			return reply.Choices[0].Message.Content, nil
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
	server := adaptertest.Serve(chatAPI, adaptertest.Forecast()...) // stands in for the provider
	defer server.Close()

	fmt.Println(chat(context.Background(), newClient(server.URL), adaptertest.Weather(), "How is it in Berlin?"))
	// Output: It is sunny in Berlin. <nil>
}

func respond(ctx context.Context, client openai.Client, set *runtime.Toolset, prompt string) (string, error) {
	tools, err := openaitool.NewResponsesTools(ctx, set)
	if err != nil {
		return "", err
	}
	params := responses.ResponseNewParams{Model: modelName, Tools: tools.Params()}
	params.Input.OfInputItemList = responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(prompt, responses.EasyInputMessageRoleUser)}
	for range 10 {
		reply, err := client.Responses.New(ctx, params)
		if err != nil {
			return "", err
		}
		calls, err := tools.Calls(reply)
		if err != nil {
			return "", err
		}
		if len(calls) == 0 {
			return reply.OutputText(), nil
		}
		batch, err := set.Run(ctx, calls)
		if err != nil {
			return "", err
		}
		results, err := tools.Results(batch)
		if err != nil {
			return "", err
		}
		params.Input.OfInputItemList = slices.Concat(params.Input.OfInputItemList, tools.Turn(reply), results)
	}
	return "", errors.New("no answer in 10 turns")
}

func ExampleResponsesTools() {
	server := adaptertest.Serve(responsesAPI, adaptertest.Forecast()...) // stands in for the provider
	defer server.Close()

	fmt.Println(respond(context.Background(), newClient(server.URL), adaptertest.Weather(), "How is it in Berlin?"))
	// Output: It is sunny in Berlin. <nil>
}

func ExampleModel() {
	server := adaptertest.Serve(chatAPI, adaptertest.Forecast()...) // stands in for the provider
	defer server.Close()
	client := newClient(server.URL)

	model := openaitool.NewModel(client, modelName)
	model.Params.MaxCompletionTokens = openai.Int(2000)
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
