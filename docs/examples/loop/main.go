// Loop uses tools in a hand-written loop on OpenAI's SDK. A local server stands in for the provider.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

//go:generate go tool toolgen

// OrderStatus says where an order is.
//
//toolgen:tool readonly
func OrderStatus(order int) string {
	return fmt.Sprintf("Order %d is on its way.", order)
}

func main() {
	set, err := runtime.NewToolset(Tools())
	if err != nil {
		log.Fatal(err)
	}
	server := standIn()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("none"))
	answer, err := chat(context.Background(), client, "any", set, "Where is order 7?")
	server.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func chat(ctx context.Context, client openai.Client, model string, set *runtime.Toolset, prompt string) (string, error) {
	tools, err := openaitool.NewTools(ctx, set)
	if err != nil {
		return "", err
	}
	params := openai.ChatCompletionNewParams{Model: model, Tools: tools.Params()}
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
