package openapitool_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func sameJSON(t *testing.T, got json.RawMessage, want string) {
	t.Helper()
	decode := func(text string) (value any) {
		dec := json.NewDecoder(strings.NewReader(text))
		dec.UseNumber()
		if err := dec.Decode(&value); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return value
	}
	if diff := cmp.Diff(decode(want), decode(string(got))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestDefinitions(t *testing.T) {
	tools := toolsOf(t, openapitool.Config{ID: "pets", Spec: "testdata/shelter.yaml"})
	sameJSON(t, tools["addPet"].InputSchema, `{
		"type": "object", "additionalProperties": false, "required": ["body"],
		"properties": {"body": {"$ref": "#/$defs/Pet"}},
		"$defs": {"Pet": {"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
			"name": {"type": "string", "minLength": 1},
			"chip": {"type": "integer", "format": "int64"},
			"kind": {"type": "string", "enum": ["cat", "dog"]},
			"young": {"type": "array", "items": {"$ref": "#/$defs/Pet"}}}}}}`)
	sameJSON(t, tools["listPets"].OutputSchema, `{
		"type": "array", "items": {"$ref": "#/$defs/Pet"},
		"$defs": {"Pet": {"type": "object", "properties": {
			"id": {"type": "integer"}, "name": {"type": "string"}, "chip": {"type": "integer"}, "kind": {"type": "string"},
			"young": {"type": "array", "items": {"$ref": "#/$defs/Pet"}}}}}}`)
	if remove := tools["delete_pets_id"]; remove.OutputSchema != nil || remove.Description != "DELETE /pets/{id}" || !remove.Config.Destructive || !remove.Config.Idempotent {
		t.Errorf("got %+v", remove)
	}
	if !tools["listPets"].Config.ReadOnly || tools["addPet"].Config.ReadOnly {
		t.Error("only a GET is read-only")
	}
}

func TestVersion31(t *testing.T) {
	tool := toolsOf(t, inline(serve(t, echoTarget), `{/p: {post: {requestBody: {content: {application/json: {schema: {
		type: object, unevaluatedProperties: false, properties: {
		a: {type: [integer, "null"], exclusiveMaximum: 5},
		b: {enum: [9007199254740993, 1]},
		c: {type: array, prefixItems: [{const: x}], items: false},
		d: {type: string, pattern: "^(?!x)"},
		e: {oneOf: [{type: object, required: [x]}, {type: array}]}}}}}}}}}`))["post_p"]
	if _, err := tool.Invoke(t.Context(), []byte(`{"body":{"a":null,"b":9007199254740993,"c":["x"],"d":"y","e":[]}}`)); err != nil {
		t.Error(err)
	}
	_, err := tool.Invoke(t.Context(), []byte(`{"body":{"a":5,"b":9007199254740992,"c":["x","y"],"e":{},"z":1}}`))
	wantError(t, err, "body.a: want less than 5, got 5", "body.b: want one of 9007199254740993, 1", "body.c[1]: not allowed",
		"body.e.x: required but missing", "body.z: not allowed")
}

func TestSharedSchemasAreWrittenOnce(t *testing.T) {
	doc := "openapi: 3.0.0\npaths: {/p: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/S0'}}}}}}}\ncomponents:\n schemas:\n  S60: {type: string}\n"
	for i := range 60 {
		doc += fmt.Sprintf("  S%d: {properties: {a: {$ref: '#/components/schemas/S%d'}, b: {$ref: '#/components/schemas/S%[2]d'}}}\n", i, i+1)
	}
	api := openapitool.Config{ID: "t", Spec: "a", FS: fstest.MapFS{"a": {Data: []byte(doc)}}, BaseURL: "https://t.example"}
	if size := len(toolsOf(t, api)["post_p"].InputSchema); size > len(doc) {
		t.Errorf("the schema has %d bytes, and the document %d", size, len(doc))
	}
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		include, exclude []string
		want             string
	}{
		{[]string{"*Pet*"}, nil, "addPet listPets"},
		{[]string{"tag:pets", "PUT *"}, []string{"tag:admin"}, "listPets putPhoto"},
		{nil, []string{"* /pets*"}, "bookVisit putPhoto"},
	} {
		tools := toolsOf(t, openapitool.Config{ID: "pets", Spec: "testdata/shelter.yaml", Include: c.include, Exclude: c.exclude})
		if got := strings.Join(slices.Sorted(maps.Keys(tools)), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTheDocumentsOwnServer(t *testing.T) {
	client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		return nil, runtime.Permanent(fmt.Errorf("asked for %s", r.URL))
	})}
	_, err := toolsOf(t, openapitool.Config{ID: "pets", Spec: "testdata/shelter.yaml", HTTPClient: client})["listPets"].Invoke(t.Context(), nil)
	wantError(t, err, "asked for https://eu.shelter.example/v1/pets")
}

func TestMistakes(t *testing.T) {
	_, err := openapitool.Import(openapitool.Config{
		ID: "pets", Spec: "testdata/shelter.yaml", Exclude: []string{"addPets"},
		Credentials: map[string]string{"tokn": "x", "login": "hunter2"}, Headers: map[string]string{"X": "a\nb"},
	})
	wantError(t, err, `exclude[0]: no operation fits "addPets"; did you mean "addPet"?`, `credentials["login"]: want user:password`,
		`credentials["tokn"]: unknown security scheme; did you mean "token"?`, `headers["X"]: HTTP does not allow`)

	remote := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a $ref was fetched") })
	for doc, want := range map[string]string{
		"":                                       "want a document whose openapi key",
		"swagger: '2.0'":                         "no paths",
		"paths: {/p: {},\n /p: {}}":              `line 2: the key "/p" is there twice`,
		"openapi: 4.0.0":                         `3.2.x, or whose swagger key is 2.0, got "4.0.0"`,
		"openapi: 3.0.0":                         "no paths",
		"openapi: 3.0.0\npaths: [":               "yaml: line ",
		"openapi: 3.0.0\npaths: {/p: {get: {}}}": "base_url: required",

		"openapi: 3.0.0\nservers: [{url: 'https://a.test'}]\npaths: {/p: {get: {operationId: chat, servers: [{url: 'https://{yours}'}]}}}": "the operation chat has its own server",
		"openapi: 3.0.0\npaths: {/p: {$ref: '" + remote + "/p.yaml'}}":                                                                     "nothing is fetched",
		"openapi: 3.0.0\npaths: {/p: {$ref: gone.yaml}}":                                                                                   "gone.yaml",
	} {
		_, err := openapitool.Import(openapitool.Config{ID: "t", Spec: "a", FS: fstest.MapFS{"a": {Data: []byte(doc)}}})
		wantError(t, err, want)
	}
}

func TestJSONAsWindowsSavesIt(t *testing.T) {
	doc := "\uFEFF{\r\n\t\"openapi\": \"3.0.0\",\r\n\t\"paths\": {\"\\/p\": {\"get\": {\"summary\": \"\\ud83d\\udc36\", \"parameters\": [" +
		`{"name": "n", "in": "query", "schema": {"maximum": 9223372036854775807}}]}}}}`
	tool := toolsOf(t, openapitool.Config{ID: "t", Spec: "a", FS: fstest.MapFS{"a": {Data: []byte(doc)}}, BaseURL: "https://t.example"})["get_p"]
	sameJSON(t, tool.InputSchema, `{"type":"object","additionalProperties":false,"properties":{"n":{"maximum":9223372036854775807}}}`)
}
