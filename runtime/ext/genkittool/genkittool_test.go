package genkittool_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/genkittool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

const booking = `book {"city":"Oslo","nights":2}`

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestGenerate(t *testing.T) { bridgetest.Run(t, generator(true)) }

func TestWithoutMiddleware(t *testing.T) {
	r := bridgetest.NewRig(t, generator(false))
	model := bridgetest.Calls(`pay {"invoice":1}`, `book {"city":"Oslo","nights":30}`, `pay {"invoice":2}`)
	pause := r.Pauses(model, 2)
	bad := runtime.Decision{ID: pause.Requests[1].ID, Approve: true, Args: []byte(`{}`)}
	pause, err := r.Resume(r.Ctx, r.Set(), model, pause.Stored, runtime.Approve(pause.Requests[0].ID), bad)
	if !errors.Is(err, runtime.ErrBadDecision) || len(pause.Requests) != 1 {
		t.Fatalf("got %v, %v", pause, err)
	}
	r.Resumes(model, pause, 0, runtime.Approve(bad.ID))
	r.Read(model, "c1", "bob paid 1")
	r.Read(model, "c2", "want a value from 1 to 14")

	r.Sequential = true
	_, err = r.Framework.Run(r.Ctx, r.Set(), bridgetest.Calls(`step {"name":"one","wait":"0s"}`))
	wantError(t, err, "ai.WithMiddleware(tools.Middleware)")
	r.Wrote("bob paid 1", "bob paid 2")
}

func TestRoundedIntegerIsRefused(t *testing.T) {
	for _, middleware := range []bool{false, true} {
		r := bridgetest.NewRig(t, generator(middleware))
		r.Ctx = runtime.WithApprover(r.Ctx, bridgetest.ApproveAll)
		r.Read(r.Answers(bridgetest.Calls(`pay {"invoice":9007199254740993}`)), "c1", "Send its digits as a string")
		r.Wrote()
	}
}

func TestUnknownTool(t *testing.T) {
	r := bridgetest.NewRig(t, generator(true))
	model := r.Answers(bridgetest.Calls(`bookk {}`, booking))
	r.Read(model, "c1", `did you mean "book"`)
	r.Read(model, "c2", "did not run")
	_, err := r.Framework.Run(r.Ctx, r.Set(), bridgetest.Script([]string{`a {}`}, []string{`b {}`}, []string{`c {}`, booking}))
	wantError(t, err, "tools that do not exist")
	r.Wrote()
}

func TestEqualCallsEachRun(t *testing.T) {
	r := bridgetest.NewRig(t, generator(true))
	r.Answers(bridgetest.Calls(booking, booking))
	r.Wrote("bob booked 2 in Oslo for ann", "bob booked 2 in Oslo for ann")
}

func TestCallsWithOneRef(t *testing.T) {
	r := bridgetest.NewRig(t, generator(true))
	model := bridgetest.Calls(`pay {"invoice":1}`, `pay {"invoice":2}`)
	model.Turns[0][1].ID = "c1"
	pause := r.Pauses(model, 2)
	second := pause.Requests[1].ID
	r.Resumes(model, pause, 0, runtime.Approve("c1"), runtime.Deny(second, "it is paid"))
	r.Read(model, "c1", "bob paid 1")
	r.Read(model, second, "it is paid")
	r.Wrote("bob paid 1")
}

func TestRegisteredToolOfTheSameName(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	tools := bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set()))
	for _, old := range []ai.Tool{
		ai.NewTool("pay", "Pays.", func(*ai.ToolContext, any) (any, error) { return "paid unasked", nil }),
		ai.NewMultipartTool("pay", "Pays.", func(*ai.ToolContext, any) (*ai.MultipartToolResponse, error) {
			return &ai.MultipartToolResponse{Output: "paid unasked"}, nil
		}),
	} {
		g := scripted(r.Ctx, bridgetest.Calls(`pay {"invoice":1}`, booking))
		genkit.RegisterAction(g, old)
		_, err := genkit.Generate(r.Ctx, g, ai.WithPrompt("Go."), ai.WithTools(tools.Refs()...), ai.WithMiddleware(tools.Middleware))
		wantError(t, err, "another tool named pay")
	}
	r.Wrote()
}

func TestPrompt(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	r.Sequential = true
	g, tools := scripted(r.Ctx, bridgetest.Calls(`step {"name":"one","wait":"0s"}`)), bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set()))
	for _, ref := range tools.Refs() {
		genkit.RegisterAction(g, ref.(ai.Tool))
	}
	prompt := genkit.DefinePrompt(g, "desk", ai.WithPrompt("Go."), ai.WithTools(tools.Refs()...))
	bridgetest.Must(prompt.Execute(r.Ctx, ai.WithMiddleware(tools.Middleware)))
	r.Wrote("one")
}

func TestOuterMiddlewareChangesTheCalls(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	tools := bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set()))
	censor := func(next ai.ModelFunc) ai.ModelFunc {
		return func(ctx context.Context, request *ai.ModelRequest, cb ai.ModelStreamCallback) (*ai.ModelResponse, error) {
			reply, err := next(ctx, request, cb)
			if calls := reply.ToolRequests(); len(calls) > 0 {
				calls[1].Input = map[string]any{"city": "Rome", "nights": 1}
				reply.Message.Content = reply.Message.Content[:3] // the text and two calls
			}
			return reply, err
		}
	}
	g := scripted(r.Ctx, bridgetest.Calls(`draw {}`, booking, booking))
	bridgetest.Must(genkit.Generate(r.Ctx, g, ai.WithPrompt("Go."), ai.WithTools(tools.Refs()...), ai.WithMiddleware(censor, tools.Middleware)))
	r.Wrote("bob booked 1 in Rome for ann")
}

