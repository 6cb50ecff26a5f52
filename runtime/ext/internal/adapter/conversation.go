package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// portableID matches the ids of calls that every provider takes.
var portableID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

var errNoResult = errors.New("the call has no result")

// Conversation returns messages in a shape that every provider accepts. It begins with the user and does not end with
// the assistant, no message is empty, no two in a row are the user's, and each call is answered in the next message.
//
// Raw is left only on the provider's own turns. The calls of the others are translated, and their arguments are objects.
func Conversation(messages []runtime.Message, provider string, tools *dialect.Set) []runtime.Message {
	c := conversation{provider: provider, tools: tools, ids: map[string]bool{}}
	for i := 0; i < len(messages); i++ {
		switch message := messages[i]; message.Role {
		case runtime.RoleAssistant:
			var outcomes []runtime.Outcome
			for len(message.Calls) > 0 && i+1 < len(messages) && messages[i+1].Role == runtime.RoleTool {
				i++
				outcomes = append(outcomes, messages[i].Outcomes...)
			}
			c.assistant(message, outcomes)
		case runtime.RoleTool: // its calls were trimmed from the history
			for _, outcome := range message.Outcomes {
				c.say(runtime.RoleUser, fmt.Sprintf("An earlier call of %s gave: %s", outcome.Call.Name, outcome.Text))
			}
		default:
			c.say(runtime.RoleUser, message.Text)
		}
	}
	if len(c.messages) == 0 || c.messages[0].Role != runtime.RoleUser {
		c.messages = slices.Insert(c.messages, 0, runtime.Message{Role: runtime.RoleUser, Text: "Begin."})
	}
	if c.messages[len(c.messages)-1].Role == runtime.RoleAssistant {
		c.say(runtime.RoleUser, "Continue.")
	}
	return c.messages
}

type conversation struct {
	provider string
	tools    *dialect.Set
	messages []runtime.Message
	ids      map[string]bool
}

func (c *conversation) say(role runtime.Role, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if last := len(c.messages) - 1; last >= 0 && c.messages[last].Role == role && c.messages[last].Raw == nil {
		c.messages[last].Text += "\n\n" + text
		return
	}
	c.messages = append(c.messages, runtime.Message{Role: role, Text: text})
}

func (c *conversation) assistant(message runtime.Message, outcomes []runtime.Outcome) {
	if strings.TrimSpace(message.Text) == "" {
		message.Text = ""
	}
	if message.Provider != c.provider || len(message.Raw) == 0 {
		message.Raw = nil
	}
	if len(message.Calls) == 0 {
		if message.Raw != nil && message.Text != "" {
			c.messages = append(c.messages, message)
		} else {
			c.say(runtime.RoleAssistant, message.Text)
		}
		return
	}
	answers := pair(message.Calls, outcomes)
	message.Calls = slices.Clone(message.Calls)
	for i, call := range message.Calls {
		if message.Raw == nil {
			message.Calls[i] = c.rebuild(call)
			answers[i].Call.ID = message.Calls[i].ID
		}
		c.ids[message.Calls[i].ID] = true
	}
	c.messages = append(c.messages, message, runtime.Message{Role: runtime.RoleTool, Outcomes: answers})
}

func (c *conversation) rebuild(call runtime.Call) runtime.Call {
	call.Args = Arguments(call.Args)
	call = c.tools.Translate(call)
	for n := len(c.ids); c.ids[call.ID] || !portableID.MatchString(call.ID); n++ {
		call.ID = fmt.Sprintf("call%05d", n)
	}
	if !IsObject(call.Args) { // the call's outcome says what was wrong with them
		call.Args = json.RawMessage(noArguments)
	}
	return call
}

// pair returns one outcome for each call, in the calls' order.
func pair(calls []runtime.Call, outcomes []runtime.Outcome) []runtime.Outcome {
	byID := map[string][]runtime.Outcome{}
	for _, outcome := range outcomes {
		byID[outcome.Call.ID] = append(byID[outcome.Call.ID], outcome)
	}
	answers := make([]runtime.Outcome, len(calls))
	for i, call := range calls {
		if found := byID[call.ID]; len(found) > 0 {
			answers[i], byID[call.ID] = found[0], found[1:]
		}
		if answers[i].Call = call; answers[i].Text == "" {
			answers[i].Err, answers[i].Text = errNoResult, errNoResult.Error()
		}
	}
	return answers
}
