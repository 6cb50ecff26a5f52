package generator_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/sample"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// A tool made at run time from a generated tool's schema takes the same arguments, makes the same of them,
// and finds the same mistakes.
func TestRunTimeSchemaAgreesWithDecoder(t *testing.T) {
	const rounds = 1500
	for _, generated := range []*runtime.Tool{sample.EchoScalarsTool(), sample.EchoKnownTool(), sample.EchoRuledTool(), sample.EchoTreeTool()} {
		t.Run(generated.Name, func(t *testing.T) {
			exact := *generated
			dynamic := runtime.NewTool(runtime.Tool{Name: generated.Name, InputSchema: generated.InputSchema}, schema.Validator(generated.InputSchema),
				func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
					return runtime.Result{JSON: args}, nil
				})
			author := newAuthor(parse(t, generated.InputSchema), rand.New(rand.NewPCG(7, 8)))
			accepted := 0
			for round := range rounds {
				args := author.arguments()
				// Known has ",string" fields, which take a bare value too, and no schema says so.
				strict := round%2 == 0 || generated.Name == "echo_known"
				if !strict {
					args = []byte(loosened(author.Rand, parse(t, args)))
				}
				generated.Config.Strict, dynamic.Config.Strict = &strict, &strict
				want, wantErr := generated.Invoke(t.Context(), args)
				plain, err := dynamic.Invoke(t.Context(), args)
				if runtime.KindOf(err) != runtime.KindOf(wantErr) || err != nil && !sameMistakes(wantErr, err) {
					t.Fatalf("%s\ndecoder: %v\nschema: %v", args, wantErr, err)
				}
				if err != nil {
					continue
				}
				accepted++
				got, err := exact.Invoke(t.Context(), plain.JSON)
				if err != nil || quote(parse(t, got.JSON)) != quote(parse(t, want.JSON)) {
					t.Fatalf("%s became %s\ndecoder: %s\nschema: %s, %v", args, plain.JSON, want.JSON, got.JSON, err)
				}
			}
			if accepted < rounds/10 || accepted > rounds*9/10 {
				t.Errorf("%d of %d were accepted, so one verdict is hardly tested", accepted, rounds)
			}
		})
	}
}

func TestWordsForNullAndBooleansAreAbsorbedUnlessStrict(t *testing.T) {
	const rest = `"Int":0,"Int8":0,"Uint":0,"Uint8":0,"Float32":0,"Float64":0}`
	generated := sample.EchoScalarsTool()
	dynamic := runtime.NewTool(runtime.Tool{Name: "dynamic", InputSchema: generated.InputSchema}, schema.Validator(generated.InputSchema),
		func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
			return generated.Invoke(ctx, args)
		})
	generated.Config.Strict = new(true) // so that it absorbs nothing for the dynamic tool
	for _, tool := range []*runtime.Tool{sample.EchoScalarsTool(), dynamic} {
		for args, want := range map[string]string{
			`{"Bool":"True","String":"True",`:                `{"Bool":true,"String":"True",`,
			`{"Bool":"FALSE","String":"",`:                   `{"Bool":false,`,
			`{"Bool":true,"String":"null","Int32":"null",`:   `"String":"null","Int":0,"Int8":0,"Int32":null,`,
			`{"Bool":true,"String":"None","Int16":"None",`:   `"String":"None","Int":0,"Int8":0,"Int32":null,`,
			`{"Bool":"null","String":"",`:                    `Bool: want true or false, got "null"`,
			`{"Bool":"yes","String":"",`:                     `Bool: want true or false, got "yes"`,
			`{"Bool":true,"String":"","Int32":"none",`:       `Int32: want an integer, got "none"`,
			`{"Bool":true,"String":"","Int32":"null","x":1,`: `invalid arguments: x: unknown key`,
		} {
			tool.Config.Strict = nil
			if result, err := tool.Invoke(t.Context(), []byte(args+rest)); !strings.Contains(fmt.Sprint(result.Text(), err), want) {
				t.Errorf("%s, %s: got %s, %v; want %s", tool.Name, args, result.JSON, err, want)
			}
			tool.Config.Strict = new(true)
			if _, err := tool.Invoke(t.Context(), []byte(args+rest)); runtime.KindOf(err) != runtime.BadArguments {
				t.Errorf("%s, %s: when strict, got %v", tool.Name, args, err)
			}
		}
	}
}

// loosened writes a value as a careless model does: some parts as JSON text, some as null, and some as a word.
func loosened(random *rand.Rand, value any) string {
	var parts []string
	text := quote(value)
	switch v := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, quote(key)+":"+loosened(random, v[key]))
		}
		text = "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, loosened(random, item))
		}
		text = "[" + strings.Join(parts, ",") + "]"
	}
	switch _, isString := value.(string); {
	case random.IntN(40) == 0:
		return "null"
	case text[0] != '{' && random.IntN(60) == 0:
		return quote(pick(random, "null", "None", "NULL", "none", "True", "FALSE"))
	case !isString && random.IntN(6) == 0:
		return quote(pick(random, "", "", "", "", " ") + text)
	}
	return text
}

// goTypeWords are those with which a decoder speaks of a Go type, where a schema has only its bounds or a pattern.
// Flag and ID are the fields that travel inside a string.
var goTypeWords = regexp.MustCompile(`want (an integer (from|of at most|in a string)|a duration|a string that holds)|^(Flag|ID): `)

// sameMistakes leaves order aside, as NewTool has put the keys in the schema's order by the time they are checked.
func sameMistakes(decoder, validator error) bool {
	lines := func(err error) []string {
		all := strings.Split(strings.ReplaceAll(err.Error(), "got -0", "got 0"), "\n- ")
		if len(all) > 1 {
			return all[1:]
		}
		_, only, _ := strings.Cut(all[0], "invalid arguments: ")
		return []string{only}
	}
	all, got := lines(validator), lines(validator)
	for _, want := range lines(decoder) {
		path, _, _ := strings.Cut(want, "want ")
		same := func(line string) bool {
			return line == want || goTypeWords.MatchString(want) && strings.HasPrefix(line, path)
		}
		if !slices.ContainsFunc(all, same) {
			return false
		}
		got = slices.DeleteFunc(got, same)
	}
	return len(got) == 0
}
