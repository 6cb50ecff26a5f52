package adaptertest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// Run tests an adapter as a model, streamed and not, and in a user's own loop.
func Run(t *testing.T, api API) {
	for name, test := range map[string]func(*Trial){
		"pause and resume": pauseAndResume,
		"foreign history":  foreignHistory,
		"masked history":   maskedHistory,
		"address":          address,
		"empty reply":      emptyReply,
		"cut off":          cutOff,
		"media":            media,
		"failures":         failures,
		"announced call":   announcedCall,
		"one id for all":   oneIDForAll,
		"repeated call":    repeatedCall,
		"marked names":     markedNames,
		"too long":         tooLong,
		"a thousand tools": thousandTools,
		"found elsewhere":  foundElsewhere,
	} {
		Both(t, name, api, test)
	}
	if api.TakesImages {
		Both(t, "media past limits", api, mediaPastLimits)
		Both(t, "refused media", api, refusedMedia)
	}
	Streamed(t, "dropped stream", api, droppedStream)
	long(t, api)
	t.Run("own loop", func(t *testing.T) { ownLoop(&Trial{T: t, api: api}) })
}

// Both runs a test with streaming and without.
func Both(t *testing.T, name string, api API, test func(*Trial)) {
	t.Run(name, func(t *testing.T) { test(&Trial{T: t, api: api}) })
	Streamed(t, name, api, test)
}

// Streamed runs a test with streaming.
func Streamed(t *testing.T, name string, api API, test func(*Trial)) {
	t.Run(name+" streamed", func(t *testing.T) { test(&Trial{T: t, api: api, Streamed: true}) })
}

// A Trial is one conversation between an agent and a server.
type Trial struct {
	*testing.T
	Kit
	Streamed bool

	api    API
	server *Server
	deltas []string
}

// Play starts the server.
func (t *Trial) Play(script ...Turn) {
	t.server = Serve(t.api, script...)
	t.Cleanup(t.server.Close)
}

func (t *Trial) agent() *agent.Agent {
	a, err := agent.New(agent.Config{Name: "helper", Instructions: "Be brief.", Model: t.api.Model(t.server.URL), Tools: t.Tools()})
	t.must(err)
	return a
}

func (t *Trial) context() context.Context {
	if !t.Streamed {
		return t.Context()
	}
	return agent.WithEvents(t.Context(), func(event agent.Event) {
		if event.Text != "" {
			t.deltas = append(t.deltas, event.Text)
		}
	})
}

// Try runs a new agent.
func (t *Trial) Try(earlier ...runtime.Message) (*agent.Run, error) {
	return t.agent().Run(t.context(), "Go on.", earlier...)
}

// Ask is Try for a run that must succeed.
func (t *Trial) Ask(earlier ...runtime.Message) *agent.Run {
	t.Helper()
	run, err := t.Try(earlier...)
	t.must(err)
	return run
}

// Last returns the latest request.
func (t *Trial) Last() JSON {
	requests := t.server.Requests()
	return requests[len(requests)-1]
}

