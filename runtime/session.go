package runtime

import (
	"context"
	"encoding/json"
)

// A Session is what a tool may know of the conversation that called it. An agent
// fills it in for each step; a host with its own loop uses [WithSession].
type Session struct {
	ID string
	// Step counts the model's turns, from 1.
	Step int
	// Usage is what the run has spent so far.
	Usage Usage
	// Messages is the conversation so far. It must not be changed.
	Messages []Message
	// Memory is nil if the agent has none.
	Memory Memory
	// Dependencies is whatever the host gave the agent. [Provide] is the typed way to the same end.
	Dependencies any
}

// WithSession returns a context whose calls see s.
func WithSession(ctx context.Context, s Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, &s)
}

// Session returns the conversation that the call belongs to, or the zero Session.
func (c *Context) Session() Session {
	s, _ := c.Value(sessionKey{}).(*Session)
	return valueOr(s, Session{})
}

// Usage counts a model's tokens.
type Usage struct {
	// InputTokens includes CachedTokens, which the provider read from its prompt cache.
	InputTokens  int `json:"input_tokens"`
	CachedTokens int `json:"cached_tokens"`
	// OutputTokens includes the model's reasoning.
	OutputTokens int `json:"output_tokens"`
}

// A Role says who a message is from.
type Role string

// The roles in a conversation.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// A Message is one turn of a conversation.
type Message struct {
	Role Role
	Text string
	// Calls are the calls that an assistant's turn makes.
	Calls []Call
	// Outcomes answer the previous turn's calls, in a tool's turn.
	Outcomes []Outcome
	// Raw is an assistant's turn as Provider sent it. It goes back to the same provider, mended if its server strayed.
	// An agent drops it from a conversation in which it masks a secret.
	Provider string
	Raw      json.RawMessage
	// View is set on an assistant's turn for which an agent left out more of the conversation than before.
	View *View
}

// A View says what a model read of the messages before its turn. It holds for later turns too, until one has another.
// It counts back from its own message, so it stays true if a host drops a conversation's first messages.
type View struct {
	// Sent is how many messages the model read, and Whole how many of the last of those kept their results.
	Sent  int `json:"sent"`
	Whole int `json:"whole"`
	// Limit, unless it is zero, is the bytes to which each result in the very last was cut.
	Limit int `json:"limit,omitempty"`
	// Summary stands for the messages that were not sent.
	Summary string `json:"summary,omitempty"`
}

// A Memory keeps facts from one run to the next, apart for each owner: see [OwnerOf].
type Memory interface {
	// Remember stores text under key, in place of what was there.
	Remember(ctx context.Context, key, text string) error
	// Recall returns at most limit facts that share words with query, the best first.
	// An empty query gives the newest.
	Recall(ctx context.Context, query string, limit int) ([]Fact, error)
	// Forget removes the fact under key, if there is one.
	Forget(ctx context.Context, key string) error
}

// A Fact is one entry of a [Memory].
type Fact struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}
