package anthropictool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/anthropictool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

type object = adaptertest.Object

func newClient(url string) anthropic.Client {
	return anthropic.NewClient(option.WithBaseURL(url), option.WithAPIKey(adaptertest.Key), option.WithMaxRetries(1))
}

var api = adaptertest.API{
	Check: check, Results: results, Reply: reply,
	ReadName: "files_read", ReadArgument: "max_bytes", MarksErrors: true, TakesImages: true,
	Misses: "; a final `assistant` message must start with a thinking block",
	Model:  func(url string) agent.Model { return anthropictool.NewModel(newClient(url), "claude") },
	Loop: func(ctx context.Context, url string, set *runtime.Toolset) (string, error) {
		return converse(ctx, newClient(url), set, "Go on.")
	},
}

var (
	validName      = regexp.MustCompile(`^[\w-]{1,128}$`)
	validProperty  = regexp.MustCompile(`^[\w.-]{1,64}$`)
	strictKeywords = strings.Fields("type description title enum const anyOf items properties required additionalProperties $ref $defs format pattern minItems")
)

func checkTool(faults *adaptertest.Faults, tool adaptertest.JSON) {
	root, strict := tool.At("input_schema"), tool.At("strict").Value == true
	faults.If(!validName.MatchString(tool.Text("name")), "the name of %s", tool)
	faults.If(root.Text("type") != "object" || root.Has("oneOf") || root.Has("anyOf") || root.Has("allOf"), "the root %s", root)
	for _, schema := range root.Schemas() {
		for name := range schema.Members("properties") {
			faults.If(!validProperty.MatchString(name), "the property %q", name)
		}
		for keyword := range schema.Members() {
			faults.If(strict && !slices.Contains(strictKeywords, keyword), "the keyword %s", keyword)
		}
		faults.If(strict && schema.Text("type") == "object" && schema.At("additionalProperties").Value != false, "the open object %s", schema)
	}
}

func check(request adaptertest.JSON) (faults adaptertest.Faults) {
	faults.If(!request.Has("max_tokens"), "max_tokens is missing")
	faults = append(faults, checkReferences(request)...)
	for _, tool := range request.List("tools") {
		checkTool(&faults, tool)
	}
	var waiting []string
	used := map[string]bool{}
	for i, message := range request.List("messages") {
		blocks := message.List("content")
		faults.If(message.Text("role") != []string{"user", "assistant"}[i%2] || blocks == nil, "message %d is %s", i, message)
		for j, id := range waiting {
			faults.If(j >= len(blocks) || blocks[j].Text("tool_use_id") != id, "%s does not begin with the results", message)
		}
		answered := len(waiting)
		waiting = nil
		for j, block := range blocks {
			switch id := block.Text("id"); block.Text("type") {
			case "text":
				faults.If(strings.TrimSpace(block.Text("text")) == "", "blank text")
			case "tool_use":
				_, isObject := block.At("input").Value.(object)
				faults.If(used[id] || !validName.MatchString(id) || !validName.MatchString(block.Text("name")) || !isObject, "the call %s", block)
				waiting, used[id] = append(waiting, id), true
			case "tool_result":
				faults.If(j >= answered, "%s answers no call", block)
			}
		}
	}
	faults.If(waiting != nil, "no answer to %s", waiting)
	return faults
}

func results(request adaptertest.JSON) (results []string) {
	for _, message := range request.List("messages") {
		for _, block := range message.List("content") {
			if block.At("is_error").Value == true {
				results = append(results, "error: "+block.List("content")[0].Text("text"))
			} else if block.Text("type") == "tool_result" {
				results = append(results, block.List("content")[0].Text("text"))
			}
		}
	}
	return results
}

func reply(n int, turn adaptertest.Turn) (whole object, events []object, kept []any) {
	usage := object{"input_tokens": 50, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 10, "output_tokens": 10}
	events = []object{{"type": "message_start", "message": object{"role": "assistant", "content": []any{}, "usage": usage}}}
	var blocks []any
	add := func(block, start object, kind, field, text string) {
		events = append(events, object{"type": "content_block_start", "index": len(blocks), "content_block": start})
		for _, half := range adaptertest.Halves(text) {
			events = append(events, object{"type": "content_block_delta", "index": len(blocks), "delta": object{"type": kind, field: half}})
		}
		events = append(events, object{"type": "content_block_stop", "index": len(blocks)})
		if blocks = append(blocks, block); text != "" {
			kept = append(kept, block)
		}
	}
	add(object{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}, object{"type": "thinking", "thinking": "Hm."}, "signature_delta", "signature", "c2ln")
	add(object{"type": "text", "text": turn.Text}, object{"type": "text", "text": ""}, "text_delta", "text", turn.Text)
	stop := "end_turn"
	for i, call := range turn.Calls {
		use := func(input string) object {
			return object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", n, turn.ID(i)), "name": call.Name, "input": json.RawMessage(input)}
		}
		if block := use(call.Args); json.Valid([]byte(call.Args)) {
			add(block, use("{}"), "input_json_delta", "partial_json", call.Args)
		} else {
			add(use("{}"), use("{}"), "input_json_delta", "partial_json", call.Args)
		}
		stop = "tool_use"
	}
	if turn.Cut {
		stop = "max_tokens"
	}
	events = append(events, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}}, object{"type": "message_stop"})
	return object{"role": "assistant", "content": blocks, "stop_reason": stop, "usage": usage}, events, kept
}
