package generator_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen-dev/toolgen/generator/internal/sample"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A validator is a standard one, which knows nothing of toolgen.
type validator struct{ *jsonschema.Schema }

func compile(t *testing.T, schema json.RawMessage) validator {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("schema.json", parse(t, schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return validator{compiled}
}

func (v validator) check(t *testing.T, value []byte) error {
	t.Helper()
	return v.Validate(parse(t, value))
}

func parse(t *testing.T, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func TestStrictDecoderAgreesWithValidator(t *testing.T) {
	const rounds = 4000
	for _, tool := range []*runtime.Tool{sample.EchoScalarsTool(), sample.EchoKnownTool(), sample.EchoRuledTool(), sample.EchoTreeTool()} {
		t.Run(tool.Name, func(t *testing.T) {
			input, output := compile(t, tool.InputSchema), compile(t, tool.OutputSchema)
			author := newAuthor(parse(t, tool.InputSchema), rand.New(rand.NewPCG(1, 2)))
			accepted := 0
			for range rounds {
				args := author.arguments()
				result, err := tool.Invoke(t.Context(), args)
				if verdict := input.check(t, args); (verdict == nil) != (err == nil) || err != nil && runtime.KindOf(err) != runtime.BadArguments {
					t.Fatalf("%s\ndecoder: %v\nvalidator: %v", args, err, verdict)
				}
				if err != nil {
					continue
				}
				accepted++
				if err := output.check(t, result.JSON); err != nil {
					t.Fatalf("%s gave %s: %v", args, result.JSON, err)
				}
			}
			if accepted < rounds/10 || accepted > rounds*9/10 {
				t.Errorf("%d of %d were accepted, so one verdict is hardly tested", accepted, rounds)
			}
		})
	}
}

func TestEveryResultFitsItsSchema(t *testing.T) {
	tool := sample.GiveTool()
	output := compile(t, tool.OutputSchema)
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var value *sample.Everything
		fill(random, reflect.ValueOf(&value).Elem(), 7)
		result, err := tool.Invoke(runtime.Provide(t.Context(), value), nil)
		if err != nil {
			t.Fatalf("%+v: %v", value, err)
		}
		if err := output.check(t, result.JSON); err != nil {
			t.Fatalf("%s: %v", result.JSON, err)
		}
	}
}

func TestBasicValuesTravelAsEncodingJSONHasThem(t *testing.T) {
	tool := sample.EchoScalarsTool()
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		var sent, want, got sample.Scalars
		fill(random, reflect.ValueOf(&sent).Elem(), 3)
		args, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		result, err := tool.Invoke(t.Context(), args)
		if err != nil {
			t.Fatalf("%s: %v", args, err)
		}
		if json.Unmarshal(args, &want) != nil || json.Unmarshal(result.JSON, &got) != nil || !reflect.DeepEqual(want, got) {
			t.Fatalf("%s came back as %s", args, result.JSON)
		}
	}
}
