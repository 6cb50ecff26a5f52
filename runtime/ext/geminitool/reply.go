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
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		reply.Truncated = true
	case genai.FinishReasonMalformedFunctionCall:
		// Gemini withholds the call. As with one that was cut off, the model should try again.
		reply.Truncated, reply.Message.Calls = true, append(reply.Message.Calls, runtime.Call{})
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
	for _, part := range content.Parts {
		message.Text += spoken(part)
		if part != nil && part.FunctionCall != nil {
			call, err := readCall(part.FunctionCall)
			if err != nil {
				return message, err
			}
			message.Calls = append(message.Calls, tools.Restore(call))
		}
	}
	var err error
	message.Raw, err = json.Marshal(genai.Content{Role: genai.RoleModel, Parts: content.Parts})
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
