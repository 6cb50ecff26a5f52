package host_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// chatFile returns a file whose model is an OpenAI-compatible server. Told "call NAME ARGS", it calls
// that tool, and then repeats the result. To anything else it says what it has been sent.
func chatFile(t *testing.T, rest string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Stream   bool
			Model    string
			Messages []struct{ Role, Content string }
			Tools    []any
		}
		body, err := io.ReadAll(r.Body)
		if err != nil { // a test has killed the client
			return
		}
		if err := json.Unmarshal(body, &request); err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("%s: got %+v, %v", r.URL, request, err)
			return
		}
		if !request.Stream { // only a summary is not streamed
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"choices":[{"message":{"content":"They talked."}}]}`)
			return
		}
		last := request.Messages[len(request.Messages)-1]
		if last.Content == "refuse" {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":{"message":"wrong key: %s"}}`, r.Header.Get("Authorization"))
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(delta, finish string) {
			fmt.Fprintf(w, "data: {\"id\":\"1\",\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":%s}]}\n\n", delta, finish)
		}
		defer fmt.Fprint(w, `data: {"id":"1","choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":10}}`+"\n\ndata: [DONE]\n\n")
		if words := strings.Fields(last.Content); words[0] == "call" {
			send(fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":%q,"arguments":%q}}]}`, words[1], words[2]), `"tool_calls"`)
			return
		}
		text := fmt.Sprintf("%s has %d tools and %d messages, from %s", request.Model, len(request.Tools), len(request.Messages), request.Messages[0].Content)
		if last.Role == "tool" {
			text = "It said " + last.Content
		}
		for word := range strings.SplitAfterSeq(text, " ") {
			send(fmt.Sprintf(`{"content":%q}`, word), "null")
		}
		send("{}", `"stop"`)
	}))
	t.Cleanup(server.Close)
	return writeTools(t, fmt.Sprintf(`model: &model {provider: openai, name: small, base_url: "%s/v1", api_key: hunter2}
tools:
  - {type: probe, config: {port: 1}}
  - {type: probe, name: gated, policy: {approval: true}}
  - {type: probe, name: final, config: {port: 2}, policy: {stop: true}}
  - {type: probe, name: outside, policy: {external: true}}
%s`, server.URL, rest))
}

func TestChatOnce(t *testing.T) {
	path := chatFile(t, "")
	for prompt, want := range map[string]outcome{
		`hello`:                     {0, "small has 4 tools and 1 messages, from hello\n", ""},
		`call probe {"pin":"1234"}`: {0, "It said {\"port\":1}\n", "→ probe {\"pin\":\"***\"}\n← probe: {\"port\":1}\n"},
		`call probe {"fail":true}`:  {0, "It said probe: failed with {\"port\":1}\n", "→ probe {\"fail\":true}\n✗ probe: failed with {\"port\":1}\n"},
		`call final {}`:             {0, "{\"port\":2}\n", "→ final {}\n← final: {\"port\":2}\n"},
	} {
		if got := runWith(t, strings.NewReader("y\n"), path, "chat", prompt); got != want {
			t.Errorf("%s:\n got %#v\nwant %#v", prompt, got, want)
		}
	}
	runWith(t, strings.NewReader("y\n"), path, "chat", "call gated {}").has(t, 3, "", "gated {} waits for approval")
	runOn(t, path, "chat", "--yes", "call gated {}").has(t, 0, "It said {}", "")
	runOn(t, path, "chat", "--yes", "call outside {}").has(t, 3, "", "waits for its external result")
	runOn(t, path, "chat", "refuse").has(t, 1, "", "401 Unauthorized\n")
}

func TestChatKeepsTheConversation(t *testing.T) {
	runWith(t, strings.NewReader("one\r\n\ncall probe {}\nthree"), chatFile(t, ""), "chat").has(t, 0, "small has 4 tools and 7 messages, from one\n", "")
}

func TestChatAgents(t *testing.T) {
	path := chatFile(t, `agents:
  - {name: brief, instructions: Be brief., tools: ["*e"], limits: {turns: 1}}
  - {name: bare, model: {<<: *model, name: large}}
  - {name: thrifty, tools: [probe], limits: {cost: 0.001}, prices: {input: 2, output: 8}}
`)
	runOn(t, path, "chat", "hello").has(t, 0, "small has 2 tools and 2 messages, from Be brief.", "")
	runOn(t, path, "chat", "--agent", "bare", "hello").has(t, 0, "large has 0 tools", "")
	runOn(t, path, "chat", "--agent", "bare", "call probe {}").has(t, 0, "no tool named", "")
	runOn(t, path, "chat", "call probe {}").has(t, 1, "", "turn")
	runOn(t, path, "chat", "--agent", "thrifty", "call probe {}").has(t, 1, "", "0.001")
	runOn(t, path, "chat", "--agent", "brif", "hello").has(t, 2, "", `did you mean "brief"?`)
}

