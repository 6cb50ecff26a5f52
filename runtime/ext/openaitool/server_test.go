package openaitool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

type object = adaptertest.Object

func newClient(url string) openai.Client {
	return openai.NewClient(option.WithBaseURL(url), option.WithAPIKey(adaptertest.Key), option.WithMaxRetries(1))
}

var chatAPI = adaptertest.API{
	Check: checkChat, Results: chatResults, Reply: chatReply,
	ReadName: "files_read", ReadArgument: "max bytes",
	Model: func(url string) agent.Model { return openaitool.NewModel(newClient(url), "gpt") },
	Loop: func(ctx context.Context, url string, set *runtime.Toolset) (string, error) {
		return chat(ctx, newClient(url), set, "Go on.")
	},
}

var responsesAPI = adaptertest.API{
	Check: checkResponses, Results: responsesResults, Reply: responsesReply,
	ReadName: "files_read", ReadArgument: "max bytes", TakesImages: true,
	Model: func(url string) agent.Model { return openaitool.NewResponsesModel(newClient(url), "gpt") },
	Loop: func(ctx context.Context, url string, set *runtime.Toolset) (string, error) {
		return respond(ctx, newClient(url), set, "Go on.")
	},
}

var (
	validName      = regexp.MustCompile(`^[\w-]{1,64}$`)
	strictKeywords = strings.Fields(`type description title enum const anyOf items properties required additionalProperties $ref $defs
		format pattern minItems maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`)
)

func checkFunction(faults *adaptertest.Faults, function adaptertest.JSON) {
	root := function.At("parameters")
	faults.If(!validName.MatchString(function.Text("name")), "the name of %s", function)
	faults.If(!function.Has("strict"), "strict is left to the server in %s", function)
	faults.If(root.Text("type") != "object" || !root.Has("properties") || root.Has("oneOf") || root.Has("anyOf"), "the root %s", root)
	if function.At("strict").Value != true {
		return
	}
	for _, schema := range root.Schemas() {
		for keyword := range schema.Members() {
			faults.If(!slices.Contains(strictKeywords, keyword), "the keyword %s", keyword)
		}
		faults.If(schema.Text("format") == "uri", "the format uri")
		faults.If(schema.Text("type") == "object" && schema.At("additionalProperties").Value != false, "the open object %s", schema)
		faults.If(len(schema.List("required")) != len(schema.Members("properties")), "optional properties in %s", schema)
	}
}

// checkChat also refuses what the chat templates of compatible servers do.
func checkChat(request adaptertest.JSON) (faults adaptertest.Faults) {
	for _, tool := range request.List("tools") {
		checkFunction(&faults, tool.At("function"))
	}
	var waiting []string
	var previous string
	for _, message := range request.List("messages") {
		role := message.Text("role")
		faults.If(role == "" || role == previous && role != "tool", "a message of %q after one of %q", role, previous)
		if previous = role; role == "tool" {
			faults.If(len(waiting) == 0 || waiting[0] != message.Text("tool_call_id"), "%s answers no call", message)
			waiting = waiting[min(1, len(waiting)):]
			continue
		}
		calls := message.List("tool_calls")
		faults.If(len(waiting) > 0, "no answer to %s", waiting)
		faults.If(calls == nil && (message.Has("tool_calls") || strings.TrimSpace(message.Text("content")) == ""), "the empty message %s", message)
		for _, call := range calls {
			id := call.Text("id")
			faults.If(id == "" || len(id) > 40 || slices.Contains(waiting, id) || call.Text("type") != "function", "the call %s", call)
			faults.If(!validName.MatchString(call.Text("function", "name")) || !json.Valid([]byte(call.Text("function", "arguments"))), "the function of %s", call)
			waiting = append(waiting, id)
		}
	}
	faults.If(len(waiting) > 0, "no answer to %s", waiting)
	return faults
}

func chatResults(request adaptertest.JSON) (results []string) {
	for _, message := range request.List("messages") {
		if message.Text("role") == "tool" {
			results = append(results, message.Text("content"))
		}
	}
	return results
}

