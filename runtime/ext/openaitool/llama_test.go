//go:build integration

package openaitool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// llama is a client of a real llama-server.
type llama struct{ client openai.Client }

// call has the model call one of the tools. It returns false if the model ran out of tokens first.
func (l llama) call(t *testing.T, seed int, tools ...*runtime.Tool) (_ runtime.Call, completed bool) {
	t.Helper()
	model := openaitool.NewModel(l.client, "random")
	model.Params.ToolChoice.OfAuto = openai.String("required")
	model.Params.Seed, model.Params.MaxTokens = openai.Int(int64(seed)), openai.Int(600)
	model.Params.ParallelToolCalls = openai.Bool(false)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // a bad pattern can hang the server
	defer cancel()
	prompt := agent.Prompt{Tools: tools, Messages: []runtime.Message{{Role: runtime.RoleUser, Text: "Call."}}}
	if seed%2 == 1 {
		prompt.OnText = func(string) {}
	}
	reply, err := model.Generate(ctx, prompt)
	switch {
	case ctx.Err() != nil:
		t.Fatalf("no answer for %s", tools[0].InputSchema)
	case err != nil:
		t.Errorf("%v\nfor %s", err, tools[0].InputSchema)
	case reply.Truncated:
	case len(reply.Message.Calls) != 1:
		t.Errorf("%s: want one call, got %s", tools[0].InputSchema, reply.Message.Raw)
	default:
		return reply.Message.Calls[0], true
	}
	return runtime.Call{}, false
}

func checkedTool(name string, sent, checked json.RawMessage, strict bool) *runtime.Tool {
	definition := runtime.Tool{Name: name, InputSchema: sent, Config: runtime.Config{Strict: &strict}}
	return runtime.NewTool(definition, schema.Validator(checked), func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.Result{JSON: args}, nil
	})
}

func TestIntegrationLlama(t *testing.T) {
	// A retry would hide a failure. Without retries no connection can be kept, as the server closes it after a stream.
	l := llama{openai.NewClient(option.WithBaseURL(servertest.Llama(t)), option.WithAPIKey("none"), option.WithMaxRetries(0),
		option.WithHTTPClient(&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}))}
	t.Run("generated definitions", l.testGenerated)
	t.Run("rules that the grammar takes", l.testTaken)
	t.Run("rules that it cannot take", l.testInWords)
	t.Run("definitions of one name", l.testSameName)
	t.Run("any value", l.testAnyValue)
}

func (l llama) testGenerated(t *testing.T) {
	definitions := generatedSchemas(t)
	var all []*runtime.Tool
	completed := 0
	for i, sent := range definitions {
		for _, strict := range []bool{false, true} {
			tool := checkedTool(fmt.Sprint("tool_", i), sent, structureOf(t, sent), strict)
			if !strict {
				all = append(all, tool)
			}
			call, ok := l.call(t, i, tool)
			if !ok {
				continue
			}
			completed++
			// No grammar can keep a map's keys apart, or a number's exponent small.
			if _, err := tool.Invoke(t.Context(), call.Args); err != nil && !strings.Contains(err.Error(), "is repeated") && !strings.Contains(err.Error(), "1,000 digits") {
				t.Errorf("%s\ngot %s\n%v", sent, call.Args, err)
			}
		}
	}
	for tools := range slices.Chunk(all, 128) {
		l.call(t, 0, tools...)
	}
	t.Logf("%d definitions, plain and strict: %d calls were completed", len(definitions), completed)
	if completed < len(definitions) {
		t.Error("most calls were cut off, so few were checked")
	}
}

// oneArgument returns a tool with the required argument x.
func oneArgument(name, x string, strict bool) *runtime.Tool {
	whole := json.RawMessage(`{"type":"object","properties":{"x":` + x + `},"required":["x"],"additionalProperties":false}`)
	return checkedTool(name, whole, whole, strict)
}

func matching(patterns ...string) (schemas []string) {
	for _, pattern := range patterns {
		schemas = append(schemas, fmt.Sprintf(`{"type":"string","pattern":%q}`, pattern))
	}
	return schemas
}

