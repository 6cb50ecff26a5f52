package openapitool_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

const swagger = `
swagger: 2.0
host: HOST
basePath: /api
securityDefinitions: {login: {type: basic}}
parameters:
  note: {name: note, in: formData, type: string, required: true}
definitions:
  main.Pet: {type: object, required: [name, id], properties: {
    name: {type: string}, id: {$ref: '#/definitions/ID', readOnly: true}, age: {type: integer, x-nullable: true},
    young: {type: array, items: {$ref: '#/definitions/main.Pet'}}}}
  ID: {type: string}
paths:
  /pets:
    get:
      operationId: list
      parameters:
        - {name: csv, in: query, type: array, items: {type: integer}}
        - {name: multi, in: query, type: array, items: {type: string}, collectionFormat: multi}
        - {name: tsv, in: query, type: array, items: {type: string}, collectionFormat: tsv}
        - {name: n, in: query, type: integer, maximum: 5, exclusiveMaximum: true}
    post: {operationId: add, parameters: [{name: pet, in: body, required: true, schema: {$ref: '#/definitions/main.Pet'}}]}
    put:
      operationId: form
      consumes: [application/json]
      parameters: [{$ref: '#/parameters/note'}, {name: tags, in: formData, type: array, items: {type: string}}]
    patch: {operationId: upload, parameters: [{name: photo, in: formData, type: file}]}
  /v1/{name}:read:
    get: {operationId: book, parameters: [{name: name, in: path, type: string, pattern: "shelves/[^/]+"}]}
  /v2/{name=shelves/*}:
    get: {operationId: shelf, parameters: [{name: name, in: path, type: string}]}
  /login:
    get: {operationId: login, security: [{login: []}]}
`

func TestSwagger(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, _, _ := r.BasicAuth(); user != "ann" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		echoRequest(w, r)
	})
	api := files("", "api.yaml", strings.Replace(swagger, "HOST", strings.TrimPrefix(base, "http://"), 1))
	api.Credentials = map[string]string{"login": "ann:pw"}
	wantCalls(t, api, map[string]string{
		`list {"csv":[1,2],"multi":["a","b"],"tsv":["a","b"]}`: "GET /api/pets?csv=1,2&multi=a&multi=b&tsv=a%09b",
		`list {"n":5}`:                                  "n: want less than 5",
		`add {"body":{"name":"a","age":null}}`:          `POST /api/pets application/json {"age":null,"name":"a"}`,
		`add {"body":{"name":"a","young":[{}]}}`:        "body.young[0].name: required",
		`form {"body":{"note":"a b","tags":["x","y"]}}`: "application/x-www-form-urlencoded note=a%20b&tags=x,y",
		`form {"body":{}}`:                              "body.note: required",
		`upload {"body":{"photo":"aGk="}}`:              `filename="photo" Content-Type: application/octet-stream hi`,
		`book {"name":"shelves/a b"}`:                   "GET /api/v1/shelves/a%20b:read",
		`book {"name":"shelves/a/secrets"}`:             "GET /api/v1/shelves%2Fa%2Fsecrets:read",
		`book {"name":"shelves/.."}`:                    "as a step",
		`book {"name":"shelves/."}`:                     `cannot be "."`,
		`shelf {"name":"shelves/1"}`:                    "GET /api/v2/shelves/1",
		`login {}`:                                      "GET /api/login",
	})
	_, err := openapitool.Import(files("", "api.yaml", strings.Replace(swagger, "HOST", `""`, 1)))
	wantError(t, err, "base_url: required, as the document gives only the path /api")
}

func TestVersion32(t *testing.T) {
	api := files(serve(t, echoRequest), "api.yaml", `
openapi: 3.2.0
$self: https://pets.example/api
components:
  mediaTypes: {Filter: {schema: {$ref: 'https://pets.example/api#/components/schemas/Filter'}}}
  schemas: {Filter: {type: object, properties: {kind: {type: string}}}}
  securitySchemes: {key: {type: apiKey, in: query, name: key}}
paths:
  /p:
    query: {operationId: search, requestBody: {content: {application/json: {$ref: '#/components/mediaTypes/Filter'}}}}
    additionalOperations: {PURGE: {operationId: purge}}
    get:
      operationId: form
      parameters: [{name: q, in: querystring, content: {application/x-www-form-urlencoded: {$ref: '#/components/mediaTypes/Filter'}}}]
    put: {operationId: json, parameters: [{name: q, in: querystring, content: {application/json: {}}}]}
    post: {operationId: cookie, parameters: [{name: c, in: cookie, style: cookie}]}
`)
	api.Credentials = map[string]string{"key": "k"}
	wantCalls(t, api, map[string]string{
		`search {"body":{"kind":"cat"}}`: `QUERY /p?key=k application/json {"kind":"cat"}`,
		`search {"body":{"kind":[]}}`:    "body.kind: want",
		`purge {}`:                       "PURGE /p",
		`form {"q":{"kind":"a&b"}}`:      "GET /p?kind=a%26b&key=k",
		`form {"q":{"key":"mine"}}`:      `the key "key" is not allowed`,
		`json {"q":{"a":1}}`:             "PUT /p?%7B%22a%22%3A1%7D&key=k",
		`cookie {"c":"a/b="}`:            "c=a/b=",
		`cookie {"c":"a; admin=1"}`:      "a cookie cannot hold",
	})
	if tools := toolsOf(t, api); !tools["search"].Config.ReadOnly || !tools["purge"].Config.Destructive {
		t.Error("QUERY only reads, and a method that is not known may destroy")
	}
}