func TestChatNeedsAModelAndAKey(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "")
	t.Setenv("ANTHROPIC_BASE_URL", "")
	runOn(t, writeTools(t, "tools: []"), "chat", "hello").has(t, 2, "", "the file has no model")
	runOn(t, writeTools(t, "model: {provider: anthropic, name: m}"), "chat", "hello").has(t, 2, "", "set ANTHROPIC_API_KEY")
}

func TestChatAdvisesOnAWrongAddress(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	path := writeTools(t, fmt.Sprintf("model: {provider: openai, name: small, base_url: %q}", server.URL))
	runOn(t, path, "chat", "hello").has(t, 1, "", "base_url, which usually ends in /v1")
}

func TestChatReachesEachProvider(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.URL.Path == "/v1/messages" && r.Header.Get("Authorization") == "Bearer key-a":
			for _, event := range [][2]string{
				{"message_start", `,"message":{"role":"assistant","content":[]}`},
				{"content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`},
				{"content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"from anthropic"}`},
				{"content_block_stop", `,"index":0`},
				{"message_delta", `,"delta":{"stop_reason":"end_turn"}`},
				{"message_stop", ""},
			} {
				fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
			}
		case strings.HasSuffix(r.URL.Path, "/models/m:streamGenerateContent") && r.Header.Get("X-Goog-Api-Key") == "key-g":
			fmt.Fprint(w, `data: {"candidates":[{"content":{"role":"model","parts":[{"text":"from gemini"}]},"finishReason":"STOP"}]}`+"\n\n")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for _, provider := range []string{"anthropic", "gemini"} {
		path := writeTools(t, fmt.Sprintf("model: {provider: %s, name: m, base_url: %q, api_key: key-%.1[1]s}", provider, server.URL))
		runOn(t, path, "chat", "hello").has(t, 0, "from "+provider+"\n", "")
	}
}

func TestAProvidersKeyGoesToNoOtherServer(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); strings.Contains(fmt.Sprint(r.URL, r.Header), "ambient") {
			t.Errorf("%s got %v", r.URL, r.Header)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	for name := range strings.FieldsSeq("OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY") {
		t.Setenv(name, "ambient")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Key: ambient")
	for provider, variable := range map[string]string{"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL", "gemini": "GOOGLE_GEMINI_BASE_URL"} {
		path := writeTools(t, fmt.Sprintf("model: {provider: %s, name: m, base_url: %q}", provider, server.URL))
		runOn(t, path, "chat", "hello").has(t, 1, "", "set the model's api_key")
		t.Setenv(variable, server.URL)
		runOn(t, writeTools(t, fmt.Sprintf("model: {provider: %s, name: m}", provider)), "chat", "hello").has(t, 1, "", "set the model's api_key")
	}
	if requests.Load() != 6 {
		t.Errorf("the server got %d requests, want 6", requests.Load())
	}
}

func TestCredentialsInAddressesAreNotPrinted(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	address := strings.Replace(server.URL, "://", "://app:sesame@", 1)
	for want, got := range map[string]outcome{
		"404":           runOn(t, writeTools(t, fmt.Sprintf("model: {provider: openai, name: small, base_url: %q}", address)), "chat", "hello"),
		"app:***@":      runOn(t, writeTools(t, fmt.Sprintf("tools: [{type: %q}]", address)), "list"),
		`{"url":"http:`: runOn(t, chatFile(t, ""), "chat", fmt.Sprintf(`call probe {"url":%q}`, address)),
	} {
		if !strings.Contains(got.stderr, want) || strings.Contains(got.stderr, "sesame") {
			t.Errorf("got %s, want %q and no password", got.stderr, want)
		}
	}
}

func TestChatKeepsToItsBudget(t *testing.T) {
	prompts := strings.Repeat(strings.Repeat("word ", 200)+"\n", 4)
	for budget, want := range map[string]string{
		"{}": "7 messages, from word", "{tokens: 1000}": "from [The start of this conversation is left out", "{tokens: 1000, summarize: true}": "This is your summary",
	} {
		runWith(t, strings.NewReader(prompts), chatFile(t, "agents: [{name: a, budget: "+budget+"}]"), "chat").has(t, 0, want, "")
	}
	runOn(t, chatFile(t, "agents: [{name: a, budget: {tokens: 5}}]"), "chat", "hello").has(t, 2, "", "1000")
}
