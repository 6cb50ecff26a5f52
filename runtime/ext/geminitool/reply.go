package geminitool

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// Older releases of the SDK have no names for these reasons.
const (
	finishContinuation      genai.FinishReason = "CONTINUATION"
	finishMalformedResponse genai.FinishReason = "MALFORMED_RESPONSE"
)

// localID begins the id of a call that came with none. Such an id is never sent to Gemini.
const localID = "local_"

func read(tools *dialect.Set, response *genai.GenerateContentResponse) (agent.Reply, error) {
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
			return agent.Reply{}, fmt.Errorf("the provider blocked the prompt: %s", feedback.BlockReason)
		}
		return agent.Reply{}, errors.New("the reply has no candidates")
	}
	candidate := response.Candidates[0]
	message, err := readContent(tools, candidate.Content)
	reply := agent.Reply{Message: message, Usage: readUsage(response.UsageMetadata)}
	switch reason := candidate.FinishReason; reason {
	case "", genai.FinishReasonUnspecified, genai.FinishReasonStop:
	case genai.FinishReasonMaxTokens, finishContinuation:
		reply.Truncated = true
	case genai.FinishReasonMalformedFunctionCall, genai.FinishReasonUnexpectedToolCall, finishMalformedResponse:
		reply.Malformed = true
	default:
		return agent.Reply{}, fmt.Errorf("the provider stopped the reply: %s", reason)
	}
	return reply, err
}

func readContent(tools *dialect.Set, content *genai.Content) (runtime.Message, error) {
	message := runtime.Message{Role: runtime.RoleAssistant, Provider: provider}
	if content == nil {
		return message, nil
	}
	var sent []runtime.Call
	for _, part := range content.Parts {
		if message.Text += spoken(part); part != nil && part.FunctionCall != nil {
			call, err := readCall(part.FunctionCall)
			if err != nil {
				return message, err
			}
			sent = append(sent, call)
		}
	}
	mended := adapter.Mend(tools, sent, fmt.Append(nil, sent))
	back := genai.Content{Role: genai.RoleModel}
	for _, part := range content.Parts {
		if part != nil && part.FunctionCall != nil {
			call := mended[0]
			if mended = mended[1:]; call.Repeat {
				continue
			}
			part = new(*part)
			part.FunctionCall = new(*part.FunctionCall)
			if part.FunctionCall.Name = call.Back.Name; part.FunctionCall.ID != "" {
				part.FunctionCall.ID = call.Back.ID
			}
			if len(part.FunctionCall.Args) == 0 { // they may have come in a later part
				part.FunctionCall.Args = nil
				if err := json.Unmarshal(call.Back.Args, &part.FunctionCall.Args); err != nil {
					return message, err
				}
			}
			message.Calls = append(message.Calls, call.Run)
		}
		back.Parts = append(back.Parts, part)
	}
	var err error
	message.Raw, err = json.Marshal(back)
	return message, err
}

// spoken returns a part's text, unless it is the model's thinking.
func spoken(part *genai.Part) string {
	if part == nil || part.Thought {
		return ""
	}
	return part.Text
}

func readCall(sent *genai.FunctionCall) (call runtime.Call, err error) {
	call = runtime.Call{ID: sent.ID, Name: sent.Name, Args: json.RawMessage("{}")}
	if call.ID == "" {
		call.ID = localID + rand.Text()
	}
	if sent.Args != nil {
		call.Args, err = json.Marshal(sent.Args)
	}
	return call, err
}

func readUsage(usage *genai.GenerateContentResponseUsageMetadata) runtime.Usage {
	if usage == nil {
		return runtime.Usage{}
	}
	return runtime.Usage{
		InputTokens:  int(usage.PromptTokenCount + usage.ToolUsePromptTokenCount),
		CachedTokens: int(usage.CachedContentTokenCount),
		OutputTokens: int(usage.CandidatesTokenCount + usage.ThoughtsTokenCount),
	}
}
