package adaptertest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// PlayLong has an agent make so many calls, in so many runs of one session, and checks that it keeps to a budget that a few of them fill.
// With needsReasoning, the server refuses a request that lacks any part of the last turn.
func (t *Trial) PlayLong(calls, runs int, config agent.Config, needsReasoning bool) {
	const budget = 1000
	var script []Turn
	for i := 1; i <= calls; i++ {
		if script = append(script, Turn{Calls: []Call{{Name: "page", Args: "{}"}}, Mended: !needsReasoning}); i%(calls/runs) == 0 {
			script = append(script, Turn{Text: "Done.", Mended: !needsReasoning})
		}
	}
	t.Play(script...)
	t.server.mayForget = true
	page := new(Kit).tool("page", `{"type":"object","properties":{}}`, runtime.Config{}, runtime.TextResult(strings.Repeat("x", 400)), nil)
	config.Name, config.Model, config.Tools = "helper", t.api.Model(t.server.URL), []*runtime.Tool{page}
	config.Budget.Tokens, config.Limits.Turns = budget, calls+1
	a, err := agent.New(config)
	t.must(err)
	ctx := runtime.WithSession(runtime.WithScope(t.context(), "ann"), runtime.Session{ID: "chat"})
	var run *agent.Run
	for range runs {
		run, err = a.Run(ctx, "Go on.")
		t.must(err)
	}
	requests := t.server.Requests()
	for i, request := range requests {
		const forTools = 400
		if tokens := runtime.EstimateTokens(request.String()); tokens > budget*5/4+forTools { // the wire has more punctuation than a model reads
			t.Fatalf("request %d has %d tokens: %s", i, tokens, request)
		}
	}
	if len(requests) != len(script) || len(run.Messages) != 2*len(script) {
		t.Errorf("%d turns took %d requests, and left %d messages", len(script), len(requests), len(run.Messages))
	}
	views := slices.DeleteFunc(slices.Clone(run.Messages), func(m runtime.Message) bool { return m.View == nil })
	if len(views) < 10 {
		t.Errorf("the conversation was shortened only %d times", len(views))
	}
}

// long plays 500 turns only once, as the SDKs take milliseconds to encode each request.
func long(t *testing.T, api API) {
	t.Run("one long run", func(t *testing.T) { (&Trial{T: t, api: api}).PlayLong(500, 1, agent.Config{}, true) })
	t.Run("many runs", func(t *testing.T) {
		(&Trial{T: t, api: api}).PlayLong(40, 40, agent.Config{History: new(agent.RAM)}, true)
	})
	t.Run("many stored runs", func(t *testing.T) {
		(&Trial{T: t, api: api}).PlayLong(40, 40, agent.Config{Store: store.InMemory(store.Config{})}, true)
	})
}

// tooLong gives each adapter every server's wording, as any may stand behind a gateway.
func tooLong(t *Trial) {
	var earlier []runtime.Message
	for i := range 100 {
		earlier = append(earlier, runtime.Message{Role: runtime.RoleUser, Text: fmt.Sprint("Question ", i)},
			runtime.Message{Role: runtime.RoleAssistant, Text: strings.Repeat("Answer. ", 20)})
	}
	for message, limit := range map[string]int{
		"This model's maximum context length is 4096 tokens. However, your messages resulted in 9000 tokens.": 4096,
		"Your input exceeds the context window of this model. Please adjust your input and try again.":        0,
		"prompt is too long: 9000 tokens > 4096 maximum":                                                      4096,
		"input length and `max_tokens` exceed context limit: 9000 + 8192 > 4096, decrease input length":       4096,
		"The input token count (9000) exceeds the maximum number of tokens allowed (4096).":                   4096,
		"request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it":           4096,
		"The decoder prompt (length 9000) is longer than the maximum model length of 4096.":                   4096,
	} {
		refusal := Turn{Status: http.StatusBadRequest, Body: string(encode(Object{"error": Object{"code": 400, "message": message}}))}
		t.Play(refusal, Turn{Text: "Done.", Mended: true}, refusal, refusal)
		t.Ask(earlier...)
		requests := t.server.Requests()
		refused, sent := runtime.EstimateTokens(requests[0].String()), runtime.EstimateTokens(requests[1].String())
		if sent > cmp.Or(limit, refused/2) || !strings.Contains(requests[1].String(), "Question 99") {
			t.Errorf("%s: after %d tokens, it sent %d", message, refused, sent)
		}
		_, err := t.Try(earlier...)
		if found, ok := errors.AsType[*agent.TooLongError](err); !ok || found.Limit != limit || len(t.server.Requests()) != 4 {
			t.Errorf("%s: got %+v after %d requests", message, err, len(t.server.Requests()))
		}
	}
}
