package anthropictool_test

import (
	"encoding/json"
	"strconv"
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

func TestEncodedTwice(t *testing.T) { adaptertest.Both(t, "tag", api, adaptertest.EncodedTwice) }

func TestAStreamThatStrays(t *testing.T) {
	event := func(kind, rest string) string {
		return "event: " + kind + "\ndata: {\"type\":\"" + kind + `"` + rest + "}\n\n"
	}
	input := func(text string) string {
		return event("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":`+strconv.Quote(text)+`}`)
	}
	start := event("message_start", `,"message":{"content":[]}`) +
		event("content_block_start", `,"index":0,"content_block":{"type":"tool_use","id":"a","name":"tag","input":{}}`)
	closed := event("content_block_stop", `,"index":0`)
	for name, c := range map[string]struct{ body, want string }{
		"no stop reason":  {input(`{"labels":{}}`) + closed, `tag {"labels":{}}`},
		"{} first":        {input(`{}`) + input(`{"labels":{}}`) + closed, `tag {"labels":{}}`},
		"half a call":     {input(`{"labels"`) + closed, ""},
		"a block is open": {"", ""},
	} {
		adaptertest.Streamed(t, name, api, func(t *adaptertest.Trial) {
			t.Play(adaptertest.Turn{Body: start + c.body + event("message_stop", "")}, adaptertest.Turn{Text: "Done."})
			if _, err := t.Try(); (err != nil) != (c.want == "") {
				t.Errorf("got %v", err)
			}
			t.Equal("calls", []string{strings.Join(t.Ran(), "")}, c.want)
		})
	}
}

func TestImagesPastTheLimitsOfARequest(t *testing.T) {
	pictures := func(from, to int) (media []runtime.Media) {
		for width := from; width <= to; width++ {
			media = append(media, adaptertest.Picture(width))
		}
		return media
	}
	adaptertest.Streamed(t, "the newest are kept", api, func(t *adaptertest.Trial) {
		t.Equal("a side", t.Show(pictures(8000, 8001)), "1")
		t.Equal("a side among many", t.Show(pictures(2000, 2001), pictures(1, 20)), "1", "20")
		t.Equal("the count", t.Show(pictures(1, 10), pictures(11, 105)), "5", "95")
		heavy := pictures(1, 7)
		for i := range heavy {
			heavy[i].Data = append(heavy[i].Data, make([]byte, 3.5e6)...)
		}
		t.Equal("the bytes", t.Show(heavy[:3], heavy[3:]), "1", "4")
	})
}

func TestCacheWrites(t *testing.T) { adaptertest.Both(t, "messages", api, adaptertest.CacheWrites) }

func TestOnlyARequestWithToolsIsCached(t *testing.T) {
	talk := []runtime.Message{{Role: runtime.RoleUser, Text: "Hi."}, {Role: runtime.RoleAssistant, Text: "Hello."}, {Role: runtime.RoleUser, Text: "Bye."}}
	tools := new(adaptertest.Kit).Tools()
	for want, prompt := range map[int]agent.Prompt{0: {Instructions: "Be brief.", Messages: talk}, 2: {Tools: tools}} {
		server := adaptertest.Serve(api, adaptertest.Turn{})
		_, err := api.Model(server.URL).Generate(t.Context(), prompt)
		server.Close()
		if err != nil || strings.Count(server.Requests()[0].String(), "cache_control") != want {
			t.Errorf("got %s, %v; want %d marks", server.Requests(), err, want)
		}
	}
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
