package host_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

// modelServer answers Chat Completions with a call of gated, and the other APIs with text. It passes on each request's path and body.
func modelServer(t *testing.T) (url string, requests <-chan string) {
	t.Helper()
	seen := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- r.URL.Path + " " + string(body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices":[{"message":{"reasoning_content":"Hm.","tool_calls":[{"id":"c1","function":{"name":"gated","arguments":"{}"}}]}}],
			"output":[{"type":"message","content":[{"type":"output_text","text":"Done."}]}],
			"content":[{"type":"text","text":"Done."}],"candidates":[{"content":{"parts":[{"text":"Done."}]}}]}`)
	}))
	t.Cleanup(server.Close)
	return server.URL, seen
}

func loadAgent(t *testing.T, url, settings string) *agent.Agent {
	t.Helper()
	return agentOf(t, fmt.Sprintf("model: {name: m, base_url: %q, %s}\ntools: [{type: probe, name: gated, policy: {approval: true}}]", url, settings))
}

func agentOf(t *testing.T, yaml string) *agent.Agent {
	t.Helper()
	file, err := host.Load(writeTools(t, yaml))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	a, err := file.Agent("")
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestModelSettings(t *testing.T) {
	const all = ", max_tokens: 700, reasoning_effort: low, temperature: 0"
	for settings, c := range map[string]struct{ has, lacks string }{
		"provider: openai":                         {`/chat/completions`, `"max_ "temperature" reasoning cache`},
		"provider: openai" + all:                   {`/chat/completions "max_tokens":700 "reasoning_effort":"low" "temperature":0`, ""},
		"provider: openai, api: responses" + all:   {`/responses "max_output_tokens":700 "effort":"low" "temperature":0 "store":false`, ""},
		"provider: openai, prompt_cache: false":    {`"prompt_cache_options":{"mode":"explicit"}`, ""},
		"provider: anthropic":                      {`"max_tokens":8192 "cache_control":{"type":"ephemeral"}`, `"temperature" output_config`},
		"provider: anthropic" + all:                {`"max_tokens":700 "output_config":{"effort":"low"} "temperature":0`, ""},
		"provider: anthropic, prompt_cache: false": {`/v1/messages`, "cache_control"},
		"provider: gemini" + all:                   {`"maxOutputTokens":700 "thinkingLevel":"LOW" "temperature":0`, ""},
	} {
		url, requests := modelServer(t)
		if _, err := loadAgent(t, url, settings).Run(t.Context(), "Hello."); err != nil {
			t.Fatalf("%s: %v", settings, err)
		}
		request := <-requests
		for _, part := range strings.Fields(c.has + " " + c.lacks) {
			if want := strings.Contains(c.has, part); strings.Contains(request, part) != want {
				t.Errorf("%s: %s in %s, want %v", settings, part, request, want)
			}
		}
	}
}

func TestModelSettingsThatAProviderLacks(t *testing.T) {
	for settings, want := range map[string]string{
		"provider: gemini, api: chat":                 "api: only the provider openai",
		"provider: gemini, prompt_cache: false":       "cannot turn off gemini's cache",
		"provider: anthropic, reasoning_effort: none": "anthropic takes low, medium",
		"provider: anthropic, temperature: 1.5":       "at most 1",
		"provider: openai, max_tokens: 0":             "max_tokens",
	} {
		runOn(t, writeTools(t, "model: {name: m, "+settings+"}"), "check").has(t, 2, "", want)
	}
}

func TestARunPausedOnChatGoesOnWithResponses(t *testing.T) {
	url, requests := modelServer(t)
	run, err := loadAgent(t, url, "provider: openai, api: chat").Run(t.Context(), "Hello.")
	if err != nil {
		t.Fatal(err)
	}
	var paused agent.Run
	if stored, err := json.Marshal(run); err != nil || json.Unmarshal(stored, &paused) != nil {
		t.Fatalf("cannot store %s: %v", stored, err)
	}
	run, err = loadAgent(t, url, "provider: openai, api: responses").Resume(t.Context(), &paused, runtime.Approve(paused.Requests()[0].ID))
	if err != nil || run.Output != "Done." {
		t.Fatalf("got %+v, %v", run, err)
	}
	<-requests
	if request := <-requests; strings.Count(request, `"call_id":"c1"`) != 2 || strings.Contains(request, "Hm.") {
		t.Errorf("got %s", request)
	}
}
