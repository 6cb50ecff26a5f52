package openaitool_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

const (
	labels = `{"labels":{}}`
	tagged = "tag " + labels
)

var done = adaptertest.Turn{Text: "Done."}

func piece(index int, id, name, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}`, index, id, name, arguments)
}

func TestEncodedTwice(t *testing.T) {
	adaptertest.Both(t, "chat", chatAPI, adaptertest.EncodedTwice)
	adaptertest.Both(t, "responses", responsesAPI, adaptertest.EncodedTwice)
}

func TestCacheWrites(t *testing.T) {
	adaptertest.Both(t, "chat", chatAPI, adaptertest.CacheWrites)
	adaptertest.Both(t, "responses", responsesAPI, adaptertest.CacheWrites)
}

func TestStreamedCalls(t *testing.T) {
	head, tail, whole := piece(0, "a", "tag", labels[:5]), piece(0, "a", "", labels[5:]), piece(0, "a", "tag", labels)
	for name, c := range map[string]struct{ deltas, want []string }{
		"again at its index":       {[]string{head, tail, whole}, []string{tagged}},
		"again with no name":       {[]string{head, tail, piece(0, "", "", labels)}, []string{tagged}},
		"again at other indexes":   {[]string{piece(0, "a", "tag", ""), piece(1, "a", "tag", labels), piece(2, "a", "tag", labels)}, []string{tagged}},
		"again, encoded twice":     {[]string{head, tail, piece(0, "a", "tag", strconv.Quote(labels))}, []string{tagged}},
		"again after another":      {[]string{whole, piece(1, "b", "fail", "{}"), piece(1, "a", "", strconv.Quote(labels))}, []string{"fail {}", tagged}},
		"equal, with two ids":      {[]string{whole, piece(0, "b", "tag", labels)}, []string{tagged, tagged}},
		"equal, with no ids":       {[]string{piece(0, "", "tag", labels), piece(1, "", "tag", labels)}, []string{tagged, tagged}},
		"mixed at one index":       {[]string{head, piece(0, "b", "fail", "{}"), tail}, []string{"fail {}", tagged}},
		"{} first":                 {[]string{piece(0, "a", "tag", "{}"), piece(0, "", "", labels[:5]), tail}, []string{tagged}},
		"{} first, and named anew": {[]string{piece(0, "a", "tag", "{}"), whole}, []string{tagged}},
		"{} last":                  {[]string{whole, piece(0, "a", "tag", "{}")}, []string{tagged}},
		"{} and then broken":       {[]string{piece(0, "a", "tag", "{}"), piece(0, "", "", labels[:5])}, nil},
		"{}, broken elsewhere":     {[]string{piece(0, "a", "tag", "{}"), piece(1, "a", "tag", labels[:5])}, nil},
		"all so far in each piece": {[]string{head, piece(0, "", "", labels[:8]), piece(0, "", "", labels)}, []string{tagged}},
		"two that differ":          {[]string{whole, piece(0, "", "", `{"labels":{"a":{}}}`)}, nil},
		"marks after the name":     {[]string{piece(0, "a", "tag", ""), piece(0, "", "<|channel|>commentary", labels)}, []string{tagged}},
	} {
		adaptertest.Streamed(t, name, chatAPI, func(t *adaptertest.Trial) {
			t.Play(reply(true, "tool_calls", c.deltas...), done)
			if calls := t.Ask().Messages[1].Calls; len(calls) != max(1, len(c.want)) {
				t.Errorf("got %s", calls)
			}
			t.Equal("calls", t.Ran(), c.want...)
		})
	}
}

func TestAStreamWithNoReason(t *testing.T) {
	chunk := func(delta string) string { return `data: {"choices":[{"delta":` + delta + "}]}\n\n" }
	item := func(event, arguments string) string {
		return fmt.Sprintf(`data: {"type":"response.output_item.%s","item":{"type":"function_call","call_id":"a","name":"tag","arguments":%q}}`+"\n\n", event, arguments)
	}
	const end = "data: [DONE]\n\n"
	whole := chunk(piece(0, "a", "tag", labels))
	for name, c := range map[string]struct {
		api        adaptertest.API
		body, want string
	}{
		"whole":                {chatAPI, whole + end, tagged},
		"a terse end":          {chatAPI, whole + "data:[DONE]", tagged},
		"takes no arguments":   {chatAPI, chunk(piece(0, "a", "fail", "")) + end, "fail {}"},
		"no end":               {chatAPI, whole, ""},
		"an end in the text":   {chatAPI, whole + chunk(`{"content":"\ndata: [DONE]"}`), ""},
		"only a name":          {chatAPI, chunk(piece(0, "a", "tag", "")) + end, ""},
		"half a second call":   {chatAPI, whole + chunk(piece(1, "b", "tag", labels[:5])) + end, ""},
		"nothing":              {chatAPI, end, ""},
		"whole items":          {responsesAPI, item("added", "") + item("done", labels) + end, tagged},
		"items with no end":    {responsesAPI, item("added", "") + item("done", labels), ""},
		"an item is left open": {responsesAPI, item("added", "") + item("done", labels) + item("added", "") + end, ""},
	} {
		adaptertest.Streamed(t, name, c.api, func(t *adaptertest.Trial) {
			t.Play(adaptertest.Turn{Body: c.body}, done)
			_, err := t.Try()
			if cut := err != nil && strings.Contains(err.Error(), "the stream ended"); cut != (c.want == "") {
				t.Errorf("got %v", err)
			}
			t.Equal("calls", []string{strings.Join(t.Ran(), ", ")}, c.want)
		})
	}
}

func TestWhatGoesBack(t *testing.T) {
	adaptertest.Both(t, "fields", chatAPI, func(t *adaptertest.Trial) {
		t.Play(reply(t.Streamed, "stop", `{"content":"Hi.","channel":"analysis","annotations":[],"refusal":null,"reasoning":null,"reasoning_content":"",`+
			`"tool_calls":[{"index":0,"id":"a","extra_content":{"a":1},"function":{"name":"tag","arguments":"{}"}}]}`), done)
		t.Ask()
		t.Equal("turn", []string{t.Last().List("messages")[2].String()}, `{"content":"Hi.","reasoning_content":"","role":"assistant",`+
			`"tool_calls":[{"extra_content":{"a":1},"function":{"arguments":"{}","name":"tag"},"id":"a","type":"function"}]}`)
	})
	adaptertest.Streamed(t, "reasoning in pieces", chatAPI, func(t *adaptertest.Trial) {
		var deltas []string
		for _, detail := range []string{
			`"text","index":0,"text":"Let","signature":""`, `"text","index":0,"text":" me."`, `"text","index":0,"signature":"s"`, `"text","index":0,"text":"So."`,
			`"summary","index":1,"summary":"a"`, `"summary","index":1,"summary":"b"`, `"encrypted","index":1,"data":"x"`, `"encrypted","index":1,"data":"y"`,
		} {
			deltas = append(deltas, `{"reasoning_details":[{"type":"reasoning.`+detail[1:]+`}]}`)
		}
		t.Play(reply(true, "stop", append(deltas, piece(0, "a", "tag", "{}"))...), done)
		t.Ask()
		t.Equal("details", []string{t.Last().List("messages")[2].At("reasoning_details").String()},
			`[{"index":0,"signature":"s","text":"Let me.","type":"reasoning.text"},{"index":0,"text":"So.","type":"reasoning.text"},`+
				`{"index":1,"summary":"ab","type":"reasoning.summary"},{"data":"x","index":1,"type":"reasoning.encrypted"},{"data":"y","index":1,"type":"reasoning.encrypted"}]`)
	})
}

func TestARefusalIsLearntFrom(t *testing.T) {
	history := []runtime.Message{
		{Role: runtime.RoleUser, Text: "Hello."},
		{Role: runtime.RoleAssistant, Text: "Hi.", Provider: "openai", Raw: json.RawMessage(`{"role":"assistant","content":"Hi.","reasoning":"Hm."}`)},
		{Role: runtime.RoleUser, Text: "And?"},
		{Role: runtime.RoleAssistant, Text: "That is all."},
	}
	for refusal, isWrong := range map[string]func(request adaptertest.JSON) bool{
		"'messages.1' : property 'reasoning' is unsupported": func(r adaptertest.JSON) bool { return r.Contains("Hm.") },
		"The `reasoning_content` in the thinking mode must be passed back to the API.": func(r adaptertest.JSON) bool {
			return strings.Count(r.String(), `"reasoning_content"`) != 2
		},
		"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.": func(r adaptertest.JSON) bool {
			return r.Has("max_tokens") || !r.Has("max_completion_tokens")
		},
	} {
		api, refused := chatAPI, 0
		api.Check = func(request adaptertest.JSON) adaptertest.Faults {
			if !isWrong(request) {
				return nil
			}
			refused++
			return adaptertest.Faults{refusal}
		}
		server := adaptertest.Serve(api, adaptertest.Turn{}, adaptertest.Turn{})
		model := openaitool.NewModel(newClient(server.URL), "any")
		model.Params.MaxTokens = openai.Int(9)
		for range 2 {
			if _, err := model.Generate(t.Context(), agent.Prompt{Messages: history}); err != nil {
				t.Error(err)
			}
		}
		if server.Close(); refused != 1 {
			t.Errorf("%s: refused %d times", refusal, refused)
		}
	}
}

func TestAModelThatDoesNotReasonIsNotAskedTo(t *testing.T) {
	api := responsesAPI
	api.Check = func(request adaptertest.JSON) (faults adaptertest.Faults) {
		faults.If(request.Has("include"), "Encrypted content is not supported with this model.")
		return faults
	}
	server := adaptertest.Serve(api, done)
	defer server.Close()
	model := openaitool.NewResponsesModel(newClient(server.URL), "any")
	model.Params.Store = openai.Bool(false)
	if reply, err := model.Generate(t.Context(), agent.Prompt{}); err != nil || reply.Message.Text != done.Text {
		t.Errorf("got %q, %v", reply.Message.Text, err)
	}
}

func TestTheModelsMistakeIsTriedAgain(t *testing.T) {
	adaptertest.Both(t, "chat", chatAPI, func(t *adaptertest.Trial) {
		t.Play(adaptertest.Turn{Status: http.StatusBadRequest, Body: `{"error":{"code":"tool_use_failed","message":"Failed to call a function."}}`},
			reply(t.Streamed, "function_call_filter: MALFORMED_FUNCTION_CALL", piece(0, "a", "tag", "{}")), done)
		t.Equal("answer", []string{t.Ask().Output}, done.Text)
		t.Equal("calls", t.Ran())
	})
}
