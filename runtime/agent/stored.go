package agent

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/envelope"
)

var runFormat = envelope.Format{Latest: 2, Foreign: runtime.ErrBatchForeign, Damaged: runtime.ErrBatchDamaged}

// A field added later must be omitted when empty, or old checksums would no longer match.
type storedRun struct {
	Version  int               `json:"version"`
	Agent    string            `json:"agent"`
	Session  string            `json:"session"`
	Kept     bool              `json:"kept,omitempty"`
	Typed    bool              `json:"typed,omitempty"`
	Messages []runtime.Message `json:"messages"`
	Earlier  int               `json:"earlier,omitempty"`
	Turns    int               `json:"turns"`
	Retries  int               `json:"retries,omitempty"`
	Usage    runtime.Usage     `json:"usage"`
	Cost     float64           `json:"cost,omitempty"`
	Output   string            `json:"output,omitempty"`
	Shown    []storedResult    `json:"shown,omitempty"`
	Batch    *runtime.Batch    `json:"batch,omitempty"`
	Secrets  []string          `json:"secrets,omitempty"`
	Sum      string            `json:"sum"`
}

// The JSON is in a string, where no database reorders it.
type storedResult struct {
	JSON    string          `json:"json"`
	Media   []runtime.Media `json:"media,omitempty"`
	Partial string          `json:"partial,omitempty"`
}

// MarshalJSON returns the run as versioned JSON. It holds the conversation, and the secret arguments while the run
// is paused. It holds neither the instructions nor any of the model's configuration, such as an API key.
//
// Of a result that was cut for the model, it holds only what the model read, so that outcome comes back with Text
// and no Result.JSON. The results of show_result and stop tools stay whole.
func (r Run) MarshalJSON() ([]byte, error) {
	stored := storedRun{
		Version: runFormat.Latest, Agent: r.agent, Session: r.session, Kept: r.kept, Typed: r.typed, Messages: compact(r.Messages), Earlier: r.earlier,
		Turns: r.turns, Retries: r.retries, Usage: r.Usage, Cost: r.Cost, Output: r.Output, Secrets: r.secrets,
	}
	if r.batch != nil {
		stored.Batch = r.batch.Compact()
	}
	for _, result := range r.Shown {
		stored.Shown = append(stored.Shown, storedResult{string(result.JSON), result.Media, result.Partial})
	}
	var err error
	if stored.Sum, err = stored.Checksum(); err != nil {
		return nil, err
	}
	return json.Marshal(stored)
}

func compact(messages []runtime.Message) []runtime.Message {
	messages = slices.Clone(messages)
	for i, message := range messages {
		messages[i].Outcomes = slices.Clone(message.Outcomes)
		for j, outcome := range message.Outcomes {
			messages[i].Outcomes[j] = outcome.Compact()
		}
	}
	return messages
}

// Checksum leaves out the batch, which has its own.
func (s storedRun) Checksum() (string, error) {
	paused := s.Batch != nil
	s.Sum, s.Batch = fmt.Sprint(paused), nil
	content, err := envelope.Content(s)
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
}

// UnmarshalJSON reads what MarshalJSON wrote, in this release or an earlier one.
// Its errors wrap [runtime.ErrBatchDamaged] or [runtime.ErrBatchForeign].
func (r *Run) UnmarshalJSON(data []byte) error {
	var s storedRun
	if err := runFormat.Open(data, &s); err != nil {
		return err
	}
	if s.Earlier < 0 || s.Earlier > len(s.Messages) {
		return fmt.Errorf("%w: the run lacks some of its messages", runtime.ErrBatchDamaged)
	}
	*r = Run{
		Output: s.Output, Messages: s.Messages, Usage: s.Usage, Cost: s.Cost,
		agent: s.Agent, session: s.Session, kept: s.Kept, typed: s.Typed, earlier: s.Earlier, turns: s.Turns, retries: s.Retries, batch: s.Batch,
		secrets: s.Secrets,
	}
	for _, result := range s.Shown {
		r.Shown = append(r.Shown, runtime.Result{JSON: json.RawMessage(result.JSON), Media: result.Media, Partial: result.Partial})
	}
	return nil
}
