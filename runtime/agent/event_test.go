package agent_test

import (
	"context"
	"encoding/json"
	goruntime "runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestEventsComeAsTheyHappenAndStreamAsJSON(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := tool("slow", runtime.Config{}, func(ctx *runtime.Context) (string, error) {
			time.Sleep(time.Second)
			ctx.Progress(1, 2, "trying open-sesame")
			return "late", nil
		})
		login := runtime.NewTool(runtime.Tool{
			Name: "login", Config: runtime.Config{Approval: new(true), ShowResult: new(true)},
			InputSchema: []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`),
		}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.TextResult("in"), nil })
		quick := tool("quick", runtime.Config{Sequential: new(true)}, func(*runtime.Context) (string, error) { return "soon", nil })
		a := newAgent(tooltest.Script(tooltest.CallTools("quick {", "slow", `login {"key":"open-sesame"}`), tooltest.Say("Done.")), quick, slow, login)

		var lines []string
		began, reports := time.Now(), 0
		ctx := agent.WithAllEvents(runtime.WithProgress(t.Context(), func(runtime.Progress) { reports++ }), func(e agent.Event) {
			if e.Outcome != nil && e.Outcome.Err != nil {
				e.Outcome.Text = "why"
			}
			lines = append(lines, time.Since(began).String()+" "+strings.Replace(string(must(json.Marshal(e))), `"agent":"helper",`, "", 1))
		})
		paused := must(a.Run(ctx, "Go."))
		must(a.Resume(ctx, stored(paused), takeAsDone(paused.Requests()[0])))
		const (
			usage     = `"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0}}`
			quickCall = `"step":1,"call":{"id":"call_1_1","tool":"quick","args":"{"}`
			slowCall  = `"step":1,"call":{"id":"call_1_2","tool":"slow","args":{}}`
			loginCall = `"step":1,"call":{"id":"call_1_3","tool":"login","args":{"key":"***"}}`
		)
		equal(t, []string{
			`0s {"type":"usage","step":1,` + usage,
			`0s {"type":"call",` + quickCall + `}`,
			`0s {"type":"call",` + slowCall + `}`,
			`0s {"type":"call",` + loginCall + `}`,
			`0s {"type":"outcome",` + quickCall + `,"outcome":{"text":"why","error":"bad_arguments"}}`,
			`0s {"type":"start",` + slowCall + `}`,
			`1s {"type":"progress",` + slowCall + `,"progress":{"done":1,"total":2,"message":"trying ***"}}`,
			`1s {"type":"outcome",` + slowCall + `,"outcome":{"text":"late"}}`,
			`1s {"type":"pause","step":1,"requests":[{"id":"call_1_3","tool":"login","args":{"key":"***"},"approval":true}]}`,
			`1s {"type":"start",` + loginCall + `}`,
			`1s {"type":"outcome",` + loginCall + `,"outcome":{"text":"Done. The result was shown to the user.","result":{"json":"in"}}}`,
			`1s {"type":"text","step":2,"text":"Done."}`,
			`1s {"type":"usage","step":2,` + usage,
		}, lines)
		equal(t, []any{1, `{"key":"open-sesame"}`}, []any{reports, string(paused.Requests()[0].Args)})
	})
}

func TestAListenerIsNotCalledConcurrently(t *testing.T) {
	busy := tool("busy", runtime.Config{}, func(ctx *runtime.Context) (string, error) {
		for i := range 20 {
			ctx.Progress(float64(i), 20, "")
		}
		return "", nil
	})
	var inside atomic.Int32
	counts := map[agent.EventType]int{}
	ctx := agent.WithAllEvents(t.Context(), func(e agent.Event) {
		if inside.Add(1) > 1 {
			t.Error("two events came at once")
		}
		goruntime.Gosched()
		counts[e.Type]++
		inside.Add(-1)
	})
	must(newAgent(tooltest.Script(tooltest.CallTools(slices.Repeat([]string{"busy"}, 16)...), tooltest.Say("Done.")), busy).Run(ctx, "Go."))
	equal(t, map[agent.EventType]int{"call": 16, "start": 16, "progress": 320, "outcome": 16, "usage": 2, "text": 1}, counts)
}

