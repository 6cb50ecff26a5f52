package schema_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// verdict returns the validator's error, or "".
func verdict(text, value string, opts ...schema.Option) string {
	if err := schema.Validator([]byte(text), opts...)([]byte(value)); err != nil {
		return err.Error()
	}
	return ""
}

func TestMessages(t *testing.T) {
	const unusable = "the tool's schema cannot be used: it is no valid JSON Schema: "
	for _, c := range []struct{ schema, value, want string }{
		{``, `1`, ""},
		{`{}`, `[1e9999]`, "a number has more than 1,000 digits"},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "want at most 9007199254740992, got 9007199254740993"},
		{`{"type":["integer","null"]}`, `"a"`, `want an integer or null, got "a"`},
		{`{"additionalProperties":{"type":"null"}}`, `{"7":1}`, "7: want null, got 1"},
		{`{"anyOf":[{"type":"null"},{"type":"integer","minimum":1}]}`, `0`, "want at least 1, got 0"},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, "fits none of its choices; a: required but missing; or b: required but missing"},
		{`{"oneOf":[{},{"type":"integer"}]}`, `1`, "fits more than one of its choices"},
		{`{"not":{"const":1}}`, `1`, "not allowed"},
		{`{"enum":[1,"a",null]}`, `true`, `want one of 1, "a", null, got true`},
		{`{"enum":[]}`, `1`, "not allowed"},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, "properties 'b' required, if 'a' exists"},
		{`{"items":{"propertyNames":{"maxLength":1}}}`, `[{"ab":1},{},{}]`, "[0].ab: want at most 1 character as the key, got 2"},
		{`{"format":"date"}`, `"today"`, `want a date such as "2026-03-14", got "today"`},
		{`{"format":"duration"}`, `"90s"`, ""},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","format":"regex"}`, `"("`, ""},
		{`{"properties":{"format":{"const":{"format":"x"}}}}`, `{"format":{"format":"x"}}`, ""},
		{`{"type":"strin"}`, `1`, unusable + `type: want one of "array", "boolean", "integer", "null", "number", "object", "string", got "strin"; did you mean "string"?`},
		{`{"minLength":-1,"required":1}`, `1`, unusable + "2 mistakes: minLength: want at least 0, got -1; required: want an array, got 1"},
		{`{"$ref":"other.json"}`, `1`, unusable + "it refers to other.json, and nothing is fetched; put that schema under $defs"},
	} {
		if got := verdict(c.schema, c.value); got != c.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.schema, c.value, got, c.want)
		}
	}
}

func TestEveryLocalReferenceIsFollowed(t *testing.T) {
	for name, parts := range map[string][3]string{
		"a pointer":          {``, `#/$defs/n`, ``},
		"an anchor":          {``, `#count`, `"$anchor":"count",`},
		"a draft 7 anchor":   {`"$schema":"http://json-schema.org/draft-07/schema#",`, `#count`, `"$id":"#count",`},
		"the root's $id":     {`"$id":"https://example.com/a",`, `https://example.com/a#/$defs/n`, ``},
		"a relative $id":     {`"$id":"https://example.com/a",`, `count`, `"$id":"https://example.com/count",`},
		"an $id and no base": {``, `count.json`, `"$id":"count.json",`},
		"a URN":              {``, `urn:example:count`, `"$id":"urn:example:count",`},
	} {
		text := fmt.Sprintf(`{%s"properties":{"n":{"$ref":%q}},"$defs":{"n":{%s"type":"integer","minimum":1}}}`, parts[0], parts[1], parts[2])
		if strings.Contains(text, "draft-07") {
			text = strings.ReplaceAll(text, "$defs", "definitions")
		}
		tool := runtime.NewTool(runtime.Tool{Name: "t", InputSchema: []byte(text)}, schema.Validator([]byte(text), schema.Lenient), echo)
		if result, err := tool.Invoke(t.Context(), []byte(`{"n":"2"}`)); err != nil || result.Text() != `{"n":2}` {
			t.Errorf("%s: got %s, %v", name, result.JSON, err)
		}
		if _, err := tool.Invoke(t.Context(), []byte(`{"n":0}`)); !strings.HasSuffix(fmt.Sprint(err), "n: want at least 1, got 0") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a schema was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "never.json")
	if err := os.WriteFile(file, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{server.URL + "/a.json", "file://" + filepath.ToSlash(file)} {
		text := fmt.Sprintf(`{"required":["b"],"properties":{"a":{"$ref":%q}}}`, address)
		if got := verdict(text, `{"a":1}`); !strings.Contains(got, "nothing is fetched") {
			t.Errorf("%s: got %s", address, got)
		}
		if got := verdict(text, `{"a":1}`, schema.Lenient); got != "b: required but missing" {
			t.Errorf("%s, lenient: got %s", address, got)
		}
	}
}

func TestWhatIsNotCheckedRefusesNothing(t *testing.T) {
	for _, text := range []string{
		`{"type":"text"}`, `{"pattern":"^(?!a)"}`, `{"format":"date"}`, `{"not":{"$ref":"a.json"}}`,
		`{"oneOf":[{"$ref":"a.json"},{"$ref":"b.json"}]}`, `{"oneOf":[{"format":"date"},{"format":"uuid"}]}`,
	} {
		if got := verdict(text, `"a"`, schema.Lenient, schema.NoFormats); got != "" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestSecretsAreNotQuoted(t *testing.T) {
	const text = `{"properties":{"pin":{"$ref":"#pin"},"keys":{"writeOnly":true,"additionalProperties":{"type":"string"}},"n":{"type":"integer"}},
		"$defs":{"pin":{"$anchor":"pin","format":"password","pattern":"^[0-9]+$"}}}`
	const want = `3 mistakes:
- pin: want a string that matches ^[0-9]+$, got a secret value that is not shown
- keys: want a string, got a secret value that is not shown
- n: want an integer, got "x"`
	if got := verdict(text, `{"pin":"hunter2","keys":{"hunter3":4},"n":"x"}`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestManyMistakesAreCounted(t *testing.T) {
	for count, want := range map[int]string{25: "\nand 5 more", 5000: "at least 1000 mistakes; the first 20:\n- [0]: "} {
		got := verdict(`{"items":{"type":"string"}}`, "["+strings.Repeat("1,", count-1)+"1]")
		if !strings.Contains(got, want) || strings.Count(got, "\n- ") != 20 {
			t.Errorf("got %s", got)
		}
	}
}

func TestAKeyOfAFailedPartIsNotCalledUnevaluated(t *testing.T) {
	const closed = `{"allOf":[{"properties":{"a":{"type":"string"},"b":{}}}],"unevaluatedProperties":false}`
	for _, text := range []string{`{"properties":{"x":` + closed + `}}`, `{"properties":{"x":{"$ref":"#/$defs/c"}},"$defs":{"c":` + closed + `}}`} {
		if got := verdict(text, `{"x":{"a":[],"b":1}}`); !strings.Contains(got, "x.a: want a string") || strings.Contains(got, "not allowed") {
			t.Errorf("got %s", got)
		}
		if got := verdict(text, `{"x":{"a":"","c":1}}`); !strings.Contains(got, "x.c: not allowed") {
			t.Errorf("got %s", got)
		}
	}
}
