package anthropictool_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

// A talk is one conversation, which is stored between its turns.
type talk struct {
	*testing.T
	prompt agent.Prompt
	// The server gives refusal to a request whose thinking is refuses.
	refusal, refuses string
}

// turn returns, for each of its requests, which of the earlier turns were sent with their thinking.
func (c *talk) turn() (requests []string) {
	c.Helper()
	own := api
	own.Check = func(request adaptertest.JSON) adaptertest.Faults {
		var thinking []int
		for i, message := range request.List("messages") {
			if message.Contains("thinking") {
				thinking = append(thinking, i/2)
			}
		}
		requests = append(requests, fmt.Sprint(thinking))
		faults := check(request)
		faults.If(strings.Contains(request.String(), "toolgen"), "an unknown block")
		faults.If(fmt.Sprint(thinking) == c.refuses, "%s", c.refusal)
		return faults
	}
	server := adaptertest.Serve(own, adaptertest.Turn{Text: "<Yes>"})
	defer server.Close()
	c.prompt.Messages = append(c.prompt.Messages, runtime.Message{Role: runtime.RoleUser, Text: "And?"})
	reply, err := api.Model(server.URL).Generate(c.Context(), c.prompt)
	if err != nil {
		c.Fatal(err)
	}
	stored, err := json.Marshal(append(c.prompt.Messages, reply.Message))
	if c.prompt.Messages = nil; err != nil || json.Unmarshal(stored, &c.prompt.Messages) != nil {
		c.Fatalf("cannot store %s: %v", stored, err)
	}
	return requests
}

func (c *talk) sends(want ...string) {
	c.Helper()
	if got := c.turn(); !slices.Equal(got, want) {
		c.Errorf("got the thinking of %s, want %s", got, want)
	}
}

func TestThinkingGoesBackFromTheLastChangeOn(t *testing.T) {
	tools := new(adaptertest.Kit).Tools()
	for name, change := range map[string]func(*agent.Prompt){
		"instructions": func(p *agent.Prompt) { p.Instructions = "Be kind." },
		"tools":        func(p *agent.Prompt) { p.Tools = tools[1:] },
		"a message":    func(p *agent.Prompt) { p.Messages[0].Text = "So?" },
	} {
		t.Run(name, func(t *testing.T) {
			c := talk{T: t, prompt: agent.Prompt{Instructions: "Be brief.", Tools: tools}}
			c.sends("[]")
			c.sends("[0]")
			change(&c.prompt)
			c.sends("[]")
			c.sends("[2]")
			c.prompt.Instructions, c.prompt.Tools, c.prompt.Messages[0].Text = "Be brief.", tools, "And?"
			c.sends("[]")
			c.sends("[4]")
		})
	}
}

func TestRefusedThinkingStaysOut(t *testing.T) {
	c := talk{T: t, prompt: agent.Prompt{Messages: []runtime.Message{{Role: runtime.RoleUser, Text: "Hello."}, {
		Role: runtime.RoleAssistant, Text: "Hi.", Provider: "anthropic",
		Raw: json.RawMessage(`[{"type":"thinking","thinking":"","signature":"old"},{"type":"text","text":"Hi."}]`),
	}}}}
	c.refusal, c.refuses = "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.", "[0]"
	c.sends("[0]", "[]")
	c.sends("[1]")
}

func TestThinkingGoesBackToAModelThatNeedsIt(t *testing.T) {
	c := talk{T: t}
	c.sends("[]")
	c.prompt.Instructions = "Be kind."
	c.refusal, c.refuses = "When `thinking` is enabled, a final `assistant` message must start with a thinking block", "[]"
	c.sends("[]", "[0]")
}

// The shared suite has the models that need their thinking back. Others refuse it once anything before it has changed.
func TestALongConversationSendsNoStaleThinking(t *testing.T) {
	unbound := regexp.MustCompile(`"cache_control":\{[^}]*\},?|\{"signature":[^}]*\},?`)
	adaptertest.Streamed(t, "bound", api, func(t *adaptertest.Trial) {
		answered, returned := map[string]bool{}, 0
		t.Refuse(func(request adaptertest.JSON) (faults adaptertest.Faults) {
			prefix := unbound.ReplaceAllString(request.At("tools").String(), "")
			for _, message := range request.List("messages") {
				if message.Contains("thinking") {
					returned++
					if !answered[prefix] {
						t.Errorf("stale thinking follows %s", prefix)
					}
				}
				prefix += unbound.ReplaceAllString(message.String(), "")
			}
			answered[prefix] = true
			return nil
		})
		t.PlayLong(60, 1, agent.Config{}, false)
		if returned < 30 { // it is left out only up to each change of the view
			t.Errorf("thinking came back only %d times", returned)
		}
	})
}
