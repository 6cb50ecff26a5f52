package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// A History is a store as an agent's history. An agent with a store uses it unless it names another.
// It keeps each owner's sessions apart, and refuses a caller who is none: see [runtime.OwnerOf].
type History struct{ store *Store }

// History returns the conversations in the store.
func (s *Store) History() History { return History{s} }

// A message's key is OWNER/SESSION/POSITION-RUN/INDEX. So a run that pauses and goes on after a later one stays in one piece.
func sessionPrefix(ctx context.Context, session string) (string, error) {
	owner, err := runtime.OwnerOf(ctx)
	return keyPart(owner) + "/" + keyPart(session) + "/", err
}

// conversation is the state of the row OWNER/SESSION, whose time is that of the session's last change.
// Each change gives it a new tag, so a removal that was planned before then fails.
const conversation = "conversation"

func changeConversation(ctx context.Context, prefix string) table.Write {
	return table.Write{Table: table.Messages, Row: table.Row{
		Key: strings.TrimSuffix(prefix, "/"), Scope: keyPart(runtime.ScopeOf(ctx)), State: conversation, At: now().UnixMicro(), Tag: rand.Text(), Data: []byte("{}"),
	}}
}

// membersPrefix begins the keys OWNER/SESSION?WORK, which say what work has joined a session.
func membersPrefix(conversationKey string) string { return conversationKey + "?" }

// membership returns the writes that keep a conversation from being pruned until the work has ended.
func membership(ctx context.Context, prefix, work string) []table.Write {
	change := changeConversation(ctx, prefix)
	return []table.Write{change, {Table: table.Messages, Row: table.Row{Key: membersPrefix(change.Row.Key) + work, Scope: change.Row.Scope, Data: []byte("{}")}}}
}

// Messages returns a session's messages in order, with those of its unfinished runs. A call that has not ended has a pending outcome.
// Their calls and outcomes are shared with later reads, and must not be changed in place.
func (h History) Messages(ctx context.Context, session string) ([]runtime.Message, error) {
	prefix, err := sessionPrefix(ctx, session)
	if err != nil {
		return nil, err
	}
	if j := h.store.jobAt(journal.Recording(ctx)); j != nil { // an agent that is part of other work, such as a flow
		j.mu.Lock()
		j.add(membership(ctx, prefix, j.id)...)
		j.mu.Unlock()
	}
	return h.before(ctx, session, never)
}

func positionOf(row table.Row, prefix string) int64 {
	digits, _, _ := strings.Cut(strings.TrimPrefix(row.Key, prefix), "-")
	position, _ := strconv.ParseInt(digits, 16, 64) // the store wrote it
	return position
}

// nextPosition is after all that the session has, even if this machine's clock lags.
func (h History) nextPosition(ctx context.Context, prefix string) (int64, error) {
	last, err := h.store.tables.Scan(ctx, table.Messages, table.Query{Prefix: prefix, Reverse: true, Limit: 1})
	if len(last) == 0 {
		return now().UnixMicro(), err
	}
	return max(now().UnixMicro(), positionOf(last[0], prefix)+1), nil
}

// Append adds all of messages to a session, or none.
func (h History) Append(ctx context.Context, session string, messages []runtime.Message) error {
	prefix, err := sessionPrefix(ctx, session)
	if err != nil {
		return err
	}
	position, err := h.nextPosition(ctx, prefix)
	if err != nil {
		return err
	}
	writes := messageWrites(ctx, prefix, position, rand.Text()[:16], 0, messages)
	if err := h.store.tables.Commit(ctx, writes...); err != nil || writes == nil {
		return err
	}
	h.store.reviseIfPassed(context.WithoutCancel(ctx), writes[len(writes)-1].Row)
	return nil
}

func messageWrites(ctx context.Context, prefix string, position int64, run string, from int, messages []runtime.Message) []table.Write {
	if len(messages) == 0 {
		return nil
	}
	writes := []table.Write{changeConversation(ctx, prefix)}
	for i, message := range messages {
		key := fmt.Sprintf("%s%014x-%s/%06x", prefix, position, run, from+i)
		writes = append(writes, table.Write{Table: table.Messages, Row: table.Row{
			Key: key, Scope: keyPart(runtime.ScopeOf(ctx)), At: now().UnixMicro(), Tag: run, Data: encode(message),
		}})
	}
	return writes
}

// EarlierMessages returns the messages that a session had when this work joined it.
func (j *Job) EarlierMessages(ctx context.Context, session string) ([]runtime.Message, error) {
	_, position, err := j.join(ctx, session)
	if err != nil {
		return nil, err
	}
	return j.store.History().before(ctx, session, position)
}

// SaveMessages adds the work's own messages to the next commit, in place of those from that index on.
func (j *Job) SaveMessages(ctx context.Context, session string, from int, messages []runtime.Message) error {
	prefix, position, err := j.join(ctx, session)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if writes := messageWrites(ctx, prefix, position, j.id, from, messages); writes != nil {
		j.add(writes...)
		j.message = &writes[len(writes)-1].Row
	}
	return nil
}

// join gives the work its place in a session, unless it has one.
func (j *Job) join(ctx context.Context, session string) (prefix string, position int64, err error) {
	if prefix, err = sessionPrefix(ctx, session); err != nil {
		return "", 0, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.record.Position == 0 {
		if position, err = j.store.History().nextPosition(ctx, prefix); err != nil {
			return "", 0, err
		}
		j.record.Position, j.changed = position, true
		j.add(membership(ctx, prefix, j.id)...)
	}
	return prefix, j.record.Position, nil
}
