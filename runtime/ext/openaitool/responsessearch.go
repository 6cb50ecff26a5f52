package openaitool

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// The Responses API has a tool_search that the client runs. The model calls it with an item of its own kind,
// and the item that answers holds the definitions. To the agent it is a call of the search tool like any other.

type loading = adapter.Loading[responses.ToolUnionParam]

// MaxTools implements [agent.ToolLimit].
func (m *ResponsesModel) MaxTools() int {
	return adapter.RoomFor(responsesFormat.Dialect, len(m.Params.Tools))
}

// searchesNatively goes by the model's name, as a server of other models may drop a kind of tool that it does not know and say nothing.
func (m *ResponsesModel) searchesNatively(prompt agent.Prompt) bool {
	if prompt.SearchTool == nil || slices.ContainsFunc(m.Params.Tools, func(tool responses.ToolUnionParam) bool { return tool.OfToolSearch != nil }) {
		return false
	}
	if m.ToolSearch != nil {
		return *m.ToolSearch
	}
	return strings.HasPrefix(m.Params.Model, "gpt") && !strings.HasPrefix(m.Params.Model, "gpt-oss")
}

// arrange returns a prompt's turns and tools for a request with tool_search, or for one without.
func arrange(prompt agent.Prompt, tools *adapter.Tools[responses.ToolUnionParam], native bool) ([]runtime.Message, loading) {
	if !native {
		turns := adapter.Conversation(withoutSearchItems(prompt.Messages), responsesProvider, tools.Set)
		if prompt.SearchTool != nil || slices.ContainsFunc(prompt.Messages, hasSearchItem) {
			dropNamespaces(turns, tools, nil)
		}
		return turns, tools.Plain(prompt)
	}
	turns := adapter.Conversation(prompt.Messages, responsesProvider, tools.Set)
	loaded := tools.Load(prompt, turns, func(turn runtime.Message, call runtime.Call) bool {
		if call.Name == prompt.SearchTool.Name {
			return slices.ContainsFunc(readItems(turn.Raw), func(item adapter.Fields) bool { return isSearchItem(item) && item.Text("call_id") == call.ID })
		}
		return turn.Raw != nil // a rebuilt call lacks the namespace that the API gives a loaded function
	})
	search := loaded.Listed[loaded.Search].OfFunction
	loaded.Listed[loaded.Search] = responses.ToolUnionParam{OfToolSearch: &responses.ToolSearchToolParam{
		Execution: responses.ToolSearchToolExecutionClient, Description: search.Description, Parameters: search.Parameters,
	}}
	dropNamespaces(turns, tools, loaded.IsDeferred)
	return turns, loaded
}

func readItems(raw json.RawMessage) []adapter.Fields {
	return adapter.Fields{"items": raw}.Objects("items")
}

func isSearchItem(item adapter.Fields) bool {
	return item.Text("type") == "tool_search_call" && item.Text("execution") != "server"
}

func hasSearchItem(message runtime.Message) bool {
	return bytes.Contains(message.Raw, []byte(`"tool_search_call"`)) && slices.ContainsFunc(readItems(message.Raw), isSearchItem)
}

// withoutSearchItems has the turns that used tool_search rebuilt, with calls of a function.
func withoutSearchItems(messages []runtime.Message) []runtime.Message {
	if !slices.ContainsFunc(messages, hasSearchItem) {
		return messages
	}
	messages = slices.Clone(messages)
	for i, message := range messages {
		if hasSearchItem(message) {
			messages[i].Raw = nil
		}
	}
	return messages
}

// dropNamespaces is for the calls of functions that a search had loaded, and that this request does not load so.
// The API gives such a function a namespace of its own name.
func dropNamespaces(turns []runtime.Message, tools *adapter.Tools[responses.ToolUnionParam], isDeferred map[string]bool) {
	for i, turn := range turns {
		if !bytes.Contains(turn.Raw, []byte(`"namespace"`)) {
			continue
		}
		items := readItems(turn.Raw)
		for _, item := range items {
			if name := item.Text("name"); item.Text("namespace") == name && !isDeferred[tools.Restore(runtime.Call{Name: name}).Name] {
				delete(item, "namespace")
			}
		}
		turns[i].Raw, _ = json.Marshal(items) // they have just been read
	}
}

// withSearchOutputs puts the answers to tool_search in the place of the outputs that were made of their outcomes.
func withSearchOutputs(items responses.ResponseInputParam, tools loading) (answered responses.ResponseInputParam) {
	if len(tools.Results) == 0 {
		return items
	}
	number := 0
	var notes responses.ResponseInputParam // which wait for the turn's last output
	for _, item := range items {
		if output := item.OfFunctionCallOutput; output == nil {
			answered, notes = append(answered, notes...), nil
		} else {
			if loaded, isSearch := tools.Results[number]; isSearch {
				if item = searchOutput(output.CallID.Value, loaded.Tools); loaded.Note != "" {
					notes = append(notes, responses.ResponseInputItemParamOfMessage("The search gave: "+loaded.Note, responses.EasyInputMessageRoleUser))
				}
			}
			number++
		}
		answered = append(answered, item)
	}
	return append(answered, notes...)
}

func searchOutput(callID string, tools []responses.ToolUnionParam) responses.ResponseInputItemUnionParam {
	output := &responses.ResponseToolSearchOutputItemParam{
		CallID:    openai.String(callID),
		Execution: responses.ResponseToolSearchOutputItemParamExecutionClient, Status: responses.ResponseToolSearchOutputItemParamStatusCompleted,
	}
	// The type of the elements differs between releases of the SDK. An empty list is sent too, so it must not be nil.
	output.Tools = slices.Grow(output.Tools, len(tools)+1)[:len(tools)]
	for i, tool := range tools {
		deferred := *tool.OfFunction
		deferred.DeferLoading = openai.Bool(true)
		output.Tools[i].OfFunction = &deferred
	}
	return responses.ResponseInputItemUnionParam{OfToolSearchOutput: output}
}

// sentCall returns the call that an item of a reply makes. search is the name of the tool that tool_search stands for, if any.
func sentCall(item responses.ResponseOutputItemUnion, search string) (call runtime.Call, ok bool) {
	call = runtime.Call{ID: item.CallID, Name: item.Name, Args: json.RawMessage(item.Arguments.OfString)}
	switch {
	case item.Type == "tool_search_call" && search != "" && item.Execution != "server":
		call.Name = search
	case item.Type != "function_call":
		return call, false
	}
	if raw := item.JSON.Arguments.Raw(); adapter.IsObject([]byte(raw)) {
		call.Args = json.RawMessage(raw)
	}
	return call, true
}
