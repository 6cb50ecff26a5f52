package openapitool_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func TestBadArgumentsAreNotSent(t *testing.T) {
	tools := toolsOf(t, openapitool.Config{
		ID: "pets", Spec: "testdata/shelter.yaml",
		BaseURL:     serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was sent", r.RequestURI) }),
		Credentials: map[string]string{"key": "k1", "visa": "v 1"},
	})
	for _, c := range []struct{ tool, args, want string }{
		{"listPets", `{"limit":0}`, "limit: want more than 0, got 0"},
		{"listPets", `{"limt":1}`, `limt: unknown key; did you mean "limit"?`},
		{"listPets", `{"X-Key":"mine"}`, "X-Key: unknown key"},
		{"listPets", `{"kind":["cat","eel"]}`, `kind[1]: want one of "cat", "dog", got "eel"`},
		{"listPets", `{"limit":1e999999}`, "more than 1,000 digits"},
		{"listPets", `{"X-Trace":"a\r\nHost: b"}`, "X-Trace: a header cannot hold a line break"},
		{"addPet", `{"body":{"young":[{"nme":"Io"}]}}`, "3 mistakes:\n- body.young[0].nme: unknown key; did you mean \"name\"?\n- body.young[0].name: required but missing; want a string\n- body.name: required but missing"},
		{"addPet", `{"body":{"name":"Bo","id":4}}`, "body.id: unknown key"},
		{"delete_pets_id", `{"id":9007199254740994}`, "id: want at most 9007199254740993, got 9007199254740994"},
		{"putPhoto", `{"album":"a","body":{"file":"not base64"}}`, "body.file: want a base64 string"},
	} {
		_, err := tools[c.tool].Invoke(t.Context(), []byte(c.args))
		if wantError(t, err, c.want); runtime.KindOf(err) != runtime.BadArguments {
			t.Errorf("%s: got the kind %q", c.args, runtime.KindOf(err))
		}
	}
}

func echoTarget(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, strings.TrimSpace(r.RequestURI+" "+r.Header.Get("c")))
}

func TestStyles(t *testing.T) {
	base := serve(t, echoTarget)
	values := []string{`"a b"`, `["x","y,z"]`, `{"G":2,"R":1}`}
	for parameter, want := range map[string][3]string{
		"in: path":                                   {"/p/a%20b", "/p/x,y%2Cz", "/p/G,2,R,1"},
		"in: path, explode: true":                    {"/p/a%20b", "/p/x,y%2Cz", "/p/G=2,R=1"},
		"in: path, style: label":                     {"/p/.a%20b", "/p/.x,y%2Cz", "/p/.G,2,R,1"},
		"in: path, style: label, explode: true":      {"/p/.a%20b", "/p/.x.y%2Cz", "/p/.G=2.R=1"},
		"in: path, style: matrix":                    {"/p/;c=a%20b", "/p/;c=x,y%2Cz", "/p/;c=G,2,R,1"},
		"in: path, style: matrix, explode: true":     {"/p/;c=a%20b", "/p/;c=x;c=y%2Cz", "/p/;G=2;R=1"},
		"in: query":                                  {"/p?c=a%20b", "/p?c=x&c=y%2Cz", "/p?G=2&R=1"},
		"in: query, explode: false":                  {"/p?c=a%20b", "/p?c=x,y%2Cz", "/p?c=G,2,R,1"},
		"in: query, style: spaceDelimited":           {"/p?c=a%20b", "/p?c=x%20y%2Cz", "/p?c=G%202%20R%201"},
		"in: query, style: pipeDelimited":            {"/p?c=a%20b", "/p?c=x%7Cy%2Cz", "/p?c=G%7C2%7CR%7C1"},
		"in: query, style: deepObject":               {"/p?c=a%20b", "/p?c%5B0%5D=x&c%5B1%5D=y%2Cz", "/p?c%5BG%5D=2&c%5BR%5D=1"},
		"in: query, content: {application/json: {}}": {"/p?c=%22a%20b%22", "/p?c=%5B%22x%22%2C%22y%2Cz%22%5D", "/p?c=%7B%22G%22%3A2%2C%22R%22%3A1%7D"},
		"in: header":                                 {"/p a b", "/p x,y,z", "/p G,2,R,1"},
		"in: header, explode: true":                  {"/p a b", "/p x,y,z", "/p G=2,R=1"},
	} {
		path := "/p"
		if strings.HasPrefix(parameter, "in: path") {
			path = "/p/{c}"
		}
		tool := toolsOf(t, inline(base, fmt.Sprintf("{%q: {get: {operationId: op, parameters: [{name: c, %s}]}}}", path, parameter)))["op"]
		for i, value := range values {
			if result, err := tool.Invoke(t.Context(), []byte(`{"c":`+value+`}`)); err != nil || result.Text() != want[i] {
				t.Errorf("%s with %s: got %s, %v; want %s", parameter, value, result.Text(), err, want[i])
			}
		}
	}
}

func TestArgumentsStayInTheirPlace(t *testing.T) {
	api := inline(serve(t, echoTarget), `{"/{a}/é/{b}.{c}": {get: {operationId: op, parameters: [{name: q, in: query, schema: {type: object}}, {name: Host, in: header}]}}}`)
	api.Credentials = map[string]string{"key": "k"}
	tool := toolsOf(t, api)["op"]
	for _, a := range []string{"", ".", "..", "../admin", "x/../..", `..\admin`, "%2e%2E", "..%2fadmin", "..;x"} {
		_, err := tool.Invoke(t.Context(), fmt.Appendf(nil, `{"a":%q,"b":"b","c":"c"}`, a))
		wantError(t, err, "a: a part of the path cannot be")
	}
	for a, want := range map[string]string{"/other.example": "%2Fother.example", "@other.example": "%40other.example", "{b}": "%7Bb%7D", "v1..v2": "v1..v2"} {
		result, err := tool.Invoke(t.Context(), fmt.Appendf(nil, `{"a":%q,"b":"b","c":"c"}`, a))
		if want = "/" + want + "/%C3%A9/b.c?key=k"; err != nil || result.Text() != want {
			t.Errorf("got %s, %v; want %s", result.Text(), err, want)
		}
	}
	_, err := tool.Invoke(t.Context(), []byte(`{"a":"a","b":"b","c":"c","q":{"key":"mine"}}`))
	wantError(t, err, `q: the key "key" is not allowed`)
	_, err = tool.Invoke(t.Context(), []byte(`{"a":"a","b":"b","c":"c","Host":"other.example"}`))
	wantError(t, err, "Host: unknown key")
}

func TestOtherBodies(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Header.Get("Content-Type"), data)
	})
	for _, c := range []struct{ content, body, want string }{
		{`application/xml: {schema: {type: object}}`, `"<a/>"`, "application/xml <a/>"},
		{`image/png: {}`, `"aGk="`, "image/png hi"},
		{`"*/*": {schema: {type: array}}`, `[1]`, "application/json [1]"},
		{`application/merge-patch+json: {}`, `{"a":1}`, `application/merge-patch+json {"a":1}`},
	} {
		tool := toolsOf(t, inline(base, "{/p: {post: {requestBody: {content: {"+c.content+"}}}}}"))["post_p"]
		if result, err := tool.Invoke(t.Context(), []byte(`{"body":`+c.body+`}`)); err != nil || result.Text() != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.content, result.Text(), err, c.want)
		}
	}
}
