package openaitool

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

const responsesProvider = "openai-responses"

var responsesMedia = adapter.MediaLimits{
	Types:      []string{"image/png", "image/jpeg", "image/gif", "image/webp", adapter.PDF},
	ImageBytes: 20e6, Bytes: 35e6, Count: 500, // a request may have 50 MB
}

var responsesFormat = adapter.Format[responses.ToolUnionParam]{
	Dialect: dialect.OpenAIResponses,
	Parse: func(definition []byte) (responses.ToolUnionParam, error) {
		var f function
		err := json.Unmarshal(definition, &f)
		return responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: f.Name, Description: f.Description, Parameters: adapter.Verbatim(f.Parameters), Strict: openai.Bool(f.Strict),
		}}, err
	},
}

// ResponsesTools is [Tools] for the Responses API.
type ResponsesTools struct {
	lowered *adapter.Tools[responses.ToolUnionParam]
}

// NewResponsesTools returns the tools of set that the request in ctx may see.
func NewResponsesTools(ctx context.Context, set *runtime.Toolset) (*ResponsesTools, error) {
	lowered, err := responsesFormat.List(ctx, set)
	if err != nil {
		return nil, err
	}
	return &ResponsesTools{lowered}, nil
}

// Params returns the value for a request's Tools.
func (t *ResponsesTools) Params() []responses.ToolUnionParam { return slices.Clone(t.lowered.Params) }

// Problems names the tools that are left out, or that are not strict though they should be.
func (t *ResponsesTools) Problems() []dialect.Problem { return t.lowered.Problems }

// Calls returns the calls of a reply, for [runtime.Toolset.Run].
// If the token limit cut the reply off, there are none and the error is [agent.ErrTruncated].
func (t *ResponsesTools) Calls(reply *responses.Response) ([]runtime.Call, error) {
	return adapter.Runnable(readResponse(t.lowered.Set, "", reply))
}

// Turn returns a reply as the items to add to the input, its reasoning included.
// A request that gives PreviousResponseID needs only the results.
func (t *ResponsesTools) Turn(reply *responses.Response) []responses.ResponseInputItemUnionParam {
	message, ok := adapter.Turn(readResponse(t.lowered.Set, "", reply))
	if !ok {
		return nil
	}
	return assistantItems(message)
}

// Results returns the items that answer a batch's calls. It fails if the batch is paused.
func (t *ResponsesTools) Results(batch *runtime.Batch) ([]responses.ResponseInputItemUnionParam, error) {
	outcomes, err := responsesMedia.Outcomes(batch)
	return outputItems(outcomes), err
}

func outputItems(outcomes []runtime.Outcome) []responses.ResponseInputItemUnionParam {
	var items []responses.ResponseInputItemUnionParam
	for _, outcome := range outcomes {
		item := responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(outcome.Call.ID)}
		if text, media := outcome.Text, outcome.Result.Media; media == nil {
			item.Output.OfString = openai.String(text)
		} else {
			item.Output.OfResponseFunctionCallOutputItemArray = outputParts(text, media)
		}
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &item})
	}
	return items
}

func outputParts(text string, media []runtime.Media) responses.ResponseFunctionCallOutputItemListParam {
	parts := responses.ResponseFunctionCallOutputItemListParam{{OfInputText: &responses.ResponseInputTextContentParam{Text: text}}}
	for _, m := range media {
		var part responses.ResponseFunctionCallOutputItemUnionParam
		data := openai.String("data:" + m.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(m.Data))
		if m.MIMEType == adapter.PDF {
			part.OfInputFile = &responses.ResponseInputFileContentParam{FileData: data, Filename: openai.String(cmp.Or(m.Name, "result.pdf"))}
		} else {
			part.OfInputImage = &responses.ResponseInputImageContentParam{ImageURL: data}
		}
		parts = append(parts, part)
	}
	return parts
}

func assistantItems(message runtime.Message) (items []responses.ResponseInputItemUnionParam) {
	var verbatim []json.RawMessage
	if json.Unmarshal(message.Raw, &verbatim) == nil {
		for _, item := range verbatim {
			items = append(items, param.Override[responses.ResponseInputItemUnionParam](item))
		}
		return items
	}
	if message.Text != "" {
		items = append(items, responses.ResponseInputItemParamOfMessage(message.Text, responses.EasyInputMessageRoleAssistant))
	}
	for _, call := range message.Calls {
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(string(call.Args), call.ID, call.Name))
	}
	return items
}

// readResponse takes the name of the tool that tool_search stands for, or "".
func readResponse(tools *dialect.Set, search string, response *responses.Response) (agent.Reply, error) {
	switch reason := response.IncompleteDetails.Reason; {
	case response.Error.Message != "":
		return agent.Reply{}, fmt.Errorf("the response failed: %s", response.Error.Message)
	case reason == "content_filter":
		return agent.Reply{}, fmt.Errorf("the provider stopped the reply: %s", reason)
	case !slices.Contains([]responses.ResponseStatus{"", responses.ResponseStatusCompleted, responses.ResponseStatusIncomplete}, response.Status):
		return agent.Reply{}, fmt.Errorf("the response has the status %s", response.Status)
	}
	reply := agent.Reply{
		Message: runtime.Message{Role: runtime.RoleAssistant, Provider: responsesProvider},
		Usage: runtime.Usage{
			InputTokens:  int(response.Usage.InputTokens),
			CachedTokens: int(response.Usage.InputTokensDetails.CachedTokens),
			OutputTokens: int(response.Usage.OutputTokens),
		},
		CacheWriteTokens: int(response.Usage.InputTokensDetails.CacheWriteTokens),
		Truncated:        response.Status == responses.ResponseStatusIncomplete,
	}
	var sent []runtime.Call
	seed := []byte(response.ID)
	for _, item := range response.Output {
		if call, ok := sentCall(item, search); ok {
			sent, seed = append(sent, call), append(seed, item.RawJSON()...)
		}
	}
	mended := adapter.Mend(tools, sent, seed)
	items := []adapter.Fields{}
	for _, item := range response.Output {
		back := adapter.ReadFields([]byte(item.RawJSON()))
		switch _, isCall := sentCall(item, search); {
		case item.Type == "message":
			for _, part := range item.Content {
				reply.Message.Text += part.Text + part.Refusal
			}
		case isCall:
			call := mended[0]
			if mended = mended[1:]; call.Repeat {
				continue
			}
			if back.Set("call_id", call.Back.ID); item.Type == "function_call" {
				back.Set("name", call.Back.Name)
				back.Set("arguments", string(call.Back.Args))
			} else {
				back.Set("arguments", call.Back.Args)
			}
			reply.Message.Calls = append(reply.Message.Calls, call.Run)
			reply.Truncated = reply.Truncated || item.Status == "incomplete"
		}
		items = append(items, back)
	}
	var err error
	reply.Message.Raw, err = json.Marshal(items)
	return reply, err
}
