package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
)

// scriptedModel stands in for a real model, so that the program needs no key.
type scriptedModel struct{}

var script = []schema.FunctionCall{
	{Name: "find_order", Arguments: `{"order":0}`},
	{Name: "find_order", Arguments: `{"order":7}`},
	{Name: "refund", Arguments: `{"order":7}`},
}

func (scriptedModel) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	turn := len(messages) / 2
	if turn == len(script) {
		return schema.AssistantMessage("It was lost, so I have refunded it.", nil), nil
	}
	return schema.AssistantMessage("", []schema.ToolCall{{ID: fmt.Sprint("call_", turn), Function: script[turn]}}), nil
}

func (scriptedModel) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.ErrUnsupported
}
