package geminitool_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/geminitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

// modelName is the provider's name for a model that takes tools.
var modelName = cmp.Or(os.Getenv("MODEL"), "any")

func converse(ctx context.Context, client *genai.Client, set *runtime.Toolset, prompt string) (string, error) {
	tools, err := geminitool.NewTools(ctx, set)
	if err != nil {
		return "", err
	}
	config := &genai.GenerateContentConfig{Tools: tools.Params()}
	contents := genai.Text(prompt)
	for range 10 {
		reply, err := client.Models.GenerateContent(ctx, modelName, contents, config)
		if err != nil {
			return "", err
		}
		calls, err := tools.Calls(reply)
		if err != nil {
			return "", err
		}
		if len(calls) == 0 {
			return reply.Text(), nil
		}
		batch, err := set.Run(ctx, calls)
		if err != nil {
			return "", err
		}
		results, err := tools.Results(batch)
		if err != nil {
			return "", err
		}
		contents = slices.Concat(contents, tools.Turn(reply), results)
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

	model := geminitool.NewModel(client, modelName)
	model.Params.MaxOutputTokens = 2000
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
