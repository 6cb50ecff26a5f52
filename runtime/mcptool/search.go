package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/searchtool"
	"github.com/toolgen-dev/toolgen/runtime/search"
)

const (
	callName = "call_tool"

	callSchema = `{"type":"object","properties":{"name":{"type":"string","description":"The tool's name."},` +
		`"arguments":{"type":"object","description":"Its arguments, as its inputSchema describes them.","additionalProperties":true}},"required":["name"]}`
	foundSchema = `{"type":"object","properties":{"tools":{"type":"array","items":{"type":"object","properties":{` +
		`"name":{"type":"string"},"description":{"type":"string"},"inputSchema":{"type":"object"}},"required":["name","description","inputSchema"]}}},"required":["tools"]}`
)

// A searcher stands before a service, and lists search_tools and call_tool in place of its deferred tools.
// It makes a request for call_tool one for the tool that it names, so all that follows is as for any call.
type searcher struct {
	*service
	index  search.Index
	tool   *runtime.Tool
	marked atomic.Bool // some caller has a tool that is marked as deferred
}

// newSearcher takes the tools that are at hand.
func newSearcher(s *service, embed search.Embedder, tools []*runtime.Tool) (*searcher, error) {
	for _, name := range []string{searchtool.Name, callName} {
		if s.taken[name] {
			return nil, fmt.Errorf("the server has a tool named %q already, and Search needs the name; rename it, or give the server one toolset with Search", name)
		}
	}
	x := &searcher{service: s, index: search.Index{Embed: embed}}
	x.marked.Store(slices.ContainsFunc(tools, isMarked))
	x.tool = searchtool.New(runtime.Tool{
		Name: searchtool.Name, OutputSchema: json.RawMessage(foundSchema),
		Description: "Finds this server's other tools, and gives the best first, each with the schema of its arguments. Run one with " + callName + ".",
	}, x.find)
	return x, nil
}

func isMarked(tool *runtime.Tool) bool { return tool.Config.Deferred != nil && *tool.Config.Deferred }

// deferred returns the caller's tools that are not listed. One that has the name of either of the two is among them.
func (x *searcher) deferred(ctx context.Context) []*runtime.Tool {
	tools, err := x.set.Tools(ctx)
	if err != nil && ctx.Err() == nil {
		x.logger.WarnContext(ctx, "some tools cannot be found", "error", masked(err))
	}
	if slices.ContainsFunc(tools, isMarked) {
		x.marked.Store(true)
	}
	all := !x.marked.Load()
	return slices.DeleteFunc(tools, func(tool *runtime.Tool) bool {
		return !isMarked(tool) && (!all || tool.Config.Deferred != nil) && tool.Name != searchtool.Name && tool.Name != callName
	})
}

func (x *searcher) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer x.survive(ctx, method, &result, &err)
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			return x.list(ctx, method, req, next)
		case *mcp.CallToolRequest:
			if req.Params.Name == searchtool.Name {
				return x.search(ctx, req), nil
			}
			if req.Params.Name != callName {
				break
			}
			if err := x.unwrap(x.scoped(ctx, req, req.Params.RequestState), req.Params); err != nil {
				challenge(ctx, err)
				return failed(masked(err).Error()), nil
			}
		}
		return next(ctx, method, req)
	}
}

// list joins the server's pages, as most would be empty.
func (x *searcher) list(ctx context.Context, method string, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	unlisted := map[string]bool{}
	if ctx.Value(probeKey{}) == nil {
		for _, tool := range x.deferred(x.scoped(ctx, req, "")) {
			unlisted[tool.Name] = true
		}
	}
	tools := []*mcp.Tool{
		define(x.tool, true),
		{Name: callName, Description: "Runs a tool that " + searchtool.Name + " has found.", InputSchema: json.RawMessage(callSchema)},
	}
	offerTasks(ctx, tools[1])
	if req.Params == nil {
		req.Params = &mcp.ListToolsParams{}
	}
	for {
		result, err := next(ctx, method, req)
		page, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok {
			return result, err
		}
		tools = append(tools, slices.DeleteFunc(page.Tools, func(tool *mcp.Tool) bool { return unlisted[tool.Name] })...)
		if req.Params.Cursor = page.NextCursor; page.NextCursor == "" {
			page.Tools = tools
			return page, nil
		}
	}
}

func (x *searcher) search(ctx context.Context, req *mcp.CallToolRequest) *mcp.CallToolResult {
	ctx, release := untilShutdown(x.scoped(ctx, req, ""))
	defer release()
	found, err := x.tool.Invoke(ctx, req.Params.Arguments)
	if failure, ok := errors.AsType[*runtime.CallError](err); ok && failure.Kind == runtime.Panic {
		x.logPanic(ctx, searchtool.Name, failure.PanicText())
	}
	if err != nil {
		return failed(masked(err).Error())
	}
	return &mcp.CallToolResult{StructuredContent: found.JSON, Content: []mcp.Content{&mcp.TextContent{Text: found.Text()}}}
}

func (x *searcher) find(ctx context.Context, query string, limit int) (runtime.Result, error) {
	type entry struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
	}
	entries := []entry{}
	for _, tool := range x.index.Find(ctx, x.deferred(ctx), query, limit) {
		entries = append(entries, entry{tool.Name, tool.Description, asObject(tool.InputSchema)})
	}
	found, err := json.Marshal(map[string][]entry{"tools": entries})
	return runtime.Result{JSON: found}, err
}

// unwrap gives a request for call_tool the name and arguments of the real tool. It changes them in place, for [LogCalls] to read.
// Other keys are ignored, as some clients add their own, unless the tool takes them: it must not run without those.
func (x *searcher) unwrap(ctx context.Context, params *mcp.CallToolParamsRaw) error {
	var given map[string]json.RawMessage
	var name string
	if json.Unmarshal(params.Arguments, &given) != nil || json.Unmarshal(given["name"], &name) != nil || name == "" {
		return fmt.Errorf("%s: name: want the name of a tool that %s has found", callName, searchtool.Name)
	}
	params.Name, params.Arguments = name, given["arguments"]
	if params.Arguments == nil || string(params.Arguments) == "null" {
		params.Arguments = json.RawMessage("{}")
	}
	tool, err := x.set.Lookup(ctx, name)
	if err != nil {
		return err
	}
	delete(given, "name")
	delete(given, "arguments")
	if len(given) == 0 {
		return nil
	}
	takes := parse(tool.InputSchema).Get("properties")
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if takes.Get(key) != nil && !slices.Contains(x.dropped, key) {
			return fmt.Errorf(`%s: %s: the tool's arguments go inside "arguments"`, callName, key)
		}
	}
	return nil
}