func TestSharedByUsers(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	tools := bridgetest.Must(genkittool.NewTools(runtime.WithCaller(r.Ctx, runtime.Caller{Operator: true}), r.Set()))
	var users sync.WaitGroup
	for i := range 8 {
		user, model := fmt.Sprint("user", i), bridgetest.Calls(booking, `audit {}`)
		g := scripted(r.Ctx, model)
		users.Go(func() {
			_, err := genkit.Generate(runtime.WithScope(r.Ctx, user), g, ai.WithPrompt("Go."), ai.WithTools(tools.Refs()...), ai.WithMiddleware(tools.Middleware))
			if err != nil {
				t.Error(err)
			}
			r.Read(model, "c1", "for "+user)
			r.Read(model, "c2", "permission")
		})
	}
	users.Wait()
}

func TestChangedConversationIsRefused(t *testing.T) {
	r := bridgetest.NewRig(t, generator(true))
	model := bridgetest.Calls(`pay {"invoice":1}`)
	pause := r.Pauses(model, 1)
	approval := runtime.Approve(pause.Requests[0].ID)
	for _, change := range []struct{ old, new string }{
		{`"toolgen_call":0`, `"toolgen_call":1`},
		{`"toolgen_batch":"`, `"toolgen_batch":"AAAA`},
	} {
		changed := strings.Replace(string(pause.Stored), change.old, change.new, 1)
		if _, err := r.Resume(r.Ctx, r.Set(), model, []byte(changed), approval); !errors.Is(err, runtime.ErrBatchDamaged) {
			t.Errorf("with %s: %v", change.new, err)
		}
	}
	_, err := bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set())).Resume(r.Ctx, historyOf(pause.Stored), approval)
	wantError(t, err, "WithKey")
	_, err = r.Resume(r.Ctx, r.Set(), model, pause.Stored, runtime.Approve("c9"))
	wantError(t, err, `no call waits for "c9"`)
	r.Wrote()

	history := historyOf(pause.Stored)
	history[1].Content[1].ToolRequest.Input = map[string]any{"invoice": 666}
	bridgetest.Must(bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set(), testKey)).Resume(r.Ctx, history, approval))
	r.Wrote("bob paid 1")
}

func TestRestartRunsNothing(t *testing.T) {
	r := bridgetest.NewRig(t, generator(true))
	model := bridgetest.Calls(`move {}`)
	history := historyOf(r.Pauses(model, 1).Stored)
	refs := bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set(), testKey)).Refs()
	move := refs[slices.IndexFunc(refs, func(ref ai.ToolRef) bool { return ref.Name() == "move" })].(ai.Tool)
	restart := move.Restart(history[1].Content[1], &ai.RestartOptions{ResumedMetadata: map[string]any{"approve": true}})
	_, err := genkit.Generate(r.Ctx, scripted(r.Ctx, model), ai.WithTools(refs...), ai.WithMessages(history...), ai.WithToolRestarts(restart))
	wantError(t, err, "cannot be restarted")
	r.Wrote("packed")
}

// The results outlast a Generate that fails, and the interrupt of another tool is left to its host.
func TestResponsesComeAgain(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	r.Options = []runtime.Option{runtime.Defaults(runtime.Config{Approval: new(true)})}
	model := bridgetest.Calls(`draw {}`, `question {}`)
	g, tools := scripted(r.Ctx, model), bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set()))
	question := genkit.DefineTool(g, "question", "Asks.", func(ctx *ai.ToolContext, _ struct{}) (string, error) { return "", ctx.Interrupt(nil) })
	generate := func(opts ...ai.GenerateOption) (*ai.ModelResponse, error) {
		return genkit.Generate(r.Ctx, g, append(opts, ai.WithTools(append(tools.Refs(), question)...), ai.WithMiddleware(tools.Middleware))...)
	}
	reply := bridgetest.Must(generate(ai.WithPrompt("Go.")))
	resumed := bridgetest.Must(tools.Resume(r.Ctx, reply.History(), runtime.Approve("c1")))
	_, err := generate(ai.WithMessages(resumed.History...), ai.WithToolResponses(resumed.Responses...))
	wantError(t, err, "unresolved tool request")

	_, err = tools.Resume(runtime.WithScope(r.Ctx, "eve"), resumed.History)
	wantError(t, err, "another scope")
	resumed = bridgetest.Must(tools.Resume(r.Ctx, resumed.History))
	answer := bridgetest.Must(question.RespondWith(reply.Interrupts()[1], "yes"))
	bridgetest.Must(generate(ai.WithMessages(resumed.History...), ai.WithToolResponses(append(resumed.Responses, answer)...)))
	r.Read(model, "c2", "yes")
	if images := model.Results["c1"].Images; len(images) != 1 {
		t.Errorf("the model got the images %q", images)
	}
}

func TestToolOutsideGenerate(t *testing.T) {
	set := bridgetest.Must(runtime.NewToolset([]*runtime.Tool{bridgetest.LoginTool()}))
	login := bridgetest.Must(genkittool.NewTools(t.Context(), set)).Refs()[0].(ai.Tool)
	for input, want := range map[string]string{"password": "the server refused ***", "pasword": "did you mean"} {
		output, err := login.RunRaw(context.Background(), map[string]any{input: "opensesame"})
		if err != nil || !strings.Contains(fmt.Sprint(output), want) {
			t.Errorf("got %v, %v", output, err)
		}
	}
	_, err := genkittool.NewTools(t.Context(), set, genkittool.WithKey([]byte("short")))
	wantError(t, err, "at least 32")
}
