package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A model whose client has no tasks gets the result of a call that waits from the tool laterTool, or by making the same call again.

const laterTool = "get_call_result"

func defineLaterTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        laterTool,
		Description: "Gets the result of an earlier call that had to wait, such as for someone's approval, or says that it still waits. It never makes the call again.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"id":{"type":"string","description":"The id that the call gave."}},"required":["id"]}`),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}
}

// offersLater reports whether the client is offered laterTool on account of tool, which is known to wait for others.
func (c *call) offersLater(ctx context.Context, tool *runtime.Tool) bool {
	is := func(policy *bool) bool { return policy != nil && *policy }
	if c.tasks.kept == nil || !is(tool.Config.Approval) && !is(tool.Config.External) || c.takesTasks() || c.hasOwnLater() {
		return false
	}
	request := runtime.Request{Tool: tool.Name, Args: json.RawMessage("{}"), Approval: is(tool.Config.Approval), External: is(tool.Config.External)}
	return c.waitsFor(ctx, store.Request{Request: request, Scope: runtime.ScopeOf(ctx), Requester: callerName(ctx), Status: store.Pending}, false) != ""
}

// hasOwnLater reports whether a tool of the host's has the name.
func (s *service) hasOwnLater() bool {
	_, registered := s.registered.Load(laterTool)
	return registered || s.taken[laterTool]
}

// listLater adds laterTool to the last page of tools, if the client has a use for it.
func (c *call) listLater(ctx context.Context, page *mcp.ListToolsResult, visible map[string]*runtime.Tool) {
	if page.NextCursor != "" || slices.ContainsFunc(page.Tools, func(tool *mcp.Tool) bool { return tool.Name == laterTool }) {
		return
	}
	for _, tool := range visible {
		if c.offersLater(ctx, tool) {
			page.Tools = append(page.Tools, defineLaterTool())
			return
		}
	}
}

func (s *service) callLater(ctx context.Context, method string, req *mcp.CallToolRequest, next mcp.MethodHandler) (mcp.Result, error) {
	var args struct{ ID string }
	if json.Unmarshal(req.Params.Arguments, &args) != nil || args.ID == "" {
		return failed(laterTool + ": id must be the string that the call gave"), nil
	}
	own, release := untilShutdown(s.scoped(ctx, req, args.ID))
	defer release()
	c := s.newCall(req)
	t, err := c.open(own, args.ID)
	if err == nil {
		return c.resumeTask(own, t), nil
	}
	if errors.Is(err, errNoTask) {
		if result, err := next(ctx, method, req); err == nil { // another toolset has it
			return result, nil
		}
		err = errors.New("you have no call with that id; it may have expired")
	}
	return failed(fmt.Sprintf("%s: %v", laterTool, masked(err))), nil
}

// waits tells the model that its call waits for someone else, and how to get the result.
func (c *call) waits(ctx context.Context, s *standing) (*mcp.CallToolResult, error) {
	text := fmt.Sprintf("%s: the call has no result yet. It is kept, waits for %s, and goes on by itself. Tell the user. To get its result later, ", s.Tool, s.waitsFor)
	if s.Repeat != "" {
		if err := c.tasks.repeats.Put(ctx, runtime.ScopeOf(ctx), s.Repeat, store.Value{Data: []byte(s.ID), Expires: s.Expires}); err != nil {
			return nil, err
		}
	}
	if s.Repeat == "" || c.offersLater(ctx, c.tool) {
		return failed(fmt.Sprintf("%scall %s with the id %q. Do not make the call again.", text, laterTool, s.ID)), nil
	}
	return failed(text + "make the same call with exactly the same arguments, which will not carry it out twice."), nil
}

// repeatKey is the same for the same call of the same caller, in any order of keys. It is empty if the caller will not be known again.
func (c *call) repeatKey(ctx context.Context) string {
	if strings.HasPrefix(runtime.ScopeOf(ctx), requestScope) {
		return ""
	}
	call, _ := json.Marshal([]any{runtime.CallerOf(ctx).Subject, c.tool.Name, untyped(c.req.Params.Arguments)}) // it was JSON before
	return digest(string(call))
}

// repeated answers a call whose model has been told that the same one waits, and has not had its result. For any other it returns nil.
func (c *call) repeated(ctx context.Context) *mcp.CallToolResult {
	key := c.repeatKey(ctx)
	if key == "" {
		return nil
	}
	id, err := c.tasks.repeats.Get(ctx, runtime.ScopeOf(ctx), key)
	var t *task
	if id != nil {
		t, err = c.open(ctx, string(id.Data))
	}
	switch {
	case err != nil && !errors.Is(err, errNoTask):
		return c.refuse(err)
	case t == nil:
		return nil
	}
	result := c.awaitCall(ctx, t, false)
	if result.RequestState == "" {
		note := fmt.Sprintf("[this is about the same call, made at %s; it has not been made a second time]", t.Created.Format(time.RFC3339))
		result.Content = append(result.Content, &mcp.TextContent{Text: note})
	}
	return result
}

// forgetRepeat makes the same call a new one again, as the model has the result.
func (c *call) forgetRepeat(ctx context.Context, t *task) {
	if t.Repeat == "" {
		return
	}
	err := c.tasks.repeats.Update(ctx, runtime.ScopeOf(ctx), t.Repeat, func(old *store.Value) (*store.Value, error) {
		if old != nil && string(old.Data) == t.ID {
			old.Expires = time.Now()
			return old, nil
		}
		return nil, nil
	})
	if err != nil {
		c.logger.WarnContext(ctx, "the same call will get this result once more", "tool", t.Tool, "error", masked(err))
	}
}
