package openapitool_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

const cursor = "Y3Vyc29yOnYyOpK5MjAyNC0wMS0wMg"

func TestResponseHeaders(t *testing.T) {
	api := inline(serve(t, func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"ETag": `W/"7"`, "X-Total": "42", "X-Next-Page-Token": cursor, "X-Echo": "was " + r.URL.Query().Get("key"),
			"Location":   "https://ann:private@files.example/a?X-Amz-Signature=private&page_token=" + cursor,
			"Set-Cookie": "a=private", "X-Auth-Token": "private", "X-Pin": "private", "X-Undeclared": "private",
		} {
			w.Header().Set(name, value)
		}
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusPreconditionFailed)
		}
		fmt.Fprint(w, `{"id":1}`)
	}), `{/p: {post: &op {responses: {2XX: &r {headers: {X-Total: {}, X-Next-Page-Token: {}, X-Echo: {}, Set-Cookie: {}, X-Auth-Token: {},
		X-Pin: {schema: {format: password}}}}, default: *r}}, put: *op}}`)
	api.Credentials = map[string]string{"key": "private-key"}
	tools := toolsOf(t, api)
	for name, tool := range tools {
		got := modelReads(t, tool, `{}`)
		for _, want := range []string{`{"id":1}`, `ETag: W/"7"`, "X-Total: 42", "X-Next-Page-Token: " + cursor, "X-Echo: was ***", "files.example/a?"} {
			if !strings.Contains(got, want) || strings.Contains(got, "private") {
				t.Fatalf("%s: got %s\nwant %s, and nothing private", name, got, want)
			}
		}
	}
	if got := modelReads(t, tools["post_p"], `{}`); !strings.Contains(got, "&page_token="+cursor) {
		t.Errorf("the cursor is hidden: %s", got)
	}
	if result, err := tools["post_p"].Invoke(t.Context(), nil); err != nil || string(result.JSON) != `{"id":1}` {
		t.Errorf("a program got %s, %v; want the body alone", result.JSON, err)
	}
}

// paged serves a first page that links to next, and answers any other request with its address.
func paged(next string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("first") {
			w.Header().Add("Link", `</p?page=0>; rel="prev"; title="a, b"`)
			w.Header().Add("Link", `</p?page=9>; rel=last, <`+next+`>; rel="next"`)
		}
		echoRequest(w, r)
	}
}

const list = `{"/p/{id}": {get: {operationId: list, responses: {200: {headers: {Link: {}}}}, parameters: [{name: first, in: query},
	{name: page, in: query, schema: {type: integer}}, {name: page_token, in: query, schema: {type: string}}]}}}`

func TestTheNextPageIsSpeltInArguments(t *testing.T) {
	for next, want := range map[string]string{
		"?page=2&key=private-key":                     "call again with page=2 and no first]",
		"/p/a?first=1&page_token=" + cursor + "%3D":   `call again with page_token="` + cursor + `="]`,
		"https://public.example/p/a?first=1&page=2":   "call again with page=2]",
		"https://public.example/p/a?first=1&offset=2": "has no arguments for the address of the next",
	} {
		api := inline(serve(t, paged(next)), list)
		api.Credentials = map[string]string{"key": "private-key"}
		tool := toolsOf(t, api)["list"]
		_, got, _ := strings.Cut(modelReads(t, tool, `{"id":"a","first":"1"}`), "\n")
		if !strings.Contains(got, want) || strings.Contains(got, "private") {
			t.Errorf("%s: got %s\nwant %s", next, got, want)
		}
		tool.Config.WholeResult = true
		if _, err := tool.Invoke(t.Context(), []byte(`{"id":"a","first":"1"}`)); err != nil {
			t.Errorf("a program cannot ask for one page: %v", err)
		}
	}
}

func TestTheNextPageThatNoArgumentsSpell(t *testing.T) {
	for next, want := range map[string]string{
		"?after=" + cursor + "&key=k": "GET /p/a?after=" + cursor + "&key=k",
		"/lists/7?page=2":             "GET /lists/7?page=2&key=k",
	} {
		api := inline(serve(t, paged(next)), list)
		api.Credentials = map[string]string{"key": "k"}
		tool := toolsOf(t, api)["list"]
		first := modelReads(t, tool, `{"id":"a","first":"1"}`)
		handle := regexp.MustCompile(`next_page=("\w+")`).FindStringSubmatch(first)
		if handle == nil {
			t.Fatalf("%s: got %s", next, first)
		}
		if got := modelReads(t, tool, `{"id":"a","first":"1","next_page":`+handle[1]+`}`); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, args := range []string{`{"id":"b","next_page":` + handle[1] + `}`, `{"id":"a","next_page":"/admin"}`} {
			if got := modelReads(t, tool, args); !strings.Contains(got, "no recent result") {
				t.Errorf("%s: got %s", args, got)
			}
		}
	}
}
