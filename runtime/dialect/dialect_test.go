package dialect_test

import (
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

func tool(name, schema string) *runtime.Tool {
	return &runtime.Tool{Name: name, InputSchema: json.RawMessage(schema)}
}

// taking returns the schema of one required argument, x.
func taking(x string) string {
	return `{"type":"object","properties":{"x":` + x + `},"required":["x"]}`
}

func lower(t testing.TB, d dialect.Dialect, tools ...*runtime.Tool) *dialect.Set {
	t.Helper()
	set, err := dialect.Lower(d, tools)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// open returns a definition without Chat Completions' envelope, and its schema.
func open(t testing.TB, definition json.RawMessage) (function, schema *jsontree.Value) {
	t.Helper()
	function, err := jsontree.Parse(string(definition))
	if err != nil {
		t.Fatalf("%s: %v", definition, err)
	}
	if inner := function.Get("function"); inner != nil {
		function = inner
	}
	for _, key := range []string{"parameters", "input_schema", "parametersJsonSchema"} {
		if schema := function.Get(key); schema != nil {
			return function, schema
		}
	}
	return function, nil
}

func TestEnvelopes(t *testing.T) {
	const schema = `{"type":"object","properties":{},"additionalProperties":false}`
	ping := tool("ping", schema)
	ping.Description = "Pings."
	for d, want := range map[dialect.Dialect]string{
		dialect.OpenAI:          `{"type":"function","function":{"name":"ping","description":"Pings.","parameters":` + schema + `,"strict":false}}`,
		dialect.OpenAIResponses: `{"type":"function","name":"ping","description":"Pings.","parameters":` + schema + `,"strict":false}`,
		dialect.Anthropic:       `{"name":"ping","description":"Pings.","input_schema":` + schema + `}`,
		dialect.AnthropicStrict: `{"name":"ping","description":"Pings.","input_schema":` + schema + `,"strict":true}`,
		dialect.Gemini:          `{"name":"ping","description":"Pings."}`,
	} {
		if got := string(lower(t, d, ping).Definitions[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", d, got, want)
		}
	}
	if _, err := dialect.Lower("claude", nil); err == nil {
		t.Error("an unknown dialect was accepted")
	}
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		dialect  dialect.Dialect
		in, want string
	}{
		{dialect.OpenAI, `{"type":"string","minLength":2,"default":"ab","x-vendor":1}`, `{"type":"string","minLength":2,"default":"ab"}`},
		{dialect.OpenAI, `true`, `{"description":"Any JSON value."}`},
		{dialect.OpenAI, `{"type":"array"}`, `{"type":"array","items":{"description":"Any JSON value."}}`},
		{dialect.OpenAI, `{"type":"integer","maximum":9007199254740993}`, `{"type":"integer","maximum":9007199254740993}`},
		{dialect.OpenAI, `{"type":"number","minimum":0,"exclusiveMinimum":true}`, `{"type":"number","exclusiveMinimum":0}`},
		{dialect.OpenAI, `{"$ref":"https://example.com/a.json"}`, `{"description":"Must fit the schema \"https://example.com/a.json\"."}`},
		{dialect.OpenAI, `{"$ref":"#/properties/x"}`, `{"description":"Any JSON value."}`},
		{dialect.OpenAI, `{"allOf":[{"type":"number","minimum":1},{"type":"integer","minimum":2}]}`, `{"type":"integer","description":"At least 2.","minimum":1}`},
		{dialect.Anthropic, `{"items":[{"type":"string"},{"type":"string"}],"additionalItems":false}`,
			`{"type":"array","description":"The first items must fit these, in order: [{\"type\":\"string\"},{\"type\":\"string\"}].","items":{"type":"string"},"maxItems":2}`},
		{dialect.OpenAIStrict, `{"type":"string","description":"A page.","format":"uri"}`, `{"type":"string","description":"A page.\nFormat: uri."}`},
		{dialect.OpenAIStrict, `{"const":"a"}`, `{"type":"string","enum":["a"]}`},
		{dialect.OpenAIStrict, `{"oneOf":[{"type":"string"},{"type":"integer"}]}`,
			`{"description":"Must fit exactly one of the alternatives.","anyOf":[{"type":"string"},{"type":"integer"}]}`},
		{dialect.OpenAIStrict, `{"properties":{"z":{"enum":["a"]},"b":{"properties":{"c":{"type":"integer"}}},"no":false}}`,
			`{"type":"object","description":"Must not have the keys [\"no\"].","properties":{"z":{"type":["string","null"],"enum":["a",null]},"b":{"anyOf":[` +
				`{"type":"object","properties":{"c":{"type":["integer","null"]}},"required":["c"],"additionalProperties":false},{"type":"null"}]}},` +
				`"required":["z","b"],"additionalProperties":false}`},
		{dialect.AnthropicStrict, `{"type":"array","items":{"type":"string","pattern":"^(?!a)"},"minItems":2}`,
			`{"type":"array","description":"Number of items: at least 2.","items":{"type":"string","description":"Must match the pattern ^(?!a)"}}`},
		{dialect.AnthropicStrict, `{"type":"array","items":{"type":"string","pattern":"^a"},"minItems":1}`,
			`{"type":"array","items":{"type":"string","pattern":"^a"},"minItems":1}`},
		{dialect.Gemini, `{"type":["integer","null"],"enum":[1,2,null],"exclusiveMinimum":0}`,
			`{"type":"INTEGER","description":"One of: 1, 2.\nMore than 0.","nullable":true}`},
		{dialect.Gemini, `{"type":["string","number"],"maxLength":3,"maximum":4}`, `{"anyOf":[{"type":"STRING","maxLength":3},{"type":"NUMBER","maximum":4}]}`},
		{dialect.Gemini, `{"properties":{"z":{"type":"boolean"},"a-b":{"type":"string"}},"additionalProperties":false,"default":{"a-b":"c"}}`,
			`{"type":"OBJECT","properties":{"z":{"type":"BOOLEAN"},"a_b":{"type":"STRING"}},"propertyOrdering":["z","a_b"],"default":{"a_b":"c"}}`},
	} {
		set := lower(t, c.dialect, tool("f", taking(c.in)))
		if _, schema := open(t, set.Definitions[0]); schema.Get("properties").Get("x").String() != c.want || set.Problems != nil {
			t.Errorf("%s of %s:\n got %s %v\nwant %s", c.dialect, c.in, schema.Get("properties").Get("x"), set.Problems, c.want)
		}
	}
}

const tree = `{"$ref":"#/definitions/Node","definitions":{"Node":{"type":"object",
	"properties":{"name":{"type":"string"},"kids":{"type":"array","items":{"$ref":"#/definitions/Node"}}},"required":["name","kids"]}}}`

func TestRecursion(t *testing.T) {
	const node = `"type":"object","properties":{"name":{"type":"string"},"kids":{"type":"array",%s"items":{"$ref":"#/$defs/Node"}}},%s`
	for d, body := range map[dialect.Dialect]string{
		dialect.Anthropic:    fmt.Sprintf(node, "", `"required":["name","kids"]`),
		dialect.OpenAIStrict: fmt.Sprintf(node, "", `"required":["name","kids"],"additionalProperties":false`),
		dialect.Gemini:       fmt.Sprintf(node, `"description":"Required.",`, `"required":["name"],"propertyOrdering":["name","kids"]`),
	} {
		_, schema := open(t, lower(t, d, tool("f", tree)).Definitions[0])
		if want := `{` + body + `,"$defs":{"Node":{` + body + `}}}`; schema.String() != want {
			t.Errorf("%s:\n got %s\nwant %s", d, schema, want)
		}
	}
}

func TestWhatCannotBeStrictSaysWhy(t *testing.T) {
	deep, values := `{"type":"string"}`, make([]string, 1001)
	for range 11 {
		deep = taking(deep)
	}
	for i := range values {
		values[i] = fmt.Sprint(i)
	}
	for _, c := range []struct {
		dialect      dialect.Dialect
		schema, want string
	}{
		{dialect.OpenAI, taking(`{"type":"object","additionalProperties":{"type":"string"}}`), "x takes keys of the model's choosing"},
		{dialect.Anthropic, taking(`{"type":"object"}`), "x takes keys of the model's choosing"},
		{dialect.OpenAIResponses, taking(taking(`{}`)), "x.x takes a value of any type"},
		{dialect.Anthropic, tree, "kids is recursive"},
		{dialect.OpenAI, deep, "is nested more than 10 objects deep"},
		{dialect.OpenAI, taking(`{"enum":[` + strings.Join(values, ",") + `]}`), "it has 1001 enum values, and the limit is 1000"},
	} {
		f := tool("f", c.schema)
		plain := lower(t, c.dialect, f)
		f.Config.Strict = new(true)
		set := lower(t, c.dialect, f)
		if got := fmt.Sprint(set.Problems); !strings.HasPrefix(got, "[f is not strict: ") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %q", c.dialect, got, c.want)
		}
		if got := string(set.Definitions[0]); got != string(plain.Definitions[0]) || strings.Contains(got, `"additionalProperties":false`) {
			t.Errorf("%s: got %s, want the plain form", c.dialect, got)
		}
	}
}

func TestGeminiUsesJSONSchemaOnlyWhereItMust(t *testing.T) {
	for x, want := range map[string]string{
		`{"type":"string"}`: "parameters",
		`{}`:                "parametersJsonSchema",
		`{"type":"array"}`:  "parametersJsonSchema",
		`{"additionalProperties":{"type":"string"}}`:     "parametersJsonSchema",
		`{"properties":{},"additionalProperties":false}`: "parametersJsonSchema",
	} {
		set := lower(t, dialect.Gemini, tool("f", taking(x)))
		if function, _ := open(t, set.Definitions[0]); function.Get(want) == nil || len(function.Members) != 2 || set.Problems != nil {
			t.Errorf("%s: got %s, want %s", x, function, want)
		}
	}
}

func TestUnionAtTheRoot(t *testing.T) {
	shapes := tool("draw", `{"oneOf":[
		{"properties":{"kind":{"const":"circle"},"radius":{"type":"number"}},"required":["kind","radius"]},
		{"properties":{"kind":{"const":"dot"},"size":{"type":"integer"}},"required":["kind"]}]}`)
	set := lower(t, dialect.Anthropic, tool("echo", `{"oneOf":[{"type":"string"},{"type":"null"}]}`), shapes, tool("broken", `{`))
	_, schema := open(t, set.Definitions[0])
	const want = `{"type":"object","description":"The arguments must take one of these forms, where ? marks what is optional:\n` +
		`- {kind: \"circle\", radius: number}\n- {kind: \"dot\", size?: integer}\nMust fit exactly one of the alternatives.",` +
		`"properties":{"kind":{"type":"string","enum":["circle","dot"]},"radius":{"type":"number"},"size":{"type":"integer"}},"required":["kind"]}`
	if len(set.Definitions) != 1 || schema.String() != want {
		t.Errorf("got %s\nwant %s", set.Definitions, want)
	}
	if got := fmt.Sprint(set.Problems); !strings.Contains(got, "echo is left out: it has a schema that no object fits") ||
		!strings.Contains(got, "broken is left out: it has a schema that is not JSON") {
		t.Errorf("got %s", got)
	}
}

func many(n int, schema string) []*runtime.Tool {
	tools := make([]*runtime.Tool, n)
	for i := range tools {
		tools[i] = tool(fmt.Sprint("f", i), schema)
	}
	return tools
}

func TestLimitsOfARequest(t *testing.T) {
	for schema, want := range map[string]int{
		taking(`{"type":"string"}`):                                    20,
		taking(`{"type":["string","null"]}`):                           16,
		`{"properties":{"a":{"type":"string"},"b":{"type":"string"}}}`: 12,
	} {
		set := lower(t, dialect.AnthropicStrict, many(30, schema)...)
		strict := strings.Count(fmt.Sprintf("%s", set.Definitions), `"strict":true`)
		if strict != want || len(set.Definitions) != 30 || len(set.Problems) != 30-want {
			t.Errorf("%s: %d are strict, want %d; %v", schema, strict, want, set.Problems)
		}
	}
	for d, most := range map[dialect.Dialect]int{dialect.OpenAI: 128, dialect.Gemini: 512} {
		tools := many(most+1, `{}`)
		lower(t, d, tools[:most]...)
		if _, err := dialect.Lower(d, tools); err == nil {
			t.Errorf("%s took %d tools", d, len(tools))
		}
	}
}

// fanOut returns a schema of 60 definitions, each of which uses the next twice, as format says.
func fanOut(format string) string {
	var defs strings.Builder
	for i := range 60 {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(format, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return `{"properties":{"x":{"$ref":"#/$defs/d0"}},"$defs":{` + defs.String() + `"d60":{"type":"string"}}}`
}

func TestHostileReferences(t *testing.T) {
	for format, leftOut := range map[string]bool{
		`{"properties":{"a":NEXT,"b":NEXT}}`:                         false,
		`{"allOf":[NEXT,NEXT]}`:                                      false,
		`{"anyOf":[NEXT,NEXT,{"$ref":"#/$defs/d0"}]}`:                false,
		`{"allOf":[NEXT],"anyOf":[{"minLength":1},{"maxLength":9}]}`: true,
	} {
		for _, d := range dialect.All() {
			schema := fanOut(format)
			set := lower(t, d, tool("f", schema))
			if got := slices.ContainsFunc(set.Problems, func(p dialect.Problem) bool { return p.LeftOut }); got != leftOut {
				t.Errorf("%s of %s: %v", d, format, set.Problems)
			} else if !leftOut && len(set.Definitions[0]) > 5*len(schema) {
				t.Errorf("%s of %s: %d bytes became %d", d, format, len(schema), len(set.Definitions[0]))
			}
		}
	}
}

func TestADeepSchemaIsLeftOutForItsDepth(t *testing.T) {
	nested := func(levels int) *runtime.Tool {
		return tool("f", strings.Repeat(`{"type":"object","properties":{"a":`, levels-1)+`{"type":"string"}`+strings.Repeat("}}", levels-1))
	}
	for _, d := range []dialect.Dialect{dialect.OpenAI, dialect.Anthropic, dialect.Gemini} {
		if set := lower(t, d, nested(64)); len(set.Problems) != 0 {
			t.Errorf("%s, 64 levels: %v", d, set.Problems)
		}
		set := lower(t, d, nested(65))
		if len(set.Definitions) != 0 || !strings.Contains(fmt.Sprint(set.Problems), "more than 64 levels") {
			t.Errorf("%s, 65 levels: %d definitions, %v", d, len(set.Definitions), set.Problems)
		}
	}
}

func TestASmallSchemaCannotMakeALargeRoot(t *testing.T) {
	const branch = `{"$ref":"#/big","minProperties":1}`
	for _, big := range []string{
		`{"type":"object","description":"` + strings.Repeat("x", 50_000) + `"}`,
		`{"properties":{"` + strings.Repeat("x", 50_000) + `":{}}}`,
		taking(`{"const":"` + strings.Repeat("x", 50_000) + `"}`),
	} {
		f := tool("f", `{"anyOf":[`+strings.Repeat(branch+",", 2000)+branch+`],"big":`+big+`}`)
		var before, after goruntime.MemStats
		goruntime.ReadMemStats(&before)
		set := lower(t, dialect.OpenAI, f)
		goruntime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; len(set.Problems) != 1 || spent > 50<<20 {
			t.Errorf("%.30s: %v, with %d bytes allocated", big, set.Problems, spent)
		}
	}
}

func TestExamplesAreSentOnlyIfTheyFit(t *testing.T) {
	f := tool("f", `{"properties":{"a b":{"type":"integer"},"c":{"type":"string"}},"required":["a b"]}`)
	f.Examples = []json.RawMessage{[]byte(`{"a b":1,"c":null}`), []byte(`{"a b":"1"}`), []byte(`{"c":"x"}`), []byte(`{`)}
	if function, _ := open(t, lower(t, dialect.Anthropic, f).Definitions[0]); function.Get("input_examples").String() != `[{"a_b":1}]` {
		t.Errorf("got %s", function)
	}
}

func TestASchemaIsLoweredOnce(t *testing.T) {
	allocations := func(schema string) float64 {
		f := tool("f", schema)
		return testing.AllocsPerRun(10, func() { lower(t, dialect.Anthropic, f) })
	}
	if small, large := allocations(`{}`), allocations(fanOut(`{"items":NEXT}`)); large > small+2 {
		t.Errorf("lowering again takes %v allocations for a large schema, and %v for a small one", large, small)
	}
	f := tool("f", `{}`)
	lower(t, dialect.OpenAI, f)
	if f.InputSchema = []byte(tree); !strings.Contains(string(lower(t, dialect.OpenAI, f).Definitions[0]), "kids") {
		t.Error("a new schema was not noticed")
	}
}

func TestADroppedToolIsForgotten(t *testing.T) {
	freed := make(chan struct{})
	func() {
		f := tool("f", tree)
		goruntime.AddCleanup(&f.InputSchema[0], func(freed chan struct{}) { close(freed) }, freed)
		lower(t, dialect.OpenAIStrict, f)
	}()
	for range 1000 {
		goruntime.GC()
		select {
		case <-freed:
			return
		default:
			goruntime.Gosched()
		}
	}
	t.Error("the schema is still held")
}

func BenchmarkLower(b *testing.B) {
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			lower(b, dialect.OpenAIStrict, many(20, tree)...)
		}
	})
	b.Run("again", func(b *testing.B) {
		tools := many(20, tree)
		for b.Loop() {
			lower(b, dialect.OpenAIStrict, tools...)
		}
	})
}
