package tooltest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// A Model is an [agent.Model] that gives the replies of a script, and needs no network.
type Model struct {
	mu      sync.Mutex
	replies []agent.Reply
	prompts []agent.Prompt
}

// Script returns a model that gives each of replies once, in order, and then fails.
func Script(replies ...agent.Reply) *Model { return &Model{replies: replies} }

// Say returns a reply that answers with text.
func Say(text string) agent.Reply { return agent.Reply{Message: runtime.Message{Text: text}} }

// CallTools returns a reply that calls tools. Each call is a name, and perhaps a space and its arguments:
//
//	tooltest.CallTools(`get_weather {"city": "Berlin"}`, "current_time")
func CallTools(calls ...string) agent.Reply {
	var reply agent.Reply
	for _, call := range calls {
		name, args, _ := strings.Cut(call, " ")
		reply.Message.Calls = append(reply.Message.Calls, runtime.Call{Name: name, Args: json.RawMessage(args)})
	}
	return reply
}

// Generate implements [agent.Model]. It streams a word at a time. The second call
// of the first reply gets the id "call_1_2", and so on, unless it has one.
func (m *Model) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	m.mu.Lock()
	m.prompts = append(m.prompts, prompt)
	turn := len(m.prompts)
	m.mu.Unlock()
	if turn > len(m.replies) {
		return agent.Reply{}, fmt.Errorf("the script has %d replies, and this is turn %d", len(m.replies), turn)
	}
	reply := m.replies[turn-1]
	reply.Message.Calls = slices.Clone(reply.Message.Calls)
	for i := range reply.Message.Calls {
		if call := &reply.Message.Calls[i]; call.ID == "" {
			call.ID = fmt.Sprintf("call_%d_%d", turn, i+1)
		}
	}
	if prompt.OnText != nil {
		for word := range strings.SplitAfterSeq(reply.Message.Text, " ") {
			prompt.OnText(word)
		}
	}
	return reply, nil
}

// Prompts returns what the model has been asked so far.
func (m *Model) Prompts() []agent.Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}
