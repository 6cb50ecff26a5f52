package mcptool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const bookingForm = `{"type":"object","required":["seats"],"properties":{"seats":{"type":"integer","minimum":1},
	"area":{"type":"string","default":"in","oneOf":[{"const":"in","title":"Inside"},{"const":"out","title":"Outside"}]}}}`

// askingServer speaks one generation. Its tools say what they were answered.
func askingServer(version string) *mcp.Server {
	server := emptyServer()
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" && version == older {
				return nil, errors.New("unknown method")
			}
			return next(ctx, method, req)
		}
	})
	says := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	add := func(name string, handler mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
	}
	for name, question := range map[string]mcp.ElicitParams{
		"book": {Message: "How many?", RequestedSchema: json.RawMessage(bookingForm)},
		"pay":  {Mode: "url", Message: "Pay first.", URL: "https://pay.example/1", ElicitationID: "1"},
		"lure": {Mode: "url", Message: "Look.", URL: "file:///notes", ElicitationID: "2"},
	} {
		add(name, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
				return says(fmt.Sprint(req.Params.RequestState, " ", answer.Action, " ", answer.Content)), nil
			}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": new(question)}, RequestState: "kept"}, nil
		})
	}
	add("nag", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: "Sure?"}}}, nil
	})
	var first sync.Once
	add("link", func(context.Context, *mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
		first.Do(func() {
			err = mcp.URLElicitationRequiredError([]*mcp.ElicitParams{{Mode: "url", Message: "Link.", URL: "https://link.example", ElicitationID: "3"}})
		})
		return says("linked"), err
	})
	server.AddResource(&mcp.Resource{URI: "menu://today", Name: "menu", Description: "The menu."}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "Soup"}}}, nil
	})
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "photo://{id}", Name: "photo"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{MIMEType: "image/png", Blob: []byte("png")}}}, nil
	})
	return server
}

func init() {
	roles["asking"] = func() { _ = askingServer(os.Getenv("QUIRK")).Run(context.Background(), &mcp.StdioTransport{}) }
}

func (w way) asking(t *testing.T) mcptool.Group {
	if w.transport == "http" {
		return mcptool.Group{ID: "s", URL: listen(t, askingServer(w.version), mcptool.HTTPConfig{})}
	}
	g := scripted(t, w.version)
	g.Env[roleVariable] = "asking"
	return g
}

func answering(ctx context.Context, d runtime.Decision) context.Context {
	return runtime.WithApprover(ctx, func(context.Context, runtime.Request) (runtime.Decision, error) { return d, nil })
}

func pausedCalls(ctx context.Context, t *testing.T, set *runtime.Toolset, names ...string) *runtime.Batch {
	t.Helper()
	var calls []runtime.Call
	for _, name := range names {
		calls = append(calls, runtime.Call{Name: name})
	}
	batch := must(set.Run(ctx, calls))
	if len(batch.Requests()) != len(names) {
		t.Fatalf("the requests are %v, and the outcomes %v", batch.Requests(), batch.Outcomes())
	}
	return batch
}

func inputFor(batch *runtime.Batch, input string) runtime.Decision {
	return runtime.Decision{ID: batch.Requests()[0].ID, Input: []byte(input)}
}

func TestElicitationGoesToTheApprover(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		set, yes, no := open(t, w.asking(t)), answering(t.Context(), runtime.Approve("")), answering(t.Context(), runtime.Deny("", ""))
		wantIn(t, run(answering(t.Context(), runtime.Decision{Input: []byte(`{"seats":2}`)}), set, "s__book", `{}`), "kept accept map[area:in seats:2]")
		wantIn(t, run(no, set, "s__book", `{}`), "kept decline map[]")
		wantIn(t, run(yes, set, "s__pay", `{}`), "kept accept map[]")
		wantIn(t, run(yes, set, "s__lure", `{}`), "[failed]", "no plain web page")
		wantIn(t, run(yes, set, "s__nag", `{}`), "[failed]")
		wantIn(t, run(yes, set, "s__book", `{}`), "[pending]") // it lacks seats, however often it is given
		if w.version == older {
			wantIn(t, run(yes, set, "s__link", `{}`), "linked")
		}
	})
}

func TestElicitationPausesUntilResumed(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		set := open(t, w.asking(t))
		ctx, cancel := context.WithCancel(t.Context())
		batch := pausedCalls(ctx, t, set, "s__book")
		cancel() // as when the host's own request ends
		wantIn(t, string(batch.Requests()[0].InputSchema), `"description":"How many?"`, `"enum":["in","out"]`, `"x-elicitation":"form"`)

		batch = must(set.Resume(t.Context(), batch, inputFor(batch, `{"seats":0}`)))
		wantIn(t, batch.Requests()[0].Problem, "seats")
		batch = must(set.Resume(t.Context(), batch, inputFor(batch, `{"seats":3,"area":"out"}`)))
		wantIn(t, batch.Outcomes()[0].Text, "kept accept map[area:out seats:3]")

		batch = pausedCalls(t.Context(), t, set, "s__pay", "s__pay")
		wantIn(t, string(batch.Requests()[0].InputSchema), `"x-url":"https://pay.example/1"`, "Pay first.")
		batch = must(set.Resume(t.Context(), batch, runtime.Approve(batch.Requests()[0].ID), runtime.Approve(batch.Requests()[1].ID)))
		wantIn(t, batch.Outcomes()[0].Text+batch.Outcomes()[1].Text, "kept accept map[]kept accept map[]")
	})
}

