package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func TestDropKeysTakesOutOnlyWhatTheToolDoesNotName(t *testing.T) {
	const own = `{"properties":{"action":{"type":"string"}}}`
	for _, c := range []struct{ schema, args, want string }{
		{`{}`, `{"sessionId":"s", "a":9007199254740993, "\u0061ction":{"b":[1]}}`, `{"a":9007199254740993}`},
		{`{}`, `{"sessionId":1,"sessionId":2}`, `{}`},
		{`{}`, `"{\"sessionId\":1,\"a\":2}"`, `{"a":2}`},
		{`{}`, `{"sessionID":1,"a":{"sessionId":2}}`, `{"sessionID":1,"a":{"sessionId":2}}`},
		{`{}`, `{"sessionId":1,"a":2`, `invalid arguments`},
		{`{}`, `{"sessionId":1} {}`, `invalid arguments`},
		{own, `{"action":"go","sessionId":1}`, `{"action":"go"}`},
		{`{"required":["action"]}`, `{"action":"go"}`, `{"action":"go"}`},
		{`{"allOf":[{"$ref":"#"},{"oneOf":[{"$ref":"#/$defs/a"}]}],"$defs":{"a":` + own + `}}`, `{"action":"go"}`, `{"action":"go"}`},
	} {
		tool := echo(c.schema, runtime.Config{})
		set := must(runtime.NewToolset(nil, runtime.Sources(toolset(tool)), runtime.DropKeys("sessionId", "action")))
		result, err := must(set.Lookup(t.Context(), tool.Name)).Invoke(t.Context(), []byte(c.args))
		if got := fmt.Sprint(result.Text(), err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.args, got, c.want)
		}
	}
}

func TestDropKeysLeavesAMisspeltKeyToBeRefused(t *testing.T) {
	tool, _ := pay(runtime.Config{})
	set := toolsetOf(tool, runtime.DropKeys("sessionId"))
	batch, _ := set.Run(t.Context(), []runtime.Call{
		{ID: "1", Name: tool.Name, Args: []byte(`{"sessionId":"s","sesionId":"s"}`)},
		{ID: "2", Name: "unknown", Args: []byte(`{"sessionId":"s"}`)},
	})
	outcomes := batch.Outcomes()
	if text := outcomes[0].Text; !strings.Contains(text, "sesionId: unknown key") || strings.Contains(text, "sessionId") {
		t.Errorf("got %s", text)
	}
	wantError(t, outcomes[1].Err, runtime.UnknownTool)
}
