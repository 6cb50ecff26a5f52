package moving

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newServer() *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "library"}, nil) }

func addEcho(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, sample Sample) (*mcp.CallToolResult, Sample, error) {
		return nil, sample, nil
	})
}

func connect(t *testing.T, server *mcp.Server) *mcp.ClientSession {
	near, far := mcp.NewInMemoryTransports()
	must(server.Connect(t.Context(), far, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil))
	t.Cleanup(func() { session.Close() })
	return session
}

func callMCP(t *testing.T, session *mcp.ClientSession, name, args string) (string, error) {
	result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)}))
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

// callEino runs one call in a tools node, as Eino's agents do.
func callEino(ctx context.Context, tools []tool.BaseTool, name, args string) (string, error) {
	node := must(compose.NewToolNode(ctx, &compose.ToolsNodeConfig{Tools: tools}))
	replies, err := node.Invoke(ctx, schema.AssistantMessage("", []schema.ToolCall{{ID: "1", Function: schema.FunctionCall{Name: name, Arguments: args}}}))
	if err != nil {
		return "", err
	}
	return replies[0].Content, nil
}

func TestFromSDK(t *testing.T) {
	before, after := newServer(), newServer()
	addBefore(before)
	if err := addAfter(before); err == nil || !strings.Contains(err.Error(), "already") {
		t.Errorf("adding a tool whose old form is still there: %v", err)
	}
	addEcho(after)
	if err := addAfter(after); err != nil {
		t.Fatal(err)
	}
	for _, server := range []*mcp.Server{before, after} {
		session := connect(t, server)
		if got, err := callMCP(t, session, "searchBooks", `{"word":"House"}`); got != `{"titles":["Bleak House","The House of Mirth"]}` {
			t.Errorf("got %s, %v", got, err)
		}
		if listed := must(json.Marshal(must(session.ListTools(t.Context(), nil)))); !strings.Contains(string(listed), "A word of the title.") {
			t.Errorf("the tag's description is not in %s", listed)
		}
	}
	if _, err := callMCP(t, connect(t, after), "echo", `{"title":"","year":1,"tags":[]}`); err != nil {
		t.Errorf("the tool that has not moved: %v", err)
	}
}

func TestFromEino(t *testing.T) {
	ctx := t.Context()
	before := []tool.BaseTool{must(lendBefore())}
	after := must(lendAfter(ctx, must(utils.InferTool("echo", "Echoes.", Echo)))).Tools

	for _, tools := range [][]tool.BaseTool{before, after} {
		if got, err := callEino(ctx, tools, "lend_book", `{"title":"Emma","weeks":2}`); got != "Emma is due in 2 weeks." {
			t.Errorf("got %q, %v", got, err)
		}
		shown := string(must(json.Marshal(must(must(tools[0].Info(ctx)).ToJSONSchema()))))
		for _, want := range []string{"The book's title.", "For how long.", `"minimum":1`, `"maximum":4`, `"required":["title","weeks"]`} {
			if !strings.Contains(shown, want) {
				t.Errorf("%s is not in %s", want, shown)
			}
		}
	}
	const tooLong = `{"title":"Emma","weeks":9}`
	if got, err := callEino(ctx, before, "lend_book", tooLong); got != "Emma is due in 9 weeks." {
		t.Errorf("Eino now enforces its tags: %q, %v", got, err)
	}
	if got, err := callEino(ctx, after, "lend_book", tooLong); !strings.Contains(got, "weeks: want a value from 1 to 4, got 9") {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := callEino(ctx, after, "echo", `{"title":"Emma"}`); err != nil {
		t.Errorf("the tool that has not moved: %v", err)
	}
}

// These are the rows of "What behaves differently" in docs/guides/moving.md.
func TestDifferences(t *testing.T) {
	const (
		refused = ""
		rest    = `"title":"Emma","year":1815,"tags":[]`
	)
	server := newServer()
	addEcho(server)
	session, eino := connect(t, server), []tool.BaseTool{must(utils.InferTool("echo", "Echoes.", Echo))}

	// Each want is a part of the echo.
	for _, row := range []struct{ name, args, sdk, eino, toolgen string }{
		{"required left out", `{"year":1815,"tags":[]}`, refused, `"title":""`, refused},
		{"pointer left out", `{"title":"Emma","tags":[]}`, refused, `"year":null`, `"year":null`},
		{"null for optional", `{` + rest + `,"copies":null}`, refused, "Emma", "Emma"},
		{"null for required slice", `{"title":"Emma","year":1815,"tags":null}`, `"tags":null`, `"tags":null`, refused},
		{"unknown key", `{` + rest + `,"author":"Austen"}`, refused, "Emma", refused},
		{"key in the wrong case", `{` + rest + `,"Copies":2}`, refused, `"copies":2`, refused},
		{"repeated key", `{` + rest + `,"copies":1,"copies":2}`, `"copies":2`, `"copies":2`, refused},
		{"quoted number", `{` + rest + `,"copies":"2"}`, refused, refused, `"copies":2`},
		{"none of the constants", `{` + rest + `,"binding":"ring"}`, "ring", "ring", refused},
		{"duration as number", `{` + rest + `,"keep":90}`, `"keep":90`, `"keep":90`, refused},
		{"duration as string", `{` + rest + `,"keep":"90s"}`, refused, refused, `"keep":"1m30s"`},
	} {
		expect := func(library, want, got string, err error) {
			if (err != nil) != (want == refused) || !strings.Contains(got, want) {
				t.Errorf("%s, %s: got %s, %v; want %q", row.name, library, got, err, want)
			}
		}
		got, err := callMCP(t, session, "echo", row.args)
		expect("go-sdk", row.sdk, got, err)
		got, err = callEino(t.Context(), eino, "echo", row.args)
		expect("Eino", row.eino, got, err)
		result, err := EchoTool().Invoke(t.Context(), []byte(row.args))
		expect("toolgen", row.toolgen, string(result.JSON), err)
	}
}