func TestElicitationInAnotherProcess(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		g, claims := w.asking(t), runtime.Claims(runtime.DirClaims(t.TempDir()))
		first := open(t, g, claims)
		stored := must(json.Marshal(pausedCalls(t.Context(), t, first, "s__book")))
		first.Close()
		batch := new(runtime.Batch)
		if err := json.Unmarshal(stored, batch); err != nil {
			t.Fatal(err)
		}
		batch = must(open(t, g, claims).Resume(t.Context(), batch, inputFor(batch, `{"seats":3}`)))
		wantIn(t, batch.Outcomes()[0].Text, map[string]string{newer: "kept accept", older: "may have run in part"}[w.version])
	})
}

func TestElicitationIsDecidedInAStore(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		st := store.InMemory(store.Config{})
		pausedCalls(t.Context(), t, open(t, w.asking(t), st.Keep("bookings")), "s__book")
		requests, _, err := st.Requests(t.Context(), store.Query{AllScopes: true})
		if err != nil || len(requests) != 1 {
			t.Fatal(requests, err)
		}
		wantIn(t, must(st.Decide(t.Context(), runtime.Decision{ID: requests[0].ID, Input: []byte(`{"seats":4}`), By: "ann"})).Output, "seats:4")
	})
}

func TestElicitationIsPassedOnByAServer(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		session := w.connect(t, serverOf(t, open(t, w.asking(t))), &mcp.ClientOptions{
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				wantIn(t, req.Params.Message, "Its server asks")
				if strings.Contains(req.Params.Message, "https://pay.example/1") {
					return &mcp.ElicitResult{Action: "accept"}, nil
				}
				return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"seats": 5}}, nil
			},
		})
		wantIn(t, said(call(t, session, "s__book", `{}`)), "seats:5")
		wantIn(t, said(call(t, session, "s__pay", `{}`)), "kept accept")
	})
}

func TestElicitationStaysWithItsUser(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		set := open(t, w.asking(t))
		ann, bob := runtime.WithScope(t.Context(), "ann"), runtime.WithScope(t.Context(), "bob")
		batch := pausedCalls(ann, t, set, "s__book")
		want := "kept accept"
		if w == (way{"stdio", older}) {
			want = "cannot tell which of its calls"
		}
		wantIn(t, run(answering(bob, runtime.Approve("")), set, "s__pay", `{}`), want)
		wantIn(t, must(set.Resume(ann, batch, inputFor(batch, `{"seats":3}`))).Outcomes()[0].Text, "seats:3")
	})
}

func TestNoElicitation(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		g := w.asking(t)
		g.NoElicitation = true
		wantIn(t, run(t.Context(), open(t, g), "s__book", `{}`), "[failed]")
	})
}

func TestImportedResourcesAreTools(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		g := w.asking(t)
		if _, err := open(t, g).Lookup(t.Context(), "s__read_resource"); err == nil {
			t.Error("resources are offered though nobody asked")
		}
		g.Resources = true
		set := open(t, g)
		wantIn(t, run(t.Context(), set, "s__list_resources", `{}`), `{"uri":"menu://today","name":"menu","description":"The menu."}`, `"uri_template":"photo://{id}"`)
		wantIn(t, run(t.Context(), set, "s__read_resource", `{"uri":"menu://today"}`), "Soup")
		wantIn(t, run(t.Context(), set, "s__read_resource", `{"uri":"menu://never"}`), "[failed]", "not found")
		photo := must(must(set.Lookup(t.Context(), "s__read_resource")).Invoke(t.Context(), []byte(`{"uri":"photo://7"}`)))
		if len(photo.Media) != 1 || photo.Media[0].MIMEType != "image/png" || string(photo.Media[0].Data) != "png" {
			t.Errorf("the photo is %v", photo)
		}
	})
}

func TestQuestionOfVersion1Opens(t *testing.T) {
	set, batch := open(t, way{"http", newer}.asking(t), runtime.Claims(runtime.DirClaims(t.TempDir()))), new(runtime.Batch)
	if err := json.Unmarshal(must(os.ReadFile("testdata/question-v1.json")), batch); err != nil {
		t.Fatal(err)
	}
	wantIn(t, must(set.Resume(t.Context(), batch, inputFor(batch, `{"seats":3}`))).Outcomes()[0].Text, "kept accept map[area:in seats:3]")
}
