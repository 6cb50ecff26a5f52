package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Pruned counts what [Store.Prune] or [Store.Erase] has removed, and what it had to keep. After an error, it counts what went before that.
type Pruned struct {
	// Work has gone with its requests and its log.
	Work          int `json:"work"`
	Conversations int `json:"conversations"`
	Facts         int `json:"facts"`
	CacheEntries  int `json:"cache_entries"`
	Claims        int `json:"claims"`
	// Values are those of [Store.Values], such as the tasks and sessions of MCP clients.
	Values int `json:"values,omitempty"`

	// KeptWork is unfinished, and KeptConversations have such work in them or were written to meanwhile. [Store.Abort] ends work.
	KeptWork          int `json:"kept_work"`
	KeptConversations int `json:"kept_conversations"`
}

// claimMargin covers a Resume that has checked a batch's expiry and not yet claimed it, and clocks that differ.
const claimMargin = time.Hour

// Prune removes the work that ended more than olderThan ago, and the conversations that have been silent for as long.
// Cached results go once they have expired, or at that age if they never do. A claim goes an hour after its batch has expired.
// Values go once they have expired. Facts do not age, and what is unfinished stays. Work whose request has expired ends first.
//
// It is safe while the store is in use. Each thing goes whole or not at all, so a Prune that was cut off can simply be run again.
func (s *Store) Prune(ctx context.Context, olderThan time.Duration) (Pruned, error) {
	if olderThan < 0 {
		return Pruned{}, fmt.Errorf("prune the store: the age %v is negative; give how long to keep things, such as 720h", olderThan)
	}
	p := &pruning{store: s}
	before := func(age time.Duration) int64 { return now().Add(-age).UnixMicro() + 1 }
	old := before(olderThan)
	err := p.run(ctx, Query{AllScopes: true}, old, []sweep{
		{table.Work, table.Query{State: ended, Before: old}, &p.Work, nil, s.partsOfWork},
		{table.Messages, table.Query{State: conversation, Before: old}, &p.Conversations, &p.KeptConversations, s.partsOfConversation},
		{table.Cache, table.Query{State: expiring, Before: before(0)}, &p.CacheEntries, nil, nil},
		{table.Cache, table.Query{State: lasting, Before: old}, &p.CacheEntries, nil, nil},
		{table.Claims, table.Query{State: expiring, Before: before(claimMargin)}, &p.Claims, nil, nil},
		expiredValues(&p.Values),
	})
	return p.Pruned, err
}

// Erase removes all of one scope, however new: its work, conversations, facts, cached results and values.
// As with [Store.Prune], what is unfinished stays. So do claims, which hold nothing but a digest.
func (s *Store) Erase(ctx context.Context, scope string) (Pruned, error) {
	p := &pruning{store: s}
	in := func(state string) table.Query { return table.Query{State: state, Scope: new(keyPart(scope))} }
	err := p.run(ctx, Query{Scope: scope}, never, []sweep{
		{table.Work, in(ended), &p.Work, nil, s.partsOfWork},
		{table.Messages, in(conversation), &p.Conversations, &p.KeptConversations, s.partsOfConversation},
		{table.Facts, in(""), &p.Facts, nil, nil},
		{table.Cache, in(expiring), &p.CacheEntries, nil, nil},
		{table.Cache, in(lasting), &p.CacheEntries, nil, nil},
		{table.Values, in(expiring), &p.Values, nil, nil},
	})
	return p.Pruned, err
}

// A sweep removes the rows that a query selects, each only if it has not changed since it was read.
type sweep struct {
	table table.Name
	rows  table.Query
	gone  *int
	kept  *int // may be nil
	// parts returns the writes that remove what belongs to a row, or errInUse. It may be nil.
	parts func(context.Context, table.Row) ([]table.Write, error)
}

var errInUse = errors.New("unfinished work needs it")

