package openapitool_test

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func TestReferencesToOtherFiles(t *testing.T) {
	wantCalls(t, files(serve(t, echoRequest), "api.yaml", `
openapi: 3.0.0
tags: [{name: a, description: {$ref: unread.md}}]
x-operations: {remove: {operationId: remove, parameters: [{$ref: '#/paths/~1pets~1%7Bid%7D/parameters/0'}]}}
paths:
  /pets: {get: {$ref: pets/list.yml}, post: {$ref: 'pets/more.yml#/add'}}
  /pets/{id}: {$ref: 'pets/more.yml#/item'}
  /old/{id}: {delete: {$ref: '#/x-operations/remove'}}`,
		"pets/list.yml", `{operationId: list, parameters: [{$ref: '../shared file.yml#/page'}], responses: {500: {$ref: unread.yml}}}`,
		"pets/more.yml", `
add: {operationId: add, requestBody: {content: {application/json: {schema: {$ref: '#/pet'}}}}}
pet: {required: [name], properties: {mother: {$ref: '#/pet'}}}
item: {parameters: [{name: id, in: path, schema: {type: integer}}], get: {$ref: list.yml, operationId: get}}`,
		"shared file.yml", `{base: &base {in: query, schema: {type: integer}}, page: {<<: *base, name: page}}`,
	), map[string]string{
		`list {"page":2}`:                       "GET /pets?page=2",
		`get {"id":1,"page":2}`:                 "GET /pets/1?page=2",
		`add {"body":{"name":"a","mother":{}}}`: "body.mother.name: required",
		`remove {"id":"x"}`:                     "id: want",
	})
}

func TestBrokenReferences(t *testing.T) {
	remote := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a $ref was fetched") })
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("note.txt", "some words")
	if err := os.Mkdir(filepath.Join(dir, "folder"), 0o700); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		remote + "/a.yaml":                "nothing is fetched",
		remote[len("http:"):] + "/a.yaml": "nothing is fetched",
		"gone.yaml":                       "gone.yaml",
		"note.txt":                        "no object at that place",
		"folder":                          "not a regular file",
		"#/x-none":                        "no object at that place",
		"#none":                           "no object at that place",
		"#/x-loop":                        "leads back to itself",
		"#/x-inside":                      "no object at that place",
	} {
		for _, operation := range []string{"{$ref: %q}", "{parameters: [{name: a, in: query, schema: {items: {$ref: %q}}}]}"} {
			write("api.yaml", "openapi: 3.1.0\nx-loop: {$ref: '#/x-loop'}\nx-inside: {$ref: '#/x-inside/a'}\npaths: {/p: {get: "+fmt.Sprintf(operation, ref)+"}}")
			_, err := openapitool.Import(openapitool.Config{ID: "t", Spec: filepath.Join(dir, "api.yaml"), BaseURL: remote})
			wantError(t, err, want)
		}
	}
}

func TestAnExcludedOperationMayBeBroken(t *testing.T) {
	api := inline("https://t.example", `{/p: {get: {}, post: {requestBody: {$ref: gone.yaml}}}}`)
	_, err := openapitool.Import(api)
	wantError(t, err, `api.yaml: $ref "gone.yaml"`, "or exclude post_p")
	if api.Exclude = []string{"post_p"}; len(toolsOf(t, api)) != 1 {
		t.Error("want the other operation")
	}
}

func TestAReferenceStaysInTheDocumentsFolder(t *testing.T) {
	for _, ref := range []string{"../api2/a.yaml", "%2e%2e/api2/a.yaml", "..%2fapi2/a.yaml", "DIR/api2/a.yaml", "file://DIR/api/../api2/a.yaml"} {
		dir := t.TempDir()
		ref = strings.Replace(ref, "DIR", path.Join("/", filepath.ToSlash(dir)), 1)
		err := os.CopyFS(dir, fstest.MapFS{
			"api/api.yaml": {Data: fmt.Appendf(nil, "{openapi: 3.1.0, paths: {/p: {get: {$ref: %q}}}}", ref)},
			"api2/a.yaml":  {Data: []byte("operationId: outside")},
		})
		if err != nil {
			t.Fatal(err)
		}
		api := openapitool.Config{ID: "t", Spec: filepath.Join(dir, "api", "api.yaml"), BaseURL: "https://t.example"}
		_, err = openapitool.Import(api)
		wantError(t, err, "is outside", "ref_root")
		if api.RefRoot = dir; toolsOf(t, api)["outside"] == nil {
			t.Errorf("%s was not followed", ref)
		}
	}
}