func (t *Trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares lists of texts.
func (t *Trial) Equal(what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func (t *Trial) read() Call { return Call{t.api.ReadName, fmt.Sprintf(`{%q:80}`, t.api.ReadArgument)} }

func (t *Trial) failed(text string) string {
	if t.api.MarksErrors {
		return "error: " + text
	}
	return text
}

func pauseAndResume(t *Trial) {
	t.Play(
		Turn{Text: "Let me see.", Calls: []Call{t.read(), {"fail", `{}`}, {"pay", `{"cents":5}`}, {"invented", `{}`}}},
		Turn{Calls: []Call{{"tag", `{"labels":{"a b":{}}}`}}},
		Turn{Text: "All done."},
	)
	stored, err := json.Marshal(t.Ask())
	t.must(err)
	t.Equal("before the pause", t.Ran(), `fail {}`, `files.read {"max bytes":80}`)
	if strings.Contains(string(stored), Key) {
		t.Error("the stored run has the key")
	}

	var paused agent.Run
	t.must(json.Unmarshal(stored, &paused))
	run, err := t.agent().Resume(t.context(), &paused, runtime.Approve(paused.Requests()[0].ID))
	t.must(err)
	t.Equal("calls", t.Ran(), `fail {}`, `files.read {"max bytes":80}`, `pay {"cents":5}`, `tag {"labels":{"a b":{}}}`)
	outcomes := run.Messages[2].Outcomes
	t.Equal("results", t.api.Results(t.Last()), `{"$ref":"a"}`, t.failed(outcomes[1].Text), "paid", t.failed(outcomes[3].Text), "tagged")
	if want := (runtime.Usage{InputTokens: 300, CachedTokens: 120, OutputTokens: 30}); run.Output != "All done." || run.Usage != want {
		t.Errorf("got %q and %+v", run.Output, run.Usage)
	}
	if !t.Last().Contains("Be brief.") {
		t.Error("the instructions were not sent")
	}
	if t.Streamed {
		t.Equal("deltas", t.deltas, slices.Concat(Halves("Let me see."), Halves("All done."))...)
	}
}

func foreignHistory(t *Trial) {
	calls := []runtime.Call{
		{ID: "files.read:0", Name: "files.read", Args: []byte(`{"max bytes":1}`)},
		{ID: "same", Name: "a tool that is gone", Args: []byte(`{"cut`)},
		{ID: "same", Name: "fail"},
	}
	t.Play(Turn{Text: "Fine."})
	t.Ask(
		runtime.Message{Role: runtime.RoleAssistant, Text: "Hello."},
		runtime.Message{Role: runtime.RoleTool, Outcomes: []runtime.Outcome{{Call: runtime.Call{ID: "trimmed", Name: "fail"}, Text: "lost"}}},
		runtime.Message{Role: runtime.RoleAssistant, Text: " "},
		runtime.Message{Role: runtime.RoleUser, Text: "Read it."},
		runtime.Message{Role: runtime.RoleAssistant, Calls: calls, Provider: "another", Raw: []byte(`[{"alien":true}]`)},
		runtime.Message{Role: runtime.RoleTool, Outcomes: []runtime.Outcome{{Call: calls[1], Text: "two"}, {Call: calls[0], Text: "one"}}},
		runtime.Message{Role: runtime.RoleUser},
	)
	t.Equal("results", t.api.Results(t.Last()), "one", "two", t.failed("the call has no result"))
	args := fmt.Sprintf(`{%q:1}`, t.api.ReadArgument)
	if request := t.Last(); !request.Contains(args) && !request.Contains(decode([]byte(args)).Value) || request.Contains(Object{"alien": true}) {
		t.Errorf("the turn was not rebuilt: %s", request)
	}
}

func maskedHistory(t *Trial) {
	const schema = `{"type":"object","required":["pin","password"],"properties":{"password":{"type":"string","format":"password"},"pin":{"type":"integer","writeOnly":true}}}`
	tools := []*runtime.Tool{t.tool("login", schema, runtime.Config{Strict: new(true)}, runtime.TextResult("open sesame is right"), nil)}
	var history []runtime.Message
	for _, script := range [][]Turn{
		{{Text: "Trying.", Calls: []Call{{"login", `{"password":"open sesame","pin":86420975}`}}}, {Text: "In with open sesame."}},
		{{Text: "Still in."}},
	} {
		t.Play(script...)
		a, err := agent.New(agent.Config{Name: "helper", Model: t.api.Model(t.server.URL), Tools: tools})
		t.must(err)
		run, err := a.Run(t.context(), "Go on.", history...)
		t.must(err)
		stored, err := json.Marshal(run.Messages)
		t.must(err)
		history = nil
		t.must(json.Unmarshal(stored, &history))
		if all := string(stored) + strings.Join(t.deltas, ""); strings.Contains(all, "sesame") || strings.Contains(all, "86420975") {
			t.Errorf("a secret is left in %s", all)
		}
	}
	t.Equal("calls", t.Ran(), `login {"password":"open sesame","pin":86420975}`)
	t.Equal("results", t.api.Results(t.Last()), "*** is right")
}

// address has credentials in the server's URL, which an SDK may quote in its error.
func address(t *Trial) {
	t.Play(Turn{Status: http.StatusBadRequest})
	model := t.api.Model(strings.Replace(t.server.URL, "://", "://app:sesame@", 1))
	prompt := agent.Prompt{Messages: []runtime.Message{{Role: runtime.RoleUser, Text: "Go on."}}}
	if t.Streamed {
		prompt.OnText = func(string) {}
	}
	if _, err := model.Generate(t.Context(), prompt); err == nil || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}

func emptyReply(t *Trial) {
	t.Play(Turn{}, Turn{Text: "Here."})
	if run := t.Ask(t.Ask().Messages...); run.Output != "Here." {
		t.Errorf("got %q", run.Output)
	}
}

func cutOff(t *Trial) {
	t.Play(Turn{Calls: []Call{t.read()}, Cut: true}, Turn{Text: "It wa", Cut: true})
	if run, err := t.Try(); !errors.Is(err, agent.ErrTruncated) || run.Output != "It wa" {
		t.Errorf("got %q, %v", run.Output, err)
	}
	t.Equal("calls", t.Ran())
}

func droppedStream(t *Trial) {
	t.Play(Turn{Calls: []Call{t.read()}, Dropped: true})
	if _, err := t.Try(); err == nil || !strings.Contains(err.Error(), "the stream ended") {
		t.Errorf("got %v", err)
	}
	t.Equal("calls", t.Ran())
}

func media(t *Trial) {
	t.Play(Turn{Calls: []Call{{"plot", `{}`}}}, Turn{Text: "Nice."})
	t.Ask()
	want := "plotted\n[attachment not shown: image/png]\n[attachment not shown: tune, audio/wav]"
	if t.api.TakesImages {
		want = "plotted\n[attachment not shown: tune, audio/wav]"
	}
	t.Equal("results", t.api.Results(t.Last()), want)
	if sent := strings.Contains(t.Last().String(), base64.StdEncoding.EncodeToString([]byte("picture"))); sent != t.api.TakesImages {
		t.Errorf("the image was sent: %v", sent)
	}
}

// failures expects the client to retry once.
func failures(t *Trial) {
	t.Play(Turn{Status: http.StatusTooManyRequests}, Turn{Status: http.StatusBadRequest}, Turn{Status: http.StatusUnauthorized})
	for _, want := range []string{"no luck with the key ***", "401"} {
		_, err := t.Try()
		if text := fmt.Sprintf("%v %+v %#v", err, err, errors.Unwrap(err)); strings.Contains(text, Key) || !strings.Contains(text, want) {
			t.Errorf("got %s, want %q", text, want)
		}
	}
}

func ownLoop(t *Trial) {
	set, err := runtime.NewToolset(t.Tools())
	t.must(err)
	t.Play(Turn{Text: "Well.", Calls: []Call{t.read(), {"tag", `{}`}}}, Turn{Text: "Done."})
	answer, err := t.api.Loop(t.Context(), t.server.URL, set)
	t.must(err)
	t.Equal("results", append(t.api.Results(t.Last()), answer), `{"$ref":"a"}`, "tagged", "Done.")

	t.Play(Turn{Calls: []Call{{"fail", `{}`}}, Cut: true})
	if _, err := t.api.Loop(t.Context(), t.server.URL, set); !errors.Is(err, agent.ErrTruncated) {
		t.Errorf("got %v for a reply that was cut off", err)
	}
	t.Play(Turn{Calls: []Call{{"pay", `{}`}}})
	if _, err := t.api.Loop(t.Context(), t.server.URL, set); err == nil || !strings.Contains(err.Error(), "paused") {
		t.Errorf("got %v for a paused batch", err)
	}
	t.Equal("calls", t.Ran(), `files.read {"max bytes":80}`, `tag {}`)
}
