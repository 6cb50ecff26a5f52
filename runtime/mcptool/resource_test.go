package mcptool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

const typedArguments = `{"type":"object","required":["id"],"properties":{"id":{"type":"integer","description":"Its number."},
	"tone":{"$ref":"#/$defs/Tone"},"brief":{"type":"boolean"},"code":{"type":"string"},"tags":{"type":"array","items":{"type":"string"}}},
	"$defs":{"Tone":{"type":"string","enum":["kind","blunt","brisk"]}}}`

func resource(name, uri string, run function) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, InputSchema: []byte(typedArguments), Resource: &runtime.Resource{URI: uri}}, nil, run)
}

func prompt(name string, run function) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, InputSchema: []byte(typedArguments), Prompt: true}, nil, run)
}

func giving(result runtime.Result, err error) function {
	return func(context.Context, json.RawMessage) (runtime.Result, error) { return result, err }
}

func saying(text string) function { return giving(runtime.TextResult(text), nil) }

// read returns a resource's first contents after their type, or the error after its code.
func read(t *testing.T, session *mcp.ClientSession, uri string) string {
	t.Helper()
	result, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprintf("%d %s %s", wire.Code, wire.Message, wire.Data)
	} else if err != nil {
		t.Fatal(err)
	}
	first := result.Contents[0]
	return fmt.Sprintf("%s %s%x", first.MIMEType, first.Text, first.Blob)
}

func TestResourcesAreRead(t *testing.T) {
	closed := resource("closed", "n://file/closed/{+code}", saying("closed"))
	closed.Config.Guard = func(context.Context, runtime.Call) error { return errors.New("not yours") }
	set := must(runtime.NewToolset([]*runtime.Tool{
		tool("echo", echo), closed,
		resource("note", "n://note/{id}{?brief,tone}", echo), resource("latest", "n://note/latest", saying("latest")),
		resource("file", "n://file/{+code}", echo), resource("hidden", "n://file/hidden/{+code}", saying("hidden")),
		resource("logo", "n://logo", giving(runtime.Result{Media: []runtime.Media{{MIMEType: "image/png", Data: []byte{1, 2}}}}, nil)),
		resource("gone", "n://gone", giving(runtime.Result{}, fmt.Errorf("open /srv/x: %w", fs.ErrNotExist))),
		resource("null", "n://null", giving(runtime.Result{JSON: []byte("null")}, nil)),
		resource("broken", "n://broken", giving(runtime.Result{}, errors.New("no database"))),
		resource("part", "n://part", giving(runtime.Result{JSON: []byte("1"), Partial: "half"}, nil)),
	}, runtime.Filter(func(_ context.Context, tool *runtime.Tool) bool { return tool.Name != "hidden" })))
	eachWay(t, func(t *testing.T, w way) {
		session := w.connect(t, serverOf(t, set), nil)
		missing := map[string]string{older: "-32002", newer: "-32602"}[w.version] + " Resource not found "
		for uri, want := range map[string]string{
			"n://note/7?brief=true": `application/json {"id":7,"brief":true}`, "n://note/latest": "text/plain latest",
			"n://file/a%20b/12": `{"code":"a b/12"}`, "n://file/12": `{"code":"12"}`, "n://logo": "image/png 0102",
			"n://file/a/%2E%2E/b": "-32602 file: code may not", "n://file/closed/a": "-32602 closed: ",
			"n://file/hidden/a": missing, "n://file/hidden%2Fa": missing, "n://file/%68idden/a": missing,
			"n://gone": missing + `{"uri":"n://gone"}`, "n://null": missing, "n://other": missing,
			"n://broken": "-32603 broken: no database", "n://part": "-32603 part: the whole result is needed",
		} {
			wantIn(t, uri+" gave "+read(t, session, uri), want)
		}
		fixed, templates := must(session.ListResources(t.Context(), nil)), must(session.ListResourceTemplates(t.Context(), nil))
		if len(fixed.Resources) != 6 || len(templates.ResourceTemplates) != 3 || fixed.CacheScope != "private" {
			t.Errorf("the lists are %s and %s", must(json.Marshal(fixed)), must(json.Marshal(templates)))
		}
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "latest"}); err == nil || names(t, session) != "echo" {
			t.Errorf("a resource passes for a tool; the tools are %s", names(t, session))
		}
	})
}

