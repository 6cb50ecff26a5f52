package geminitool_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/geminitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

func TestGenerateContent(t *testing.T) { adaptertest.Run(t, api) }

func TestARoundedIntegerIsRefused(t *testing.T) {
	adaptertest.Both(t, "pay", api, func(t *adaptertest.Trial) {
		t.Play(adaptertest.Turn{Calls: []adaptertest.Call{
			{Name: "pay", Args: `{"cents":9007199254740993}`},
			{Name: "files.read", Args: `{"max_bytes":9007199254740993}`},
			{Name: "files.read", Args: `{"max_bytes":9007199254740991}`},
		}}, adaptertest.Turn{})
		t.Ask()
		const refused = "error: The call did not run: an integer near 9007199254740992 is too large to arrive exactly. Send its digits as a string."
		t.Equal("results", results(t.Last()), refused, refused, `{"$ref":"a"}`)
		t.Equal("calls", t.Ran(), `files.read {"max bytes":9007199254740991}`)
	})
}

func verbatim(streamed bool, body string) adaptertest.Turn {
	if streamed {
		body = "data: " + body + "\n\n"
	}
	return adaptertest.Turn{Body: body}
}

func TestTheModelsMistakeIsTriedAgain(t *testing.T) {
	for _, reason := range []string{"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "MALFORMED_RESPONSE"} {
		adaptertest.Both(t, reason, api, func(t *adaptertest.Trial) {
			mistake := verbatim(t.Streamed, `{"candidates":[{"finishReason":"`+reason+`","content":{"parts":[{"functionCall":{"name":"tag"}}]}}]}`)
			t.Play(verbatim(t.Streamed, `{"candidates":[{"finishReason":"`+reason+`"}]}`), mistake, adaptertest.Turn{Text: "Better."})
			t.Equal("answer", []string{t.Ask().Output}, "Better.")

			t.Play(mistake, mistake, mistake, mistake)
			if _, err := t.Try(); err == nil || !strings.Contains(err.Error(), "3 retries: Your reply could not be read") {
				t.Errorf("got %v", err)
			}
			t.Equal("calls", t.Ran())
		})
	}
}

func TestWhatGeminiRefusesIsPutInWords(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"string","enum":["","asc"]}`:                                        `One of: \"\", \"asc\".`,
		`{"type":"array","items":{"anyOf":[{"const":""},{"type":"integer"}]}}`:       `One of: \"\".`,
		`{"type":"object","additionalProperties":{"type":"string","enum":["","a"]}}`: `One of: \"\", \"a\".`,
		`{"type":"string","maxLength":18446744073709551615}`:                         "at most 18446744073709551615.",
		`{"type":"number","maximum":1e999}`:                                          "At most 1e999.",
	} {
		tool := &runtime.Tool{Name: "sort", InputSchema: []byte(`{"type":"object","properties":{"by":` + property + `}}`)}
		server := adaptertest.Serve(api, adaptertest.Turn{})
		_, err := api.Model(server.URL).Generate(t.Context(), agent.Prompt{Tools: []*runtime.Tool{tool}})
		server.Close()
		if sent := fmt.Sprint(server.Requests()); err != nil || !strings.Contains(sent, want) || strings.Contains(sent, `"enum"`) {
			t.Errorf("%s: got %s, %v", property, sent, err)
		}
	}
}

func TestABlockedReplySaysWhy(t *testing.T) {
	for name, body := range map[string]string{
		"prompt": `{"promptFeedback":{"blockReason":"SAFETY"}}`,
		"reply":  `{"candidates":[{"finishReason":"SAFETY","content":{"parts":[{"functionCall":{"name":"tag"}}]}}]}`,
	} {
		adaptertest.Both(t, name, api, func(t *adaptertest.Trial) {
			t.Play(verbatim(t.Streamed, body))
			if _, err := t.Try(); err == nil || !strings.Contains(err.Error(), "SAFETY") {
				t.Errorf("got %v", err)
			}
			t.Equal("calls", t.Ran())
		})
	}
}

func TestProblems(t *testing.T) { adaptertest.LeavesOut(t, geminitool.NewTools) }
