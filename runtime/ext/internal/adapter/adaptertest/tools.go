package adaptertest

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// A Kit is tools with something for each provider to refuse. It records their calls.
type Kit struct {
	mu  sync.Mutex
	ran []string
}

// Ran returns each call's name and arguments, sorted.
func (k *Kit) Ran() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Sorted(slices.Values(k.ran))
}

func (k *Kit) tool(name, schema string, config runtime.Config, result runtime.Result, err error) *runtime.Tool {
	definition := runtime.Tool{Name: name, Description: "Does " + name + ".", InputSchema: []byte(schema), Config: config}
	return runtime.NewTool(definition, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.ran = append(k.ran, name+" "+string(args))
		return result, err
	})
}

// Tools returns the tools anew, as another process would have them.
func (k *Kit) Tools() []*runtime.Tool {
	const none = `{"type":"object","properties":{},"additionalProperties":false}`
	strict := runtime.Config{Strict: new(true)}
	return []*runtime.Tool{
		k.tool("files.read", `{"type":"object","required":["max bytes"],"properties":{"max bytes":{"type":"integer","exclusiveMinimum":0},
			"from":{"type":"object","properties":{"url":{"type":"string","format":"uri","minLength":1}}}}}`,
			strict, runtime.Result{JSON: []byte(`{"$ref":"a"}`)}, nil),
		k.tool("fail", none, strict, runtime.Result{}, errors.New("the disk is full")),
		k.tool("pay", `{"oneOf":[{"properties":{"cents":{"type":"integer"}}},{"properties":{"voucher":{"const":7}}}]}`,
			runtime.Config{Approval: new(true)}, runtime.TextResult("paid"), nil),
		k.tool("tag", `{"type":"object","properties":{"labels":{"type":"object","additionalProperties":{"$ref":"#"}}}}`,
			strict, runtime.TextResult("tagged"), nil),
		k.tool("plot", none, runtime.Config{}, runtime.TextResult("plotted",
			runtime.Media{MIMEType: "image/png", Data: []byte("picture")}, runtime.Media{MIMEType: "audio/wav", Name: "tune", Data: []byte("sound")}), nil),
	}
}

// LeavesOut checks that an adapter's Problems names a tool whose arguments no object fits, and no other.
func LeavesOut[T interface{ Problems() []dialect.Problem }](t *testing.T, newTools func(context.Context, *runtime.Toolset) (T, error)) {
	t.Helper()
	unfit := new(Kit).tool("unfit", `{"type":"string"}`, runtime.Config{}, runtime.Result{}, nil)
	fit := new(Kit).tool("fit", `{"type":"object"}`, runtime.Config{}, runtime.Result{}, nil)
	set, err := runtime.NewToolset([]*runtime.Tool{fit, unfit})
	if err != nil {
		t.Fatal(err)
	}
	tools, err := newTools(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	if problems := tools.Problems(); len(problems) != 1 || problems[0].Tool.Name != "unfit" || !problems[0].LeftOut {
		t.Errorf("got the problems %v", problems)
	}
}

// Weather returns a toolset for examples.
func Weather() *runtime.Toolset {
	set, err := runtime.NewToolset([]*runtime.Tool{new(Kit).tool("get_weather",
		`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`, runtime.Config{}, runtime.TextResult("sunny"), nil)})
	if err != nil {
		panic(err)
	}
	return set
}

// Forecast is the script for [Weather].
func Forecast() []Turn {
	return []Turn{{Calls: []Call{{"get_weather", `{"city":"Berlin"}`}}}, {Text: "It is sunny in Berlin."}}
}
