package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
)

// appendOnce is a History and a Model by which a run's messages are appended once, however often its last step is taken.
// The step is saved before they are, with the length of the history, and another try then comes to the same messages.
type appendOnce struct {
	history History
	model   Model
	step    *step
}

const historyLength = "history"

// load returns a session's messages, apart from those that have come since an earlier try began to append.
func (h appendOnce) load(ctx context.Context, session string) (before, since []runtime.Message, err error) {
	all, err := h.history.Messages(ctx, session)
	length := uint(len(all))
	if noted := h.step.Recall(historyLength); noted != nil && err == nil {
		err = json.Unmarshal(noted, &length)
	}
	length = min(length, uint(len(all)))
	return all[:length], all[length:], err
}

func (h appendOnce) Messages(ctx context.Context, session string) ([]runtime.Message, error) {
	before, _, err := h.load(ctx, session)
	return before, err
}

func (h appendOnce) Append(ctx context.Context, session string, messages []runtime.Message) error {
	before, since, err := h.load(ctx, session)
	if err != nil {
		return err
	}
	for i := range since {
		if beginsWith(since[i:], messages) {
			return nil
		}
	}
	h.step.Note(historyLength, fmt.Append(nil, len(before)))
	if err := h.step.Commit(); err != nil {
		return err
	}
	return h.history.Append(ctx, session, messages)
}

// Generate is not reached for a reply that was saved. So if an earlier try has ended the run, the model failed it.
func (h appendOnce) Generate(ctx context.Context, prompt Prompt) (Reply, error) {
	if h.step.Recall(historyLength) != nil {
		return Reply{}, errors.New("its error was lost with the process that got it")
	}
	return h.model.Generate(ctx, prompt)
}
