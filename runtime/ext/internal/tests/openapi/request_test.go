// Package openapi_test has another library check the requests of imported operations.
package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

const document = "../../../openapitool/testdata/shelter.yaml"

// shelter returns the tools of a server that holds each request to the document, and answers with what it got.
func shelter(t *testing.T) []*runtime.Tool {
	t.Helper()
	doc, err := (&openapi3.Loader{IsExternalRefsAllowed: true}).LoadFromFile(document)
	if err != nil {
		t.Fatal(err)
	}
	if err := doc.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			mux.HandleFunc(method+" /v1"+path, func(w http.ResponseWriter, r *http.Request) {
				err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
					Request:    r,
					PathParams: map[string]string{"id": r.PathValue("id"), "album": r.PathValue("album")},
					Route:      &routers.Route{Spec: doc, Path: path, PathItem: item, Method: method, Operation: operation},
					Options:    &openapi3filter.Options{AuthenticationFunc: authenticate},
				})
				if err != nil {
					http.Error(w, err.Error(), http.StatusBadRequest)
					return
				}
				fmt.Fprint(w, describe(r))
			})
		}
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	tools, err := openapitool.Import(openapitool.Config{
		ID: "pets", Spec: document, BaseURL: server.URL + "/v1/",
		Credentials: map[string]string{"key": "k1", "visa": "v 1", "token": "t1\n", "login": "ann:pw"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func authenticate(_ context.Context, in *openapi3filter.AuthenticationInput) error {
	r := in.RequestValidationInput.Request
	user, password, _ := r.BasicAuth()
	if !map[string]bool{
		"key":   r.Header.Get("X-Key") == "k1",
		"visa":  r.URL.Query().Get("visa") == "v 1",
		"token": r.Header.Get("Authorization") == "Bearer t1",
		"login": user == "ann" && password == "pw",
	}[in.SecuritySchemeName] {
		return errors.New("wrong credentials")
	}
	return nil
}

func describe(r *http.Request) string {
	text := r.Method + " " + r.RequestURI
	for _, name := range []string{"X-Trace", "X-Key", "Cookie"} {
		if value := r.Header.Get(name); value != "" {
			text += fmt.Sprintf(" %s(%s)", name, value)
		}
	}
	var content io.Reader = r.Body
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		content, _, _ = r.FormFile("file")
		text += " " + r.FormValue("caption")
	}
	data, _ := io.ReadAll(content)
	return strings.TrimSpace(text + " " + string(data))
}

func TestRequestsFitTheDocument(t *testing.T) {
	tools := shelter(t)
	for _, c := range []struct{ tool, args, want string }{
		{"listPets", `{}`, "GET /v1/pets X-Key(k1)"},
		{"listPets", `{"limit":"5","kind":["cat","dog"],"ids":[1,2]}`, "GET /v1/pets?limit=5&kind=cat&kind=dog&ids=1,2 X-Key(k1)"},
		{"listPets", `{"limit":1e1,"where":{"name":"a&b=c","age":3}}`, "GET /v1/pets?limit=10&where%5Bage%5D=3&where%5Bname%5D=a%26b%3Dc X-Key(k1)"},
		{"listPets", `{"X-Trace":"t 1","theme":"a; admin=1"}`, "GET /v1/pets X-Trace(t 1) X-Key(k1) Cookie(theme=a%3B%20admin%3D1)"},
		{"addPet", `{"body":{"name":"Bo","chip":9007199254740993,"young":[{"name":"Io"}]}}`, `POST /v1/pets X-Key(k1) {"chip":9007199254740993,"name":"Bo","young":[{"name":"Io"}]}`},
		{"delete_pets_id", `{"id":9007199254740993,"id_query":"x"}`, "DELETE /v1/pets/9007199254740993?id=x"},
		{"change_pet", `{"id":1,"body":{"nickname":null}}`, `PATCH /v1/pets/1 X-Key(k1) {"nickname":null}`},
		{"putPhoto", `{"album":"a/b?c#d","body":{"caption":"Nap","file":"aGk="}}`, "PUT /v1/photos/a%2Fb%3Fc%23d?visa=v%201 Nap hi"},
		{"bookVisit", `{"body":{"who":"Zoë & co","days":[1,2]}}`, "POST /v1/visits days=1&days=2&who=Zo%C3%AB%20%26%20co"},
	} {
		i := slices.IndexFunc(tools, func(tool *runtime.Tool) bool { return tool.Name == "pets__"+c.tool })
		if result, err := tools[i].Invoke(t.Context(), []byte(c.args)); err != nil || result.Text() != c.want {
			t.Errorf("%s %s\n got %s, %v\nwant %s", c.tool, c.args, result.Text(), err, c.want)
		}
	}
}
