package geminitool

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// foreignSignature is what Gemini takes in place of a signature on a call that it did not make itself.
// The words are the field's value in JSON, where bytes are base64.
var foreignSignature, _ = base64.URLEncoding.DecodeString("skip_thought_signature_validator")

func conversation(messages []runtime.Message, tools *dialect.Set) (contents []*genai.Content) {
	rebuilt := false
	for _, message := range messages {
		switch message.Role {
		case runtime.RoleUser:
			contents = append(contents, genai.NewContentFromText(message.Text, genai.RoleUser))
		case runtime.RoleAssistant:
			contents, rebuilt = append(contents, modelContent(message)), message.Raw == nil
		case runtime.RoleTool:
			for i := 0; rebuilt && i < len(message.Outcomes); i++ {
				message.Outcomes[i].Call.ID = "" // like the calls; their order pairs them
			}
			contents = append(contents, responseContent(tools, message.Outcomes))
		}
	}
	return contents
}

func modelContent(message runtime.Message) *genai.Content {
	var verbatim genai.Content
	if json.Unmarshal(message.Raw, &verbatim) == nil {
		return &verbatim
	}
	content := &genai.Content{Role: genai.RoleModel}
	if message.Text != "" {
		content.Parts = append(content.Parts, genai.NewPartFromText(message.Text))
	}
	for i, call := range message.Calls {
		var args map[string]any
		_ = json.Unmarshal(call.Args, &args) // an object; a number out of range is all that can be lost
		part := genai.NewPartFromFunctionCall(call.Name, args)
		if i == 0 {
			part.ThoughtSignature = foreignSignature
		}
		content.Parts = append(content.Parts, part)
	}
	return content
}

func responseContent(tools *dialect.Set, outcomes []runtime.Outcome) *genai.Content {
	content := &genai.Content{Role: genai.RoleUser}
	for _, outcome := range outcomes {
		response := &genai.FunctionResponse{Name: tools.Translate(runtime.Call{Name: outcome.Call.Name}).Name}
		if !strings.HasPrefix(outcome.Call.ID, localID) {
			response.ID = outcome.Call.ID
		}
		// A result goes as text: Gemini would take a "$ref" key in it as its own, and round its integers.
		text, media := outcome.Text, outcome.Result.Media
		if response.Response = map[string]any{"output": text}; outcome.Err != nil {
			response.Response = map[string]any{"error": failure(outcome)}
		}
		for _, m := range media {
			response.Parts = append(response.Parts, genai.NewFunctionResponsePartFromBytes(m.Data, m.MIMEType))
		}
		content.Parts = append(content.Parts, &genai.Part{FunctionResponse: response})
	}
	return content
}

// failure prefers the reason that [dialect.Set.Restore] put in place of arguments that were rounded.
func failure(outcome runtime.Outcome) string {
	var reason string
	if runtime.KindOf(outcome.Err) == runtime.BadArguments && json.Unmarshal(outcome.Call.Args, &reason) == nil && reason != "" {
		return reason
	}
	return outcome.Text
}
