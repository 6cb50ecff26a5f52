package table

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A database is the host's, so nothing here changes a setting of it or holds a connection between calls.
type database struct {
	db *sql.DB
	// writing makes this process's writers take turns, as SQLite has one at a time. It is nil for PostgreSQL.
	writing chan struct{}
	// prepared has SQLite's statements that write, which are few, by their text. They end with the database.
	prepared sync.Map
}

func (d *database) isSQLite() bool { return d.writing != nil }

const columns = "key, scope, state, at, tag, data"

// A statement is built in order, as some SQLite drivers number placeholders by their first appearance.
type statement struct {
	text strings.Builder
	args []any
}

// add appends text, in which each ? stands for the next of args.
func (s *statement) add(text string, args ...any) *statement {
	for _, arg := range args {
		before, after, _ := strings.Cut(text, "?")
		s.args, text = append(s.args, arg), after
		s.text.WriteString(before + "$" + strconv.Itoa(len(s.args)))
	}
	s.text.WriteString(text)
	return s
}

func (n Name) sql() string { return "toolgen_" + string(n) }

func selectFrom(table Name) *statement {
	return new(statement).add("SELECT " + columns + " FROM " + table.sql() + " WHERE ")
}

func (d *database) Get(ctx context.Context, table Name, key string) (*Row, error) {
	rows, err := d.query(ctx, selectFrom(table).add("key = ?", key))
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

func (d *database) Scan(ctx context.Context, table Name, q Query) ([]Row, error) {
	var order string
	s, beyond, direction := selectFrom(table), ">", ""
	if q.Reverse {
		beyond, direction = "<", " DESC"
	}
	if q.Prefix != "" {
		s.add("key >= ? AND key < ?", q.Prefix, prefixEnd(q.Prefix))
		if q.After != nil {
			s.add(" AND key "+beyond+" ?", q.After.Key)
		}
		order = " ORDER BY key" + direction
	} else {
		s.add("state = ?", q.State)
		if q.Scope != nil {
			s.add(" AND scope = ?", *q.Scope)
		}
		if q.Before != 0 {
			s.add(" AND at < ?", q.Before)
		}
		if q.After != nil {
			s.add(" AND (at, key) "+beyond+" (?, ?)", q.After.At, q.After.Key)
		}
		order = " ORDER BY at" + direction + ", key" + direction
	}
	switch limit := strconv.Itoa(q.Limit); {
	case q.Limit <= 0:
		return d.query(ctx, s.add(order))
	case d.isSQLite():
		return d.query(ctx, s.add(order+" LIMIT "+limit))
	default:
		// When its statistics lag, PostgreSQL may expect fewer rows than the limit, and then reads and sorts all that there are.
		// A limit that it cannot see makes it follow the index. The outer one keeps its estimate too low for compiling the query.
		page := &statement{args: s.args}
		return d.query(ctx, page.add("SELECT * FROM ("+s.text.String()+order+" LIMIT (SELECT "+limit+")) page"+order+" LIMIT "+limit))
	}
}

func (d *database) query(ctx context.Context, s *statement) (found []Row, err error) {
	err = d.whileBusy(ctx, func() error {
		found = nil
		rows, err := d.db.QueryContext(ctx, s.text.String(), s.args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var r Row
			if err := rows.Scan(&r.Key, &r.Scope, &r.State, &r.At, &r.Tag, &r.Data); err != nil {
				return err
			}
			found = append(found, r)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read the store: %w", err)
	}
	return found, nil
}

func (d *database) Commit(ctx context.Context, writes ...Write) error {
	unprepared := map[string]bool{}
	defer d.prepare(ctx, unprepared)
	err := d.transact(ctx, func(tx *sql.Tx) (err error) {
		for _, w := range writes {
			var result sql.Result
			s, conditional := w.statement()
			if stmt, ok := d.prepared.Load(s.text.String()); ok {
				result, err = tx.StmtContext(ctx, stmt.(*sql.Stmt)).ExecContext(ctx, s.args...)
			} else {
				unprepared[s.text.String()] = true
				result, err = tx.ExecContext(ctx, s.text.String(), s.args...)
			}
			if err != nil {
				return err
			}
			if changed, err := result.RowsAffected(); err != nil {
				return err
			} else if conditional && changed == 0 {
				return ErrConflict
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	return nil
}

// prepare saves later commits from parsing, which is half of SQLite's work. It needs a connection, so it comes after the transaction.
// PostgreSQL is left to its driver, as a pooler may not keep prepared statements.
func (d *database) prepare(ctx context.Context, texts map[string]bool) {
	if !d.isSQLite() {
		return
	}
	for text := range texts {
		if stmt, err := d.db.PrepareContext(ctx, text); err == nil { // otherwise it is only slower
			if _, raced := d.prepared.LoadOrStore(text, stmt); raced {
				stmt.Close()
			}
		}
	}
}

func (w Write) statement() (_ *statement, conditional bool) {
	s, r, table := new(statement), w.Row, w.Table.sql()
	var data any = append([]byte{}, r.Data...) // nil would be NULL
	if !w.Table.isBinary() {
		data = strings.ToValidUTF8(string(r.Data), "\ufffd")
	}
	switch w.Op {
	case Delete:
		return s.add("DELETE FROM "+table+" WHERE key = ?", r.Key), false
	case DeleteIf:
		return s.add("DELETE FROM "+table+" WHERE key = ? AND tag = ?", r.Key, w.IfTag), true
	case DeletePrefix:
		return s.add("DELETE FROM "+table+" WHERE key >= ? AND key < ?", r.Key, prefixEnd(r.Key)), false
	case Touch:
		return s.add("UPDATE "+table+" SET at = ? WHERE key = ? AND tag = ?", r.At, r.Key, w.IfTag), true
	case Replace:
		return s.add("UPDATE "+table+" SET scope = ?, state = ?, at = ?, tag = ?, data = ? WHERE key = ? AND tag = ?",
			r.Scope, r.State, r.At, r.Tag, data, r.Key, w.IfTag), true
	}
	s.add("INSERT INTO "+table+" ("+columns+") VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO ", r.Key, r.Scope, r.State, r.At, r.Tag, data)
	if w.Op == Insert {
		return s.add("NOTHING"), true
	}
	return s.add("UPDATE SET scope = excluded.scope, state = excluded.state, at = excluded.at, tag = excluded.tag, data = excluded.data"), false
}

// transact may run work more than once.
func (d *database) transact(ctx context.Context, work func(*sql.Tx) error) error {
	// Under a stricter default, a writer that loses a race would get an error in place of a conflict.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	if d.isSQLite() {
		options = nil
		select {
		case d.writing <- struct{}{}:
			defer func() { <-d.writing }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return d.whileBusy(ctx, func() error {
		tx, err := d.db.BeginTx(ctx, options)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to roll back
		if err := work(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

const busyPatience = 30 * time.Second

// whileBusy waits out SQLite's locks, as the host's connections may have no busy timeout. Drivers share only the error's text.
// The waits grow, as without WAL those who keep trying make the writer's commit fail, and nobody gets through.
func (d *database) whileBusy(ctx context.Context, try func() error) error {
	for began := time.Now(); ; {
		err := try()
		if err == nil || !d.isSQLite() || !strings.Contains(err.Error(), "is locked") || time.Since(began) > busyPatience {
			return err
		}
		select {
		case <-time.After(rand.N(10*time.Millisecond + min(time.Since(began)/4, time.Second))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
