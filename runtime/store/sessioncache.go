package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"path"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// This file spares each run of a session the reading of all its messages. A process keeps those of every run
// but the session's last. An earlier run may still write, as after a pause, and then it changes the session's revision.

// sessionsRoom is the bytes of messages that one Store keeps.
const sessionsRoom = 64 << 20

// A readSession is the start of a session, as this process has read it.
type readSession struct {
	mu sync.Mutex
	settledMessages
}

type settledMessages struct {
	revision    string
	first, last string // the keys of the messages
	messages    []runtime.Message
	bytes       int
}

// revisionKey lies among the session's members, and so goes when they do. No work has such an id.
func revisionKey(prefix string) string {
	return membersPrefix(strings.TrimSuffix(prefix, "/")) + "-revision"
}

// before returns the messages of the runs that joined a session before a position, in a slice that is the caller's.
func (h History) before(ctx context.Context, session string, position int64) ([]runtime.Message, error) {
	prefix, err := sessionPrefix(ctx, session)
	if err != nil {
		return nil, err
	}
	read := h.store.sessions.Get(prefix)
	if read == nil {
		read = new(readSession)
	}
	read.mu.Lock()
	defer read.mu.Unlock()
	if err := h.dropIfStale(ctx, prefix, position, &read.settledMessages); err != nil {
		return nil, err
	}

	query := table.Query{Prefix: prefix}
	if read.last != "" {
		query.After = &table.Row{Key: read.last}
	}
	var latest settledMessages // of one run
	for row, err := range h.store.scan(ctx, table.Messages, query) {
		if err != nil {
			return nil, err
		}
		if positionOf(row, prefix) >= position {
			break
		}
		if latest.last != "" && path.Dir(row.Key) != path.Dir(latest.last) {
			read.add(latest)
			latest = settledMessages{}
		}
		var message runtime.Message
		if err := decode(row.Data, &message); err != nil {
			return nil, fmt.Errorf("message %d of the session: %w", len(read.messages)+len(latest.messages)+1, err)
		}
		const overhead = 300 // of a decoded message
		latest.add(settledMessages{first: row.Key, last: row.Key, messages: []runtime.Message{message}, bytes: len(row.Data) + overhead})
	}
	h.store.sessions.Set(prefix, read, read.bytes)
	if latest.messages == nil && read.messages == nil {
		return nil, nil
	}
	const spare = 16 // so that a short run need not copy them again
	messages := make([]runtime.Message, 0, len(read.messages)+len(latest.messages)+spare)
	return append(append(messages, read.messages...), latest.messages...), nil
}

func (s *settledMessages) add(next settledMessages) {
	if s.first == "" {
		s.first = next.first
	}
	s.last, s.messages, s.bytes = next.last, append(s.messages, next.messages...), s.bytes+next.bytes
}

// dropIfStale empties what was read if the session has been revised or removed since, or if that goes past position.
func (h History) dropIfStale(ctx context.Context, prefix string, position int64, read *settledMessages) error {
	var revision string
	row, err := h.store.tables.Get(ctx, table.Messages, revisionKey(prefix))
	if err != nil {
		return err
	} else if row != nil {
		revision = row.Tag
	}
	if read.first != "" && read.revision == revision && positionOf(table.Row{Key: read.last}, prefix) < position {
		if first, err := h.store.tables.Get(ctx, table.Messages, read.first); first != nil || err != nil {
			return err
		}
	}
	*read = settledMessages{revision: revision}
	return nil
}

// reviseIfPassed is for after a commit of messages, of which written is one. If theirs is not the
// session's last run, some process may have kept what came before and after them.
func (s *Store) reviseIfPassed(ctx context.Context, written table.Row) {
	run := written.Key[:strings.LastIndex(written.Key, "/")+1]
	prefix := run[:strings.LastIndex(run[:len(run)-1], "/")+1]
	later, err := s.tables.Scan(ctx, table.Messages, table.Query{Prefix: prefix, After: &table.Row{Key: run + "~"}, Limit: 1})
	if len(later) > 0 || err != nil {
		err = s.tables.Commit(ctx, table.Write{Table: table.Messages, Row: table.Row{Key: revisionKey(prefix), Scope: written.Scope, Tag: rand.Text(), Data: []byte("{}")}})
	}
	if err != nil {
		slog.WarnContext(ctx, "other processes may miss a change to an earlier run of a session", "error", runtime.MaskCredentials(err.Error()))
	}
}