func (s *Store) partsOfWork(ctx context.Context, row table.Row) ([]table.Write, error) {
	var record workRecord
	if err := decode(row.Data, &record); err != nil {
		return nil, aboutWork(row.Key, err)
	}
	if record.Run.Within != "" { // which would begin the run anew if it had yet to record its end
		if outer, err := s.tables.Get(ctx, table.Work, record.Run.Within); err != nil || outer != nil && outer.State != ended {
			return nil, cmp.Or(err, errInUse)
		}
	}
	writes := []table.Write{removePrefix(table.Steps, row.Key+"/"), removePrefix(table.Log, row.Key+"/")}
	for n := range record.Asked { // one by one, as the id of other work may begin with this one's and a dash
		writes = append(writes, remove(table.Requests, record.requestID(row.Key, n+1)))
	}
	return writes, nil
}

func (s *Store) partsOfConversation(ctx context.Context, row table.Row) ([]table.Write, error) {
	members := membersPrefix(row.Key)
	for member, err := range s.scan(ctx, table.Messages, table.Query{Prefix: members}) {
		if err != nil {
			return nil, err
		}
		work, err := s.tables.Get(ctx, table.Work, strings.TrimPrefix(member.Key, members))
		if err != nil {
			return nil, err
		}
		if work != nil && work.State != ended {
			return nil, errInUse
		}
	}
	return []table.Write{removePrefix(table.Messages, row.Key+"/"), removePrefix(table.Messages, members)}, nil
}

type pruning struct {
	Pruned
	store *Store
}

// run does the sweeps, and counts as kept the unfinished work of scope that began before the time.
func (p *pruning) run(ctx context.Context, scope Query, before int64, sweeps []sweep) error {
	defer p.store.sessions.Clear() // what is removed does not stay in memory
	if err := p.store.endLapsed(ctx, scope); err != nil {
		return fmt.Errorf("prune the store: %w", err)
	}
	for _, sweep := range sweeps {
		if err := sweep.run(ctx, p.store); err != nil {
			return fmt.Errorf("prune the store: %w", err)
		}
	}
	unfinished, err := p.store.Unfinished(ctx, scope)
	for _, work := range unfinished {
		if work.Began.UnixMicro() < before {
			p.KeptWork++
		}
	}
	return err
}

// writesPerCommit is where a commit of removals is cut, so that other writers do not wait long.
const writesPerCommit = 200

func (w sweep) run(ctx context.Context, s *Store) error {
	var (
		removals [][]table.Write
		size     int
	)
	w.rows.Limit = 100
	for row, err := range s.scan(ctx, w.table, w.rows) {
		var parts []table.Write
		if err == nil && w.parts != nil {
			parts, err = w.parts(ctx, row)
		}
		if errors.Is(err, errInUse) {
			w.keep()
			continue
		} else if err != nil {
			return err
		}
		head := table.Write{Op: table.DeleteIf, Table: w.table, Row: table.Row{Key: row.Key}, IfTag: row.Tag}
		removals = append(removals, append([]table.Write{head}, parts...))
		if size += 1 + len(parts); size >= writesPerCommit {
			if err := w.commit(ctx, s, removals); err != nil {
				return err
			}
			removals, size = nil, 0
		}
	}
	return w.commit(ctx, s, removals)
}

// commit makes the removals together, or one by one if a row of theirs has changed.
func (w sweep) commit(ctx context.Context, s *Store, removals [][]table.Write) error {
	if len(removals) == 0 {
		return nil
	}
	switch err := s.tables.Commit(ctx, slices.Concat(removals...)...); {
	case err == nil:
		*w.gone += len(removals)
	case !errors.Is(err, table.ErrConflict):
		return err
	case len(removals) == 1:
		w.keep()
	default:
		for one := range slices.Chunk(removals, 1) {
			if err := w.commit(ctx, s, one); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w sweep) keep() {
	if w.kept != nil {
		*w.kept++
	}
}
