package mcptool

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// 2025-11-25 has fields for tasks that the SDK's types lack. Only Handler and ServeStdio can read them, so only those offer them.

// metaAsked marks a call that came with the field "task".
const metaAsked = "toolgen/task"

func mayAskForTask(data []byte) bool { return bytes.Contains(data, []byte(`"task"`)) }

// markTask moves a call's field "task" to where the SDK keeps it, and reports whether it had one.
func markTask(req *jsonrpc.Request) bool {
	if req.Method != "tools/call" || !mayAskForTask(req.Params) {
		return false
	}
	var params map[string]json.RawMessage
	if json.Unmarshal(req.Params, &params) != nil || !bytes.HasPrefix(params["task"], []byte("{")) {
		return false
	}
	meta := map[string]json.RawMessage{}
	if given := params["_meta"]; given != nil && string(given) != "null" && json.Unmarshal(given, &meta) != nil {
		return false
	}
	meta[metaAsked] = json.RawMessage("true")
	params["_meta"], _ = json.Marshal(meta) // both were JSON before
	req.Params, _ = json.Marshal(params)
	return true
}

// A taskOffer collects what the toolsets of a server can do as tasks.
type taskOffer struct {
	made  bool
	tools map[*mcp.Tool]bool
}

type taskOfferKey struct{}

// offerTasks notes that a toolset has answered the request, with those tools.
func offerTasks(ctx context.Context, tools ...*mcp.Tool) {
	if o, ok := ctx.Value(taskOfferKey{}).(*taskOffer); ok {
		o.made = true
		for _, tool := range tools {
			o.tools[tool] = true
		}
	}
}

type (
	olderInitialize struct {
		*mcp.InitializeResult
		Capabilities olderCapabilities `json:"capabilities"`
	}
	olderCapabilities struct {
		*mcp.ServerCapabilities
		Tasks json.RawMessage `json:"tasks"`
	}
	olderList struct {
		*mcp.ListToolsResult
		Tools []olderTool `json:"tools"`
	}
	olderTool struct {
		*mcp.Tool
		Execution json.RawMessage `json:"execution,omitempty"`
	}
)

// announceTasks adds the fields. It comes before the host's middleware, which thus sees only the SDK's types.
func announceTasks(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method != "initialize" && method != "tools/list" || ctx.Value(taskOfferKey{}) != nil || ctx.Value(requestLimitKey{}) == nil {
			return next(ctx, method, req)
		}
		o := &taskOffer{tools: map[*mcp.Tool]bool{}}
		result, err := next(context.WithValue(ctx, taskOfferKey{}, o), method, req)
		if err != nil || !o.made {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			if result.ProtocolVersion == lastWithSessions {
				return olderInitialize{result, olderCapabilities{result.Capabilities, json.RawMessage(`{"cancel":{},"requests":{"tools":{"call":{}}}}`)}}, nil
			}
		case *mcp.ListToolsResult:
			if list, ok := req.(*mcp.ListToolsRequest); ok && list.ProtocolVersion() == lastWithSessions {
				return o.list(result), nil
			}
		}
		return result, nil
	}
}

func (o *taskOffer) list(page *mcp.ListToolsResult) olderList {
	list := olderList{page, make([]olderTool, len(page.Tools))}
	for i, tool := range page.Tools {
		if list.Tools[i].Tool = tool; o.tools[tool] {
			list.Tools[i].Execution = json.RawMessage(`{"taskSupport":"optional"}`)
		}
	}
	return list
}