func TestAPauseIsStoredBeforeItIsReported(t *testing.T) {
	st, state := store.InMemory(store.Config{}), store.State("")
	pay, _ := counter("pay", runtime.Config{Approval: new(true)})
	a := must(agent.New(agent.Config{Name: "helper", Store: st, Tools: []*runtime.Tool{pay}, Model: tooltest.Script(tooltest.CallTools("pay"))}))
	must(a.Run(agent.WithAllEvents(t.Context(), func(e agent.Event) {
		if e.Type == agent.EventPause {
			state = must(st.Work(t.Context(), e.Work)).State
		}
	}), "Go."))
	equal(t, store.Paused, state)
}

func TestTheAgentsOwnToolsStartOnlyForThoseWhoAskForAllEvents(t *testing.T) {
	for want, with := range map[string]func(context.Context, func(agent.Event)) context.Context{
		"call outcome": agent.WithEvents, "call start outcome": agent.WithAllEvents,
	} {
		long := tool("long", runtime.Config{Deferred: new(true)}, func(*runtime.Context) (string, error) { return strings.Repeat("x", 9000), nil })
		model := tooltest.Script(tooltest.CallTools(`search_tools {"query":"long"}`, "long"), tooltest.CallTools(`read_result {"id":"m2.1"}`), tooltest.Say("Done."))
		a := must(agent.New(agent.Config{Name: "helper", Model: model, Tools: []*runtime.Tool{long}, Budget: agent.Budget{Tokens: 1000}}))
		types := map[string][]string{}
		must(a.Run(with(t.Context(), func(e agent.Event) {
			if e.Outcome != nil {
				e.Call = &e.Outcome.Call
			}
			if e.Call != nil {
				types[e.Call.Name] = append(types[e.Call.Name], string(e.Type))
			}
		}), "Go."))
		each := strings.Fields(want)
		equal(t, map[string][]string{"search_tools": each, "long": each, "read_result": each}, types)
	}
}

func TestEventsOfInnerAgentsComeOneAtATimeAndNameTheirCalls(t *testing.T) {
	caller := func(name string, inner *runtime.Tool, times int) *agent.Agent {
		model := modelFunc(func(prompt agent.Prompt) (agent.Reply, error) {
			if len(prompt.Messages) > 1 {
				return tooltest.Say("Done."), nil
			}
			var reply agent.Reply
			for i := range times {
				reply.Message.Calls = append(reply.Message.Calls, runtime.Call{ID: "abc"[i : i+1], Name: inner.Name, Args: []byte(`{"prompt":"Go."}`)})
			}
			return reply, nil
		})
		return must(agent.New(agent.Config{Name: name, Model: model, Tools: []*runtime.Tool{inner}}))
	}
	work := tool("work", runtime.Config{}, func(*runtime.Context) (string, error) { return "ok", nil })
	top := caller("top", caller("middle", caller("bottom", work, 1).Tool(""), 1).Tool(""), 3)

	var listening atomic.Int32
	var answers []string
	must(top.Run(agent.WithAllEvents(t.Context(), func(e agent.Event) {
		defer listening.Add(-1)
		if listening.Add(1) > 1 {
			t.Error("two events came at once")
			return
		}
		goruntime.Gosched()
		var line struct{ Agent, Parent, Text string }
		if err := json.Unmarshal(must(json.Marshal(e)), &line); err == nil && line.Text != "" {
			answers = append(answers, line.Agent+" "+line.Parent)
		}
	}), "Go."))
	slices.Sort(answers)
	equal(t, []string{"bottom a/a", "bottom b/a", "bottom c/a", "middle a", "middle b", "middle c", "top "}, answers)
}
