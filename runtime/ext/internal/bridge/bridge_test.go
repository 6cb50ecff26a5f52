package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

func list(ctx context.Context, schema string) (*bridge.Set, error) {
	tool := runtime.NewTool(runtime.Tool{Name: "tool", InputSchema: []byte(schema)}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.Result{}, nil })
	return bridge.List(ctx, bridgetest.Must(runtime.NewToolset([]*runtime.Tool{tool})))
}

func writtenOut(t *testing.T, schema string) string {
	t.Helper()
	text := string(bridgetest.Must(json.Marshal(bridgetest.Must(bridgetest.Must(list(t.Context(), schema)).Tools[0].WrittenOut()))))
	if strings.Contains(text, `"$ref":"#/`) || strings.Contains(text, `"$defs"`) {
		t.Errorf("a reference is left in %.500s", text)
	}
	return text
}

func TestWrittenOut(t *testing.T) {
	const node = `"$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n","description":"The rest."}}}}`
	for name, c := range map[string]struct{ schema, want string }{
		"a plain definition": {
			`{"type":"object","properties":{"a":{"$ref":"#/$defs/s"}},"$defs":{"s":{"type":"string","maxLength":3}}}`,
			`"a":{"maxLength":3,"type":"string"}`,
		},
		"each use of a recursive type": {
			`{"type":"object","properties":{"a":{"$ref":"#/$defs/n"},"b":{"type":"array","items":{"$ref":"#/$defs/n"}}},` + node + `}`,
			`"b":{"items":{"properties":{"next":{"description":"The rest.\nHas the same form as a.","type":"object"}}`,
		},
		"a recursive root": {
			`{"type":"object","properties":{"more":{"type":"object","additionalProperties":{"$ref":"#"}}}}`,
			`{"description":"Has the same form as more.*.","type":"object"}`,
		},
		"a union": {
			`{"type":"object","properties":{"a":{"$ref":"#/$defs/u"}},"$defs":{"u":{"oneOf":[{"type":"string"},{"type":"array","items":{"$ref":"#/$defs/u"}}]}}}`,
			`"items":{"description":"Has the same form as a."}`,
		},
		"data that looks like a reference": {
			`{"type":"object","properties":{"$ref":{"type":"string"},"a":{"type":"object","default":{"$ref":"x"}}}}`,
			`"default":{`,
		},
	} {
		if got := writtenOut(t, c.schema); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s in it", name, got, c.want)
		}
	}
}

// Types that all contain one another have a number of paths that grows with the factorial.
func TestWrittenOutStaysSmall(t *testing.T) {
	var properties, defs []string
	for i := range 15 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"$ref":"#/$defs/d%d"}`, i, i))
	}
	object := `"type":"object","properties":{` + strings.Join(properties, ",") + `}`
	for i := range 15 {
		defs = append(defs, fmt.Sprintf(`"d%d":{%s}`, i, object))
	}
	if got := writtenOut(t, `{`+object+`,"$defs":{`+strings.Join(defs, ",")+`}}`); len(got) > 200_000 {
		t.Errorf("the schema has %d bytes", len(got))
	}
}

func TestSchemaThatNoObjectFits(t *testing.T) {
	if _, err := list(t.Context(), `{"type":"string"}`); err == nil || !strings.Contains(err.Error(), "the tool tool has a schema that no object fits") {
		t.Errorf("got %v", err)
	}
}
