package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// obedientModel is an OpenAI-compatible server. Told "NAME ARGS", it makes that call, and then repeats the result.
func obedientModel(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Role, Content string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	last := request.Messages[len(request.Messages)-1]
	delta, finish := fmt.Sprintf(`"content":%q`, last.Content), "stop"
	if name, args, _ := strings.Cut(last.Content, " "); last.Role == "user" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":%q,"arguments":%q}}]`, name, args)
		finish = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"id":"1","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}]}`+"\n\ndata: [DONE]\n\n", delta, finish)
}

const writingTools = `model: {provider: openai, name: m, base_url: "http://ADDR/v1"}
tools:
  - {type: write_file, config: {root_dir: .}}
  - {type: write_file, config: {root_dir: .}, name: renamed}
  - {type: write_file, config: {root_dir: .}, name: trusted, policy: {approval: false}}
  - {type: edit_file, config: {root_dir: .}}
  - {type: kv_store}
  - {type: memory}
  - {type: http_request, config: {allow_hosts: [127.0.0.1]}}
  - {type: redis, config: {url: "redis://ADDR"}, policy: {external: true}}
  - {type: slack_send, config: {token: t, base_url: "http://ADDR/"}}
  - {type: github_approve, config: {token: t, url: "http://ADDR/"}}
  - {type: s3_put, config: {bucket: box, endpoint_url: "http://ADDR", region: r, access_key_id: a, secret_access_key: s}}
  - {type: openapi, config: {id: api, spec: api.yaml, base_url: "http://ADDR"}}
flows:
  - {name: save, description: Saves., input_schema: {type: object, properties: {path: {type: string}, content: {type: string}}, required: [path, content]}, nodes: [{name: write, tool: write_file}]}
`

const petsAPI = `{openapi: 3.0.3, info: {title: Pets, version: "1"}, paths: {/pets: {
  get: {operationId: list, responses: {"200": {description: Done.}}},
  post: {operationId: add, responses: {"200": {description: Done.}}}}}}`

// newWritingFolder returns a file of tools that write, and the count of the writes that reach their server.
func newWritingFolder(t *testing.T) (folder, *atomic.Int32) {
	var writes atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/chat/completions", obedientModel)
	mux.Handle("HEAD /box/new", http.NotFoundHandler())
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			writes.Add(1)
		}
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT") // S3's client insists on it.
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f := folder{t, t.TempDir()}
	f.write("tools.yaml", strings.ReplaceAll(writingTools, "ADDR", server.Listener.Addr().String()))
	f.write("api.yaml", petsAPI)
	f.write("old.txt", "old")
	t.Setenv("SERVER", server.URL)
	return f, &writes
}

func TestAnAgentAsksBeforeWhatCannotBeUndone(t *testing.T) {
	f, writes := newWritingFolder(t)
	for _, call := range []string{
		`write_file {"path":"old.txt","content":"new"}`,
		`renamed {"path":"./old.txt","content":"new"}`,
		`edit_file {"path":"old.txt","old":"old","new":"new"}`,
		`kv_store {"action":"delete","key":"a"}`,
		`memory {"action":"forget","key":"a"}`,
		`http_request {"url":"$SERVER","method":"DELETE"}`,
		`redis {"action":"set","key":"a","value":"b"}`,
		`slack_send {"channel":"c","text":"Hello."}`,
		`github_approve {"repo":"a/b","number":1}`,
		`s3_put {"key":"old","content":"new"}`,
		`api__add {}`,
	} {
		f.run(3, "waits for approval", "chat", os.ExpandEnv(call))
	}
	if text, _ := os.ReadFile(filepath.Join(f.dir, "old.txt")); string(text) != "old" || writes.Load() != 0 {
		t.Errorf("the file holds %q, and the server got %d writes", text, writes.Load())
	}
}

func TestWhatCanBeUndoneOrWasDecidedDoesNotAsk(t *testing.T) {
	f, writes := newWritingFolder(t)
	for call, want := range map[string]string{
		`write_file {"path":"a/new.txt","content":"new"}`: `"replaced":false`,
		`trusted {"path":"old.txt","content":"new"}`:      `"replaced":true`,
		`save {"path":"old.txt","content":"new"}`:         `"replaced":true`,
		`kv_store {"action":"set","key":"a","value":1}`:   `"ok":true`,
		`http_request {"url":"$SERVER"}`:                  `"status":200`,
		`s3_put {"key":"new","content":"new"}`:            `"size":3`,
		`api__list {}`:                                    "← api__list",
	} {
		f.run(0, want, "chat", os.ExpandEnv(call))
	}
	f.run(3, "waits for its external result", "chat", `redis {"action":"get","key":"a"}`)
	f.run(0, "← api__add", "chat", "--yes", `api__add {}`)
	f.run(0, `"replaced":true`, "call", "write_file", "path=old.txt", "content=mine")
	if writes.Load() != 2 {
		t.Errorf("the server got %d writes, want 2", writes.Load())
	}
}
