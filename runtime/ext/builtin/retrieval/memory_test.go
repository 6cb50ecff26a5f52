package retrieval_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func (s site) keys(memory *runtime.Tool, args object) (keys []string) {
	s.Helper()
	for _, fact := range calltest.Call[struct{ Facts []struct{ Key string } }](s, memory, args).Facts {
		keys = append(keys, fact.Key)
	}
	return keys
}

var local = tooltest.Scope(runtime.Local)

func remember(key string) string {
	return fmt.Sprintf(`{"action": "remember", "key": %q, "text": "A fact."}`, key)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each of these hosts makes up a scope when it is given none.
func TestOnlyKnownCallersHaveAMemory(t *testing.T) {
	s := newSite(t)
	tools := []*runtime.Tool{s.tool("memory", nil)}
	set := must(runtime.NewToolset(tools))

	s.equal(toolcli.Run(t.Context(), set, []string{"call", "memory", remember("command")}, nil, io.Discard, t.Output()), 0)

	for key, scope := range map[string]string{"agent": runtime.Local, "private": "ada", "unknown": ""} {
		model := tooltest.Script(tooltest.CallTools("memory "+remember(key)), tooltest.Say("Noted."))
		_, err := must(agent.New(agent.Config{Name: "helper", Model: model, Tools: tools})).Run(runtime.WithScope(t.Context(), scope), "Remember.")
		s.equal(errors.Is(err, runtime.ErrNoOwner), scope == "")
	}

	server := mcp.NewServer(&mcp.Implementation{Name: "memory"}, nil)
	s.equal(mcptool.Add(server, set, mcptool.Config{}), nil)
	web := httptest.NewServer(mcptool.Handler(server, mcptool.HTTPConfig{}))
	defer web.Close()
	near, far := mcp.NewInMemoryTransports()
	defer must(server.Connect(t.Context(), far, nil)).Close()
	for i, transport := range []mcp.Transport{near, &mcp.StreamableClientTransport{Endpoint: web.URL}} {
		session := must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(), transport, nil))
		for _, args := range []string{remember(fmt.Sprint("mcp", i)), `{"action": "list"}`} {
			result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "memory", Arguments: json.RawMessage(args)}))
			if text := string(must(json.Marshal(result))); !result.IsError || !strings.Contains(text, "runtime.WithScope") {
				t.Errorf("an unknown client got %s", text)
			}
		}
		session.Close()
	}

	s.equal(s.keys(s.tool("memory", nil), object{"action": "list"}), []string{"agent", "command"})
}

func TestFactsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		memory := s.tool("memory", object{"ttl": "1h"})
		for _, keys := range [][]string{{"old", "renewed"}, {"renewed"}} {
			for _, key := range keys {
				tooltest.Call[object](t, memory, remember(key), local)
			}
			time.Sleep(40 * time.Minute)
		}
		s.equal(s.keys(memory, object{"action": "list"}), []string{"renewed"})
		s.equal(s.keys(memory, object{"action": "recall", "query": "fact"}), []string{"renewed"})
		s.equal(tooltest.Call[object](t, memory, remember("old"), local)["replaced"], false)
	})
}

func TestOthersFactsDoNotChangeARecall(t *testing.T) {
	s := newSite(t)
	memory := s.tool("memory", nil)
	for _, fact := range [][2]string{{"tea", "Green"}, {"b", "Cats"}, {"c", "Cats"}, {"d", "Rain"}, {"", "Snow"}} {
		s.call(memory, object{"action": "remember", "key": fact[0], "text": fact[1]})
	}
	for i := range 8 {
		s.equal(s.keys(memory, object{"action": "recall", "query": "tea cat fact"}), []string{"tea", "b", "c"})
		tooltest.Call[runtime.Result](t, memory, fmt.Sprintf(`{"action":"remember","key":"%d","text":"tea"}`, i), tooltest.Scope("bob"))
	}
}