func TestPromptsAndCompletions(t *testing.T) {
	repeat := func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult(string(args)), nil
	}
	dialogue := must(json.Marshal([]runtime.PromptMessage{
		{Text: "Look.", Media: []runtime.Media{{MIMEType: "image/png", Data: []byte{1}}}}, {Role: runtime.RoleAssistant, Text: "Seen."},
	}))
	inner := toolset(prompt("review", repeat), prompt("dialogue", giving(runtime.Result{JSON: dialogue}, nil)), resource("note", "n://{tone}", echo))
	set := must(runtime.NewToolset(nil, runtime.Sources(inner), runtime.Prefix("p_"), runtime.Defaults(runtime.Config{Strict: new(true)})))
	eachWay(t, func(t *testing.T, w way) {
		session := w.connect(t, serverOf(t, set), nil)
		wantJSON(t, must(session.ListPrompts(t.Context(), nil)).Prompts[0].Arguments[:2], `[{"name":"id","description":"Its number.","required":true},{"name":"tone"}]`)
		args := map[string]string{"id": "3", "brief": "false", "tone": "", "code": "null", "tags": `["a","b"]`}
		got := must(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "p_review", Arguments: args}))
		wantJSON(t, json.RawMessage(got.Messages[0].Content.(*mcp.TextContent).Text), `{"id":3,"brief":false,"code":"null","tags":["a","b"]}`)
		wantJSON(t, must(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "p_dialogue"})).Messages, `[
			{"role":"user","content":{"type":"image","mimeType":"image/png","data":"AQ=="}},
			{"role":"user","content":{"type":"text","text":"Look."}},{"role":"assistant","content":{"type":"text","text":"Seen."}}]`)

		complete := func(ref *mcp.CompleteReference, name, value string) []string {
			return must(session.Complete(t.Context(), &mcp.CompleteParams{Ref: ref, Argument: mcp.CompleteParamsArgument{Name: name, Value: value}})).Completion.Values
		}
		review := &mcp.CompleteReference{Type: "ref/prompt", Name: "p_review"}
		wantJSON(t, [][]string{
			complete(review, "tone", "B"), complete(review, "brief", ""), complete(review, "code", "x"),
			complete(&mcp.CompleteReference{Type: "ref/resource", URI: "n://{tone}"}, "tone", "k"),
		}, `[["blunt","brisk"],["true","false"],[],["kind"]]`)
	})
}

func TestAResourceWaitsForApproval(t *testing.T) {
	set := must(runtime.NewToolset([]*runtime.Tool{resource("diary", "n://diary", saying("dear"))}, runtime.Defaults(runtime.Config{Approval: new(true)})))
	eachWay(t, func(t *testing.T, w way) {
		wantIn(t, read(t, w.connect(t, serverOf(t, set), nil), "n://diary"), "needs the user's approval")
		for action, want := range map[string]string{"accept": "text/plain dear", "decline": "-32602"} {
			answer := func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				return &mcp.ElicitResult{Action: action}, nil
			}
			wantIn(t, read(t, w.connect(t, serverOf(t, set), &mcp.ClientOptions{ElicitationHandler: answer}), "n://diary"), want)
		}
	})
}

func TestTheHostKeepsItsOwnResourcesAndPrompts(t *testing.T) {
	server := emptyServer()
	server.AddPrompt(&mcp.Prompt{Name: "review"}, nil)
	server.AddResource(&mcp.Resource{Name: "own", URI: "n://own"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "the host's"}}}, nil
	})
	add := func(tools ...*runtime.Tool) error { return mcptool.Add(server, toolset(tools...), mcptool.Config{}) }
	wantIn(t, add(prompt("review", echo)), `has a prompt named "review"`)
	wantIn(t, add(resource("twin", "n://own", echo)), "own and twin would both answer")
	wantIn(t, add(resource("a", "n://{id}", echo), resource("b", "n://{code}", echo)), "a and b would both answer")
	if err := add(resource("any", "n://{code}", saying("ours")), prompt("other", echo)); err != nil {
		t.Fatal(err)
	}
	session := way{"stdio", newer}.connect(t, server, nil)
	wantIn(t, read(t, session, "n://own")+read(t, session, "n://x"), "the host's", "ours")
	if prompts := must(session.ListPrompts(t.Context(), nil)).Prompts; !slices.ContainsFunc(prompts, func(p *mcp.Prompt) bool { return p.Name == "review" }) || len(prompts) != 2 {
		t.Errorf("the prompts are %s", must(json.Marshal(prompts)))
	}
}
