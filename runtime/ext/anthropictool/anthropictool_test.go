package anthropictool_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/anthropictool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

func TestMessages(t *testing.T) { adaptertest.Run(t, api) }

func TestBrokenStreamedArgumentsDoNotRun(t *testing.T) {
	adaptertest.Both(t, "tag", api, func(t *adaptertest.Trial) {
		if !t.Streamed {
			return // only a stream can carry them
		}
		t.Play(adaptertest.Turn{Calls: []adaptertest.Call{{Name: "tag", Args: `{"labels":`}}}, adaptertest.Turn{Text: "Sorry."})
		if outcome := t.Ask().Messages[2].Outcomes[0]; runtime.KindOf(outcome.Err) != runtime.BadArguments {
			t.Errorf("got %q", outcome.Text)
		}
		t.Equal("calls", t.Ran())
	})
}

func TestAnUnfinishedMessageHasNoCalls(t *testing.T) {
	tools, err := anthropictool.NewTools(t.Context(), adaptertest.Weather())
	if err != nil {
		t.Fatal(err)
	}
	begun := anthropic.Message{Content: []anthropic.ContentBlockUnion{{Type: "tool_use", ID: "a", Name: "get_weather", Input: []byte("{}")}}}
	if calls, err := tools.Calls(&begun); err == nil {
		t.Errorf("got %s", calls)
	}
}

func TestALongReplyIsStreamedUnasked(t *testing.T) {
	server := adaptertest.Serve(api, adaptertest.Turn{Text: "At length."})
	defer server.Close()
	model := anthropictool.NewModel(newClient(server.URL), "claude")
	model.Params.MaxTokens = 64000
	if reply, err := model.Generate(t.Context(), agent.Prompt{}); err != nil || reply.Message.Text != "At length." {
		t.Errorf("got %q, %v", reply.Message.Text, err)
	}
}

func TestParamsHoldTheDefinitionExactly(t *testing.T) {
	tool := new(adaptertest.Kit).Tools()[0]
	tool.Examples = []json.RawMessage{[]byte(`{"max bytes":9007199254740993}`)}
	set, err := runtime.NewToolset([]*runtime.Tool{tool})
	if err != nil {
		t.Fatal(err)
	}
	tools, err := anthropictool.NewTools(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	lowered, _ := dialect.Lower(dialect.Anthropic, []*runtime.Tool{tool})
	var want map[string]json.RawMessage
	if err := json.Unmarshal(lowered.Definitions[0], &want); err != nil || len(want) != 5 {
		t.Fatalf("got %s, %v", want, err)
	}
	sent, err := json.Marshal(tools.Params()[0])
	for key, value := range want {
		if !strings.Contains(string(sent), `"`+key+`":`+string(value)) {
			t.Errorf("%s lacks %s: %v", sent, value, err)
		}
	}
}

func TestProblems(t *testing.T) { adaptertest.LeavesOut(t, anthropictool.NewTools) }