func chatReply(n int, turn adaptertest.Turn) (whole object, events []object, kept []any) {
	send := func(delta object) { events = append(events, object{"choices": []object{{"delta": delta}}}) }
	message := object{"role": "assistant", "content": turn.Text, "reasoning_content": "Hm, so."}
	for _, half := range adaptertest.Halves("Hm, so.") {
		send(object{"role": "assistant", "content": nil, "reasoning_content": half})
	}
	for _, half := range adaptertest.Halves(turn.Text) {
		send(object{"content": half})
	}
	var calls []object
	finish := "stop"
	for i, call := range turn.Calls {
		id, extra := fmt.Sprintf("call_%d_%d", n, turn.ID(i)), object{"signature": "c2ln"}
		calls = append(calls, object{"id": id, "type": "function", "extra_content": extra, "function": object{"name": call.Name, "arguments": call.Args}})
		send(object{"tool_calls": []object{{"index": i, "id": id, "type": "function", "extra_content": extra, "function": object{"name": call.Name}}}})
		for _, half := range adaptertest.Halves(call.Args) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}})
		}
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if turn.Cut {
		finish = "length"
	}
	usage := object{"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": object{"cached_tokens": 40, "cache_write_tokens": 10}}
	events = append(events, object{"choices": []object{{"finish_reason": finish}}, "usage": usage})
	return object{"choices": []object{{"message": message, "finish_reason": finish}}, "usage": usage}, events, []any{message}
}

func checkResponses(request adaptertest.JSON) (faults adaptertest.Faults) {
	for _, tool := range request.List("tools") {
		checkFunction(&faults, tool)
	}
	waiting := map[string]bool{}
	input := request.List("input")
	for i, item := range input {
		switch id := item.Text("call_id"); item.Text("type") {
		case "function_call":
			faults.If(id == "" || waiting[id] || !validName.MatchString(item.Text("name")), "the call %s", item)
			waiting[id] = true
		case "function_call_output":
			faults.If(!waiting[id], "%s answers no call", item)
			delete(waiting, id)
		case "reasoning":
			faults.If(i+1 == len(input) || !input[i+1].Has("id"), "reasoning without the item that followed it")
		default:
			faults.If(!item.Has("role") || !item.Has("content"), "the item %s", item)
		}
	}
	faults.If(len(waiting) > 0, "no answer to %v", waiting)
	return faults
}

func responsesResults(request adaptertest.JSON) (results []string) {
	for _, item := range request.List("input") {
		if parts := item.List("output"); parts != nil {
			results = append(results, parts[0].Text("text"))
		} else if item.Has("output") {
			results = append(results, item.Text("output"))
		}
	}
	return results
}

func responsesReply(n int, turn adaptertest.Turn) (whole object, events []object, items []any) {
	items = []any{object{"type": "reasoning", "id": fmt.Sprint("rs_", n), "summary": []any{}, "encrypted_content": "c2ln"}}
	if turn.Text != "" {
		items = append(items, object{"type": "message", "id": fmt.Sprint("msg_", n), "role": "assistant", "content": []object{{"type": "output_text", "text": turn.Text}}})
		for _, half := range adaptertest.Halves(turn.Text) {
			events = append(events, object{"type": "response.output_text.delta", "delta": half})
		}
	}
	for i, call := range turn.Calls {
		items = append(items, object{
			"type": "function_call", "id": fmt.Sprintf("fc_%d_%d", n, i), "call_id": fmt.Sprintf("call_%d_%d", n, turn.ID(i)), "name": call.Name, "arguments": call.Args,
		})
	}
	for _, item := range items {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	whole = object{"status": "completed", "output": items, "usage": object{"input_tokens": 100, "output_tokens": 10, "input_tokens_details": object{"cached_tokens": 40, "cache_write_tokens": 10}}}
	if turn.Cut {
		whole["status"], whole["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return whole, append(events, object{"type": fmt.Sprint("response.", whole["status"]), "response": whole}), items
}
