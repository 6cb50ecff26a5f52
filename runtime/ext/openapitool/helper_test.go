package openapitool_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// inline returns an API of one 3.1 document with these paths, and a key that goes in the query.
func inline(baseURL, paths string) openapitool.Config {
	doc := fmt.Sprintf("openapi: 3.1.0\ninfo: {title: t, version: '1'}\ncomponents: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}\npaths: %s\n", paths)
	return openapitool.Config{ID: "t", Spec: "api.yaml", FS: fstest.MapFS{"api.yaml": {Data: []byte(doc)}}, BaseURL: baseURL}
}

func toolsOf(t *testing.T, api openapitool.Config) map[string]*runtime.Tool {
	t.Helper()
	tools, err := openapitool.Import(api)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*runtime.Tool{}
	for _, tool := range tools {
		byName[strings.TrimPrefix(tool.Name, api.ID+"__")] = tool
	}
	return byName
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v\nwant one with %s", err, part)
		}
	}
}

// files returns an API whose document is api.yaml. The arguments are names and contents in turn.
func files(baseURL string, namesAndContents ...string) openapitool.Config {
	all := fstest.MapFS{}
	for file := range slices.Chunk(namesAndContents, 2) {
		all[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return openapitool.Config{ID: "t", Spec: "api.yaml", FS: all, BaseURL: baseURL}
}

// echoRequest answers with the request's line, its cookies, and its body and the type of that.
func echoRequest(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Cookie"), r.Header.Get("Content-Type"), string(body))), " "))
}

// modelReads makes a call, and returns what the model gets of it.
func modelReads(t *testing.T, tool *runtime.Tool, args string) string {
	t.Helper()
	set, err := runtime.NewToolset([]*runtime.Tool{tool})
	if err != nil {
		t.Fatal(err)
	}
	batch, _ := set.Run(t.Context(), []runtime.Call{{ID: "1", Name: tool.Name, Args: []byte(args)}}) // the outcome has the error
	return batch.Outcomes()[0].Text
}

// wantCalls makes each call, of a tool's name and its arguments, and looks for a text in what the model gets.
func wantCalls(t *testing.T, api openapitool.Config, calls map[string]string) {
	t.Helper()
	tools := toolsOf(t, api)
	for call, want := range calls {
		name, args, _ := strings.Cut(call, " ")
		if tools[name] == nil {
			t.Errorf("there is no tool %s", name)
		} else if got := modelReads(t, tools[name], args); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", call, got, want)
		}
	}
}