func TestKeywordsOf31(t *testing.T) {
	const defs = `
components:
  schemas:
    Named: {$anchor: named, type: object, required: [name], properties: {name: {type: string}}}
    Tag: {$id: 'https://pets.example/tag', properties: {n: {$ref: '#/$defs/n'}, m: {$ref: '#small'}}, $defs: {n: {$anchor: small, maximum: 5}}}
    Tree: {$dynamicAnchor: tree, type: array, items: {$dynamicRef: '#tree'}}
    Decoy: {example: {$anchor: named}}`
	for _, c := range []struct{ schema, good, bad string }{
		{`{$ref: '#named'}`, `{"name":"a"}`, `{}`},
		{`{$ref: '#named', unevaluatedProperties: false}`, `{"name":"a"}`, `{"name":"a","b":1}`},
		{`{$ref: '#named', properties: {b: {}}, unevaluatedProperties: false}`, `{"name":"a","b":1}`, `{"name":"a","c":1}`},
		{`{allOf: [{$ref: '#named'}, {properties: {b: {}}}], unevaluatedProperties: false}`, `{"name":"a","b":1}`, `{"name":"a","c":1}`},
		{`{allOf: [{additionalProperties: true}], required: [b], unevaluatedProperties: false}`, `{"b":1}`, `{}`},
		{`{allOf: [{unevaluatedProperties: true}], required: [b], unevaluatedProperties: false}`, `{"b":1}`, `{}`},
		{`{$ref: '#named', unevaluatedProperties: {type: integer}}`, `{"name":"a","b":1}`, `{"name":"a","b":[]}`},
		{`{$ref: '#named', additionalProperties: false, properties: {name: {minLength: 2}}}`, `{"name":"ab"}`, `{"name":"a"}`},
		{`{prefixItems: [{}], unevaluatedItems: false}`, `[1]`, `[1,2]`},
		{`{required: [b], patternProperties: {"^(?!x)": {}}, additionalProperties: false}`, `{"b":1}`, `{}`},
		{`{properties: {a: {const: null}}}`, `{"a":null}`, `{"a":1}`},
		{`{properties: {a: {enum: [x, null]}}}`, `{"a":null}`, `{"a":1}`},
		{`{properties: {a: {oneOf: [{const: null}, {type: string}]}}}`, `{"a":null}`, `{"a":[]}`},
		{`{properties: {a: {oneOf: [{const: null}, {type: string}]}}}`, `{"a":"x"}`, `{"a":[]}`},
		{`{properties: {a: {const: 2024-01-02}, b: {const: false}}}`, `{"a":"2024-01-02","b":false}`, `{"b":true}`},
		{`{properties: {$ref: {type: string}, $id: {type: string}}}`, `{"$ref":"x"}`, `{"$ref":[]}`},
		{`{$ref: 'https://pets.example/tag'}`, `{"m":5,"n":5}`, `{"m":6}`},
		{`{$ref: '#/components/schemas/Tree'}`, `[[[]]]`, `[[{}]]`},
	} {
		doc := "openapi: 3.1.0\npaths: {/p: {post: {requestBody: {content: {application/json: {schema: " + c.schema + "}}}}}}" + defs
		tool := toolsOf(t, files(serve(t, echoRequest), "api.yaml", doc))["post_p"]
		if got := modelReads(t, tool, `{"body":`+c.good+`}`); !strings.HasPrefix(got, "POST") || len(got) != len("POST /p application/json "+c.good) {
			t.Errorf("%s with %s: got %s", c.schema, c.good, got)
		}
		if got := modelReads(t, tool, `{"body":`+c.bad+`}`); strings.HasPrefix(got, "POST") {
			t.Errorf("%s took %s", c.schema, c.bad)
		}
	}
}

func TestPatchGoesByItsValue(t *testing.T) {
	for _, schemas := range [][2]string{
		{"{type: array}", "{type: object}"}, {"{type: object}", "{type: object}"}, {"{}", "{}"},
		{"{}", "{properties: {a: {type: string}}}"}, {"{}", "{properties: {a: {enum: [x]}}}"}, {"{}", "{additionalProperties: {type: string}}"},
	} {
		wantCalls(t, inline(serve(t, echoRequest), `{/p: {patch: {requestBody: {content: {application/apply-patch+yaml: {}, application/json: {schema: {type: array}},
			application/json-patch+json: {schema: `+schemas[0]+`}, application/merge-patch+json: {schema: `+schemas[1]+`}}}}}}`), map[string]string{
			`patch_p {"body":{"a":null}}`:        `application/merge-patch+json {"a":null}`,
			`patch_p {"body":[{"op":"remove"}]}`: `application/json-patch+json [{"op":"remove"}]`,
		})
	}
}

func TestDocumentsAsPeopleTypeThem(t *testing.T) {
	wantCalls(t, inline(serve(t, echoRequest), `{/p: {get: {operationId: 404, parameters: [
		{name: n, in: "Query ", required: "true", schema: {type: Integer, maximum: "5"}}, {name: lost, in: qeury}]}}}`), map[string]string{
		`404 {"n":5}`:          "GET /p?n=5",
		`404 {"n":6}`:          "n: want at most 5",
		`404 {"n":1.5}`:        "n: want",
		`404 {}`:               "n: required",
		`404 {"n":1,"lost":1}`: `lost: it cannot be sent, as the document puts it in "qeury"`,
	})
}
