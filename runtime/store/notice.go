package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

const noticePatience = 10 * time.Second

// notice returns the row that says that OnRequest is yet to be told of r. Its time is when to try next.
func (s *Store) notice(r Request) table.Write {
	due := now()
	if s.config.OnRequest != nil { // this process is about to
		due = due.Add(2 * s.config.Lease)
	}
	return table.Write{Table: table.Notices, Row: table.Row{Key: r.ID, Scope: keyPart(r.Scope), At: due.UnixMicro(), Data: []byte("{}")}}
}

// announce tells OnRequest of requests. After a failure it leaves the rest to Recover, lest the caller wait for each.
func (s *Store) announce(ctx context.Context, requests []Request) {
	for _, r := range requests {
		if s.config.OnRequest == nil || !s.tell(context.WithoutCancel(ctx), r) {
			return
		}
	}
}

func (s *Store) tell(ctx context.Context, r Request) (told bool) {
	err := s.callHook(ctx, r)
	if err == nil {
		err = s.tables.Commit(ctx, remove(table.Notices, r.ID))
	}
	if err != nil {
		slog.WarnContext(ctx, "a request could not be announced, and will be again", "request", r.ID, "error", runtime.MaskCredentials(err.Error()))
	}
	return err == nil
}

func (s *Store) callHook(ctx context.Context, r Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("OnRequest panicked: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, noticePatience)
	defer cancel()
	return s.config.OnRequest(ctx, r)
}

// announceOverdue puts each notice off before it tries it, so that of several processes one does.
func (s *Store) announceOverdue(ctx context.Context) error {
	if s.config.OnRequest == nil {
		return nil
	}
	for row, err := range s.scan(ctx, table.Notices, table.Query{Before: now().UnixMicro() + 1}) {
		if err != nil {
			return err
		}
		r, err := s.Request(ctx, row.Key)
		if errors.Is(err, ErrNotFound) || err == nil && r.Status != Pending {
			continue
		} else if err != nil {
			return err
		}
		later := s.notice(r)
		later.Op, later.IfTag, later.Row.Tag = table.Replace, row.Tag, fmt.Sprint(later.Row.At)
		if err := s.tables.Commit(ctx, later); err == nil {
			s.tell(ctx, r)
		} else if !errors.Is(err, table.ErrConflict) {
			return err
		}
	}
	return nil
}
