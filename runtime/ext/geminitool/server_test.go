package geminitool_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/geminitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

type object = adaptertest.Object

func newClient(url string) *genai.Client {
	retries := &genai.HTTPRetryOptions{Attempts: new(int32(2)), InitialDelay: new(0.001), MaxDelay: new(0.001)}
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey: adaptertest.Key, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url, RetryOptions: retries},
	})
	if err != nil {
		panic(err)
	}
	return client
}

var api = adaptertest.API{
	Check: check, Results: results, Reply: reply,
	ReadName: "files.read", ReadArgument: "max_bytes", MarksErrors: true, TakesImages: true,
	Model: func(url string) agent.Model { return geminitool.NewModel(newClient(url), "gemini") },
	Loop: func(ctx context.Context, url string, set *runtime.Toolset) (string, error) {
		return converse(ctx, newClient(url), set, "Go on.")
	},
}

var (
	validName     = regexp.MustCompile(`^[A-Za-z_][\w.:-]{0,127}$`)
	validProperty = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)
	keywords      = strings.Fields(`type format title description nullable enum default example anyOf items minItems maxItems properties
		required propertyOrdering minProperties maxProperties minLength maxLength pattern minimum maximum`)
)

func checkDeclaration(faults *adaptertest.Faults, declaration adaptertest.JSON) {
	faults.If(!validName.MatchString(declaration.Text("name")), "the name of %s", declaration)
	faults.If(declaration.Has("parameters") && declaration.Has("parametersJsonSchema"), "two schemas in %s", declaration)
	for _, schema := range declaration.At("parameters").Schemas() {
		for keyword := range schema.Members() {
			faults.If(!slices.Contains(keywords, keyword), "the keyword %s", keyword)
		}
		for name := range schema.Members("properties") {
			faults.If(!validProperty.MatchString(name), "the property %q", name)
		}
		faults.If(schema.At("enum").Contains(""), "an empty value in %s", schema)
		kind := schema.Text("type")
		faults.If(kind == "" && !schema.Has("anyOf") || kind == "ARRAY" && !schema.Has("items") || kind == "OBJECT" && !schema.Has("properties"), "the schema %s", schema)
	}
}

func check(request adaptertest.JSON) (faults adaptertest.Faults) {
	for _, tool := range request.List("tools") {
		for _, declaration := range tool.List("functionDeclarations") {
			checkDeclaration(&faults, declaration)
		}
	}
	var waiting []string
	for i, content := range request.List("contents") {
		var calls, answers []string
		faults.If(content.List("parts") == nil || i == 0 && content.Text("role") != "user", "content %d is %s", i, content)
		for _, part := range content.List("parts") {
			switch call, response := part.At("functionCall"), part.At("functionResponse"); {
			case call.Value != nil:
				faults.If(calls == nil && !part.Has("thoughtSignature") || !validName.MatchString(call.Text("name")), "the call %s", part)
				calls = append(calls, call.Text("name")+" "+call.Text("id"))
			case response.Value != nil:
				faults.If(response.At("response").Has("$ref") || response.At("response", "output").Has("$ref"), "a reference in %s", response)
				answers = append(answers, response.Text("name")+" "+response.Text("id"))
			default:
				faults.If(part.Text("text") == "", "the empty part %s", part)
			}
		}
		faults.If(!slices.Equal(answers, waiting), "%q answer %q", answers, waiting)
		waiting = calls
	}
	faults.If(waiting != nil, "no answer to %q", waiting)
	return faults
}

func results(request adaptertest.JSON) (results []string) {
	for _, content := range request.List("contents") {
		for _, part := range content.List("parts") {
			if response := part.At("functionResponse", "response"); response.Has("error") {
				results = append(results, "error: "+response.Text("error"))
			} else if response.Has("output") {
				results = append(results, response.Text("output"))
			}
		}
	}
	return results
}

// reply gives only the second call an id, and leaves out empty arguments.
func reply(_ int, turn adaptertest.Turn) (whole object, events []object, kept []any) {
	const signature = "c2ln+/8="
	send := func(part object) {
		events = append(events, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}}}})
	}
	parts := []object{{"text": "Hm.", "thought": true}}
	if send(parts[0]); turn.Text != "" {
		parts = append(parts, object{"text": turn.Text, "thoughtSignature": signature})
		for _, half := range adaptertest.Halves(turn.Text) {
			send(object{"text": half})
		}
		send(object{"text": "", "thoughtSignature": signature})
	}
	for i, c := range turn.Calls {
		call := object{"name": c.Name}
		part := object{"functionCall": call}
		if c.Args != "{}" {
			call["args"] = json.RawMessage(c.Args)
		}
		switch i {
		case 0:
			part["thoughtSignature"] = signature
		case 1:
			call["id"] = "second"
		}
		if turn.OneID {
			call["id"] = "one"
		}
		parts = append(parts, part)
		send(part)
	}
	finish := "STOP"
	if turn.Cut {
		finish = "MAX_TOKENS"
	}
	usage := object{"promptTokenCount": 100, "cachedContentTokenCount": 40, "candidatesTokenCount": 7, "thoughtsTokenCount": 3}
	content := object{"role": "model", "parts": parts}
	events = append(events, object{"candidates": []object{{"content": object{"parts": []object{{"text": ""}}}, "finishReason": finish}}, "usageMetadata": usage})
	return object{"candidates": []object{{"content": content, "finishReason": finish}}, "usageMetadata": usage}, events, []any{content}
}
