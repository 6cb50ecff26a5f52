package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A History keeps the messages of conversations, apart for each owner: see [runtime.OwnerOf]. It must be safe for
// concurrent use. It must keep every field of a [runtime.Message], View included, as encoding/json does.
//
// An agent puts a session's messages before that session's next prompt, and appends a run's messages when the run
// ends. After a crash of a stored run, Append may be called again with the same messages.
//
// Each run reads the whole conversation from a History of your own. The history of a Store reads only the messages
// that are new to the process, and caches up to 64 MiB for that.
type History interface {
	// Messages returns a session's messages in order, or none for a new session.
	Messages(ctx context.Context, session string) ([]runtime.Message, error)
	// Append adds all the messages of one run, or none.
	Append(ctx context.Context, session string, messages []runtime.Message) error
}

func (l *loop) keepsHistory() bool { return l.config.History != nil && l.run.kept }

// savesAsItGoes reports whether the history is the store's own, where a run can replace what it has saved.
func (l *loop) savesAsItGoes() bool {
	own, _ := l.config.History.(store.History)
	return l.job != nil && l.run.kept && own == l.config.Store.History()
}

// loadHistory returns a slice that the run may append to.
func (l *loop) loadHistory() (messages []runtime.Message, err error) {
	switch {
	case l.savesAsItGoes():
		messages, err = l.job.EarlierMessages(l.ctx, l.run.session)
	case l.keepsHistory():
		messages, err = l.config.History.Messages(l.ctx, l.run.session)
		switch l.config.History.(type) {
		case *RAM, store.History:
		default:
			messages = slices.Clip(messages)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("load the history: %w", err)
	}
	return messages, nil
}

// saveHistory is for a run that has paused or ended. It skips a prompt that got no reply, so that trying again does not repeat it.
func (l *loop) saveHistory() (err error) {
	messages := l.run.Messages[l.run.earlier:]
	switch {
	case l.savesAsItGoes():
		l.saved = 0 // a call that was pending may have ended
		err = l.saveProgress()
	case l.keepsHistory() && !l.run.Paused() && slices.ContainsFunc(messages, isReply):
		_, err = recorded(l, "history", func() (bool, error) {
			return true, l.config.History.Append(context.WithoutCancel(l.ctx), l.run.session, messages)
		})
	}
	if err != nil {
		return fmt.Errorf("save the history: %w", err)
	}
	return nil
}

// saveProgress adds the run's messages so far to the next commit, masked, and with an outcome for each call.
func (l *loop) saveProgress() error {
	messages, mask := l.run.Messages[l.run.earlier:], l.mask()
	if !l.savesAsItGoes() || !slices.ContainsFunc(messages, isReply) {
		return nil
	}
	if mask.Masker != nil { // a secret may reach back to the user's last message
		l.saved = 0
	}
	from, unsaved := l.saved, slices.Clip(messages[l.saved:])
	l.saved = len(messages)
	if calls := messages[len(messages)-1].Calls; len(calls) > 0 {
		unsaved = append(unsaved, runtime.Message{Role: runtime.RoleTool, Outcomes: l.outcomesSoFar(calls)})
		l.saved--
	}
	return l.job.SaveMessages(context.WithoutCancel(l.ctx), l.run.session, from, mask.conversation(unsaved))
}

// outcomesSoFar answers every call, as no provider takes a conversation that goes on past an unanswered one.
func (l *loop) outcomesSoFar(calls []runtime.Call) (outcomes []runtime.Outcome) {
	text := "The call had not ended when this was saved. It may be running, or have been cut off."
	var known []runtime.Outcome
	if l.run.batch != nil {
		text, known = "The call has not run: it waits for a decision. Do not make it again.", l.run.batch.Outcomes()
	}
	for _, call := range calls {
		outcome := runtime.Outcome{Call: call, Err: &runtime.CallError{Kind: runtime.Pending, Tool: call.Name}, Text: text}
		if len(known) > 0 && known[0].Call.Name == call.Name { // a typed answer is not in the batch
			if !isPending(known[0]) {
				outcome = known[0]
			}
			known = known[1:]
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// beginsWith reports whether messages are a session's history and perhaps more, as those of its last run are.
func beginsWith(messages, history []runtime.Message) bool {
	return len(messages) >= len(history) && slices.EqualFunc(messages[:len(history)], history, func(a, b runtime.Message) bool {
		return a.Role == b.Role && a.Text == b.Text && slices.EqualFunc(a.Calls, b.Calls, func(a, b runtime.Call) bool { return a.ID == b.ID })
	})
}

func isReply(m runtime.Message) bool { return m.Role == runtime.RoleAssistant }
