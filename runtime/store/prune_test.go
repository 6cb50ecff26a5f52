package store

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// intercepted tables call before ahead of each commit, which fails with its error.
type intercepted struct {
	table.Tables
	before func() error
}

func (i intercepted) Commit(ctx context.Context, writes ...table.Write) error {
	if err := i.before(); err != nil {
		return err
	}
	return i.Tables.Commit(ctx, writes...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// endWork stores ended work with a request and its log.
func endWork(t *testing.T, s *Store, id string) {
	j := s.create(t.Context(), id, "test", nil)
	r := j.newRequest(runtime.Request{ID: "c", Tool: "refund"}, nil)
	j.open(r)
	j.record.Waits = []wait{{Request: r}}
	j.end(Withdrawn, nil)
	_, err := j.rest()
	check(t, err)
}

func countRows(t *testing.T, s *Store, name table.Name, state string) int {
	rows, err := s.tables.Scan(t.Context(), name, table.Query{State: state})
	check(t, err)
	return len(rows)
}

func TestPruneSparesWorkThatIsReopenedMeanwhile(t *testing.T) {
	s, ctx := InMemory(Config{}), t.Context()
	endWork(t, s, "run")
	endWork(t, s, "run-1")
	reopened := false
	got, err := newStore(intercepted{s.tables, func() error {
		if !reopened {
			reopened = true
			j, err := s.hold(ctx, "run-1", func(*workRecord, *table.Row, bool) error { return nil })
			check(t, err)
			j.drop()
		}
		return nil
	}}, Config{}).Prune(ctx, 0)
	check(t, err)
	if got != (Pruned{Work: 1, KeptWork: 1}) {
		t.Errorf("got %+v", got)
	}
	if _, err := s.Request(ctx, "run-1-1"); err != nil || countRows(t, s, table.Log, "") != 2 {
		t.Errorf("the reopened work is not whole: %v", err)
	}
}

func TestPruneSparesAConversationThatIsWrittenToMeanwhile(t *testing.T) {
	s, ctx := InMemory(Config{}), runtime.WithScope(t.Context(), "ann")
	say := func() error {
		return s.History().Append(ctx, "chat", []runtime.Message{{Role: runtime.RoleUser, Text: "Hi."}})
	}
	check(t, say())
	got, err := newStore(intercepted{s.tables, say}, Config{}).Prune(ctx, 0)
	check(t, err)
	if messages, _ := s.History().Messages(ctx, "chat"); len(messages) != 2 || got != (Pruned{KeptConversations: 1}) {
		t.Errorf("got %+v, and %d messages are left", got, len(messages))
	}
}

func TestASecondPruneFinishesOneThatWasCutOff(t *testing.T) {
	s, commits, cut := InMemory(Config{}), 0, errors.New("cut off")
	for i := range 250 {
		endWork(t, s, fmt.Sprint("w", i))
	}
	first, err := newStore(intercepted{s.tables, func() error {
		if commits++; commits > 2 {
			return cut
		}
		return nil
	}}, Config{}).Prune(t.Context(), 0)
	if !errors.Is(err, cut) || first.Work == 0 || countRows(t, s, table.Requests, closed) != 250-first.Work {
		t.Fatalf("got %+v, %v", first, err)
	}
	second, err := s.Prune(t.Context(), 0)
	check(t, err)
	if left := countRows(t, s, table.Requests, closed) + countRows(t, s, table.Log, ""); left != 0 || first.Work+second.Work != 250 {
		t.Errorf("got %+v and %+v, and %d rows are left", first, second, left)
	}
}

func TestPruneGoesByAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, ctx := InMemory(Config{}), runtime.WithScope(t.Context(), "ann")
		hello := []runtime.Message{{Role: runtime.RoleUser, Text: "Hi."}}
		for _, name := range []string{"old", "new"} {
			endWork(t, s, name)
			check(t, s.History().Append(ctx, name, hello))
			check(t, s.History().Append(ctx, "both", hello))
			check(t, s.Cache().Set(ctx, name, nil, 0))
			check(t, s.Cache().Set(ctx, name+" brief", nil, time.Minute))
			check(t, s.Cache().Set(ctx, name+" long", nil, 100*time.Hour))
			time.Sleep(2 * time.Hour)
		}
		got, err := s.Prune(ctx, 3*time.Hour)
		check(t, err)
		if got != (Pruned{Work: 1, Conversations: 1, CacheEntries: 3}) {
			t.Errorf("got %+v", got)
		}
		_, err = s.Work(ctx, "new")
		if both, _ := s.History().Messages(ctx, "both"); err != nil || len(both) != 2 {
			t.Errorf("got %v, and %d messages", err, len(both))
		}
	})
}
