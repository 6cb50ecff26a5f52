package openaitool_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

func TestChat(t *testing.T)      { adaptertest.Run(t, chatAPI) }
func TestResponses(t *testing.T) { adaptertest.Run(t, responsesAPI) }

// reply returns a turn whose message is made of the given deltas. Without streaming, there is one.
func reply(streamed bool, finish string, deltas ...string) adaptertest.Turn {
	if !streamed {
		return adaptertest.Turn{Body: `{"choices":[{"finish_reason":"` + finish + `","message":` + deltas[0] + `}]}`}
	}
	var body string
	for _, delta := range deltas {
		body += `data: {"choices":[{"delta":` + delta + "}]}\n\n"
	}
	return adaptertest.Turn{Body: body + `data: {"choices":[{"finish_reason":"` + finish + `"}]}` + "\n\ndata: [DONE]\n\n"}
}

func TestCompatibleServers(t *testing.T) {
	const one, two = `"function":{"name":"tag","arguments":"{}"}`, `"function":{"name":"tag","arguments":"{\"labels\":{}}"}`
	for name, calls := range map[string]string{
		"no ids, types or indexes": `{` + one + `},{` + two + `}`,
		"one index for all":        `{"index":0,"id":"a",` + one + `},{"index":0,"id":"b",` + two + `}`,
		"arguments as they please": `{"index":0,"function":{"name":"tag","arguments":""}},{"index":1,"function":{"name":"tag","arguments":{"labels":{}}}}`,
		"and one that is broken":   `{"index":0,` + one + `},{"index":1,` + two + `},{"index":2,"function":{"name":"tag","arguments":"{\"lab"}}`,
	} {
		adaptertest.Both(t, name, chatAPI, func(t *adaptertest.Trial) {
			t.Play(
				reply(t.Streamed, "stop", `{"tool_calls":[`+calls+`]}`),
				reply(t.Streamed, "stop", `{"content":[{"type":"text","text":"Done."}],"tool_calls":[]}`),
				reply(t.Streamed, "stop", `{"content":null,"refusal":"No."}`),
				adaptertest.Turn{Text: "Yes."},
			)
			first := t.Ask()
			second := t.Ask(first.Messages...)
			t.Equal("answers", []string{first.Output, second.Output, t.Ask(second.Messages...).Output}, "Done.", "No.", "Yes.")
			t.Equal("calls", t.Ran(), `tag {"labels":{}}`, `tag {}`)
		})
	}
}

func TestStrictNullsAndLargeIntegers(t *testing.T) {
	for name, api := range map[string]adaptertest.API{"chat": chatAPI, "responses": responsesAPI} {
		adaptertest.Both(t, name, api, func(t *adaptertest.Trial) {
			t.Play(adaptertest.Turn{Calls: []adaptertest.Call{{Name: "files_read", Args: `{"max bytes":9007199254740993,"from":{"url":null}}`}}}, adaptertest.Turn{})
			t.Ask()
			t.Equal("calls", t.Ran(), `files.read {"max bytes":9007199254740993,"from":{}}`)
		})
	}
}

func TestFilteredReplyRunsNothing(t *testing.T) {
	adaptertest.Both(t, "chat", chatAPI, func(t *adaptertest.Trial) {
		t.Play(reply(t.Streamed, "content_filter", `{"tool_calls":[{"id":"a","function":{"name":"tag"}}]}`))
		if _, err := t.Try(); err == nil || !strings.Contains(err.Error(), "content_filter") {
			t.Errorf("got %v", err)
		}
		t.Equal("calls", t.Ran())
	})
}

func TestParamsKeepOrderAndProblemsAreTold(t *testing.T) {
	set, err := runtime.NewToolset(new(adaptertest.Kit).Tools())
	if err != nil {
		t.Fatal(err)
	}
	tools, err := openaitool.NewTools(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	sent, err := json.Marshal(tools.Params()[0])
	if err != nil || !strings.Contains(string(sent), `"properties":{"max bytes":`) || !strings.Contains(string(sent), `"strict":true`) {
		t.Errorf("got %s, %v", sent, err)
	}
	if problems := tools.Problems(); len(problems) != 1 || problems[0].Tool.Name != "tag" {
		t.Errorf("got %v", problems)
	}
}

func TestCallsOfAnAccumulatedReply(t *testing.T) {
	var chunk openai.ChatCompletionChunk
	err := json.Unmarshal([]byte(`{"id":"c","choices":[{"finish_reason":"tool_calls","delta":{"role":"assistant",
		"tool_calls":[{"index":0,"id":"a","type":"function","function":{"name":"get_weather","arguments":"{}"}}]}}]}`), &chunk)
	tools, listErr := openaitool.NewTools(t.Context(), adaptertest.Weather())
	if err = errors.Join(err, listErr); err != nil {
		t.Fatal(err)
	}
	var accumulator openai.ChatCompletionAccumulator
	accumulator.AddChunk(chunk)
	if calls, err := tools.Calls(&accumulator.ChatCompletion); err != nil || len(calls) != 1 || calls[0].ID != "a" {
		t.Errorf("got %s, %v", calls, err)
	}
	accumulator.Choices[0].FinishReason = ""
	if calls, err := tools.Calls(&accumulator.ChatCompletion); err == nil {
		t.Errorf("got %s from a stream that broke off", calls)
	}
}

func TestTheSDKsErrorIsKept(t *testing.T) {
	server := adaptertest.Serve(chatAPI, adaptertest.Turn{Status: http.StatusForbidden})
	defer server.Close()
	_, err := chatAPI.Model(server.URL).Generate(t.Context(), agent.Prompt{})
	if refusal, ok := errors.AsType[*openai.Error](err); !ok || refusal.StatusCode != http.StatusForbidden {
		t.Errorf("got %v", err)
	}
}

func TestUnstoredReasoningIsAskedFor(t *testing.T) {
	server := adaptertest.Serve(responsesAPI, adaptertest.Turn{})
	defer server.Close()
	model := openaitool.NewResponsesModel(newClient(server.URL), "gpt")
	model.Params.Store = openai.Bool(false)
	if _, err := model.Generate(t.Context(), agent.Prompt{}); err != nil || !server.Requests()[0].Contains("reasoning.encrypted_content") {
		t.Errorf("got %s, %v", server.Requests(), err)
	}
}

func TestProblemsOfResponses(t *testing.T) { adaptertest.LeavesOut(t, openaitool.NewResponsesTools) }