// wantValid fails unless the calls that the model completes are valid in every respect.
func (l llama) wantValid(t *testing.T, tools ...*runtime.Tool) {
	t.Helper()
	set, err := runtime.NewToolset(tools)
	if err != nil {
		t.Fatal(err)
	}
	completed := 0
	for seed := range 4 * len(tools) {
		if call, ok := l.call(t, seed, tools...); ok {
			completed++
			if batch, _ := set.Run(t.Context(), []runtime.Call{call}); batch.Outcomes()[0].Err != nil {
				t.Errorf("%s\ngot %s\n%v", tools[0].InputSchema, call.Args, batch.Outcomes()[0].Err)
			}
		}
	}
	if completed == 0 {
		t.Errorf("%s: no call was completed", tools[0].InputSchema)
	}
}

func (l llama) testTaken(t *testing.T) {
	for _, x := range append(matching(`^\d{3}-\w+$`, `^[\w.\-]+@[a-z]+\.com$`, `^https?:\/\/(?:www\.)?a$`, `^v1\.?$`, `^(?<n>a|ab|)c+?$`,
		`^[\^\]\[-]{2,}$`, `^(?i)ab$`, `^a{,2}\}]$`, `^\$\(a\)\+$`, `^[a-z0-9-]{1,1000}$`, `^(a{1,40}b){1,25}$`, `^é+$`),
		`{"type":"string","minLength":2,"maxLength":1999}`,
		`{"type":"array","items":{"type":"boolean"},"minItems":1,"maxItems":499}`,
		`{"type":"integer","minimum":-9000000000000000000,"maximum":-5}`,
		`{"type":"object","properties":{"$ref":{"type":"boolean"}},"required":["$ref"],"additionalProperties":false}`,
	) {
		l.wantValid(t, oneArgument("t", x, false))
	}
	l.wantValid(t, oneArgument("t", matching(`^\d+$`)[0], true))
}

func (l llama) testInWords(t *testing.T) {
	for _, x := range append(matching(`a`, `^a`, `\S`, ``, `^$`, `^a|b$`, `^\s*$`, `^.+$`, `^[^/]+$`, `^(?!a)b$`, `^\ba$`, `^(a*)*$`, `^\p{L}+$`,
		`^(a{1,900}b){1,900}$`, `^a{0}$`, `^(a)\1$`),
		`{"type":"string","maxLength":2000}`,
		`{"type":"string","minLength":70000}`,
		`{"type":"array","items":{"type":"string"},"maxItems":1500}`,
		`{"type":"integer","minimum":0,"maximum":18446744073709551615}`,
		`{"type":"integer","minimum":-9223372036854775808}`,
		`{"type":"integer","minimum":5,"maximum":1}`,
		`{"type":"string","minLength":5,"maxLength":1}`,
		`{"type":"object","properties":{"é":{},"filter[a]":{}},"additionalProperties":{"type":"integer"}}`,
		`{"type":"object","default":{"$ref":"elsewhere"}}`,
	) {
		l.call(t, 0, oneArgument("t", x, false))
		l.call(t, 1, oneArgument("t", x, true))
	}
}

func (l llama) testSameName(t *testing.T) {
	tree := func(key string) *runtime.Tool {
		whole := json.RawMessage(`{"type":"object","properties":{"x":{"$ref":"#/$defs/Node"}},"required":["x"],"$defs":{"Node":{"type":"object",
			"properties":{"` + key + `":{"type":"boolean"},"next":{"$ref":"#/$defs/Node"}},"required":["` + key + `"],"additionalProperties":false}}}`)
		return checkedTool(key, whole, whole, false)
	}
	l.wantValid(t, tree("a"), tree("b"))
}

func (l llama) testAnyValue(t *testing.T) {
	for seed := range 10 {
		var args struct{ X json.RawMessage }
		if call, ok := l.call(t, seed, oneArgument("t", `{}`, false)); ok && json.Unmarshal(call.Args, &args) == nil && args.X[0] != '{' {
			return
		}
	}
	t.Error("the model could write only objects")
}
