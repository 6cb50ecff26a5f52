package host_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// callIn is a reply with one call, in the form of every provider at once.
func callIn(name, args string) string {
	return fmt.Sprintf(`{"choices":[{"message":{"tool_calls":[{"id":%[1]q,"function":{"name":%[1]q,"arguments":%[2]q}}]}}],
		"output":[{"type":"function_call","call_id":%[1]q,"name":%[1]q,"arguments":%[2]q}],"stop_reason":"tool_use",
		"content":[{"type":"tool_use","id":%[1]q,"name":%[1]q,"input":%[2]s}],"candidates":[{"content":{"parts":[{"functionCall":{"name":%[1]q,"args":%[2]s}}]}}]}`, name, args)
}

const answerIn = `{"choices":[{"message":{"content":"Done."}}],"output":[{"type":"message","content":[{"type":"output_text","text":"Done."}]}],
	"content":[{"type":"text","text":"Done."}],"candidates":[{"content":{"parts":[{"text":"Done."}]}}]}`

func TestAnAgentSearchesAnImportedAPI(t *testing.T) {
	for name, test := range map[string]struct {
		operations          int
		model, entry, agent string
	}{
		"chat":      {operations: 1000, model: "provider: openai, name: gpt-5.4"},
		"responses": {operations: 1000, model: "provider: openai, name: gpt-5.4, api: responses"},
		"anthropic": {operations: 1000, model: "provider: anthropic, name: claude-opus-5"},
		"gemini":    {operations: 1000, model: "provider: gemini, name: gemini"},
		"by policy": {operations: 3, model: "provider: openai, name: m", entry: ", policy: {deferred: true}"},
		"by budget": {operations: 30, model: "provider: openai, name: m", agent: ", search: {tokens: 500}"},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var requests []string
			replies := []string{callIn("search_tools", `{"query":"track a parcel"}`), callIn("api__track_parcel", `{}`), answerIn}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				if w.Header().Set("Content-Type", "application/json"); r.URL.Path == "/parcel" {
					fmt.Fprint(w, `"in Hamburg"`)
					return
				}
				body, _ := io.ReadAll(r.Body)
				fmt.Fprint(w, replies[min(len(requests), 2)])
				requests = append(requests, string(body))
			}))
			defer server.Close()
			paths := `"/parcel":{"get":{"operationId":"track_parcel","summary":"Says where it is.","responses":{"200":{"description":"OK"}}}}`
			for i := range test.operations - 1 {
				paths += fmt.Sprintf(`,"/r%d":{"get":{"operationId":"report_%[1]d","summary":"Gives a report.","responses":{"200":{"description":"OK"}}}}`, i)
			}
			spec := filepath.Join(t.TempDir(), "api.json")
			if err := os.WriteFile(spec, fmt.Appendf(nil, `{"openapi":"3.1.0","info":{"title":"A","version":"1"},"paths":{%s}}`, paths), 0o600); err != nil {
				t.Fatal(err)
			}
			a := agentOf(t, fmt.Sprintf("model: {%s, base_url: %q}\ntools: [{type: openapi, config: {id: api, spec: %q, base_url: %[2]q}%[4]s}]\nagents: [{name: a, tools: ['*']%[5]s}]",
				test.model, server.URL, spec, test.entry, test.agent))
			if _, err := a.Run(t.Context(), "Where is my parcel?"); err != nil {
				t.Fatal(err)
			}
			all := strings.Join(requests, "\n")
			if len(requests) != 3 || strings.Contains(all, "report_") || strings.Contains(requests[0], "Says where") || !strings.Contains(requests[1], "Says where") || !strings.Contains(requests[2], "in Hamburg") {
				t.Errorf("got the requests %.5000s", all)
			}
			tools, _ := a.Tools(t.Context())
			bytes := 0
			for _, tool := range tools {
				bytes += len(tool.Name) + len(tool.Description) + len(tool.InputSchema)
			}
			if t.Logf("the last request has %d bytes, and the definitions %d", len(requests[2]), bytes); test.operations == 1000 && len(requests[2]) > bytes/10 {
				t.Fail()
			}
		})
	}
}
