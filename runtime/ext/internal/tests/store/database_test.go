package storetest

import (
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A database is empty at first, for tests that need more of it than a store.
type database struct {
	driver, dsn string
	// inventory lists its tables, indexes and settings, a line each.
	inventory []string
}

func (d database) open(t testing.TB) *sql.DB { return openDB(t, d.driver, d.dsn) }

func (d database) store(t testing.TB) *store.Store { return openStore(t, d.driver, d.dsn) }

func sqliteFile(t testing.TB, options string) database {
	inventory := []string{"SELECT tbl_name || ' ' || name || ' ' || coalesce(sql, '') FROM sqlite_master"}
	for pragma := range strings.FieldsSeq("journal_mode synchronous busy_timeout foreign_keys user_version application_id locking_mode auto_vacuum cache_size") {
		inventory = append(inventory, "PRAGMA "+pragma)
	}
	return database{"sqlite", filepath.Join(t.TempDir(), "app.db") + options, inventory}
}

func runDatabaseSuite(t *testing.T, empty func(*testing.T) database) {
	for name, run := range map[string]func(*testing.T, database){
		"replicas start at once": replicasStart,
		"later version":          laterVersion,
		"guest":                  guest,
		"lost lease":             lostLease,
		"closed mid-run": func(t *testing.T, d database) {
			outage(t, d, func(db *sql.DB) { db.Close() }, func(*store.Store) *store.Store { return d.store(t) })
		},
	} {
		t.Run(name, func(t *testing.T) { run(t, empty(t)) })
	}
}

func TestSQLiteDatabase(t *testing.T) {
	runDatabaseSuite(t, func(t *testing.T) database { return sqliteFile(t, "?_pragma=synchronous(off)") })
}

func column(t testing.TB, db *sql.DB, queries ...string) (values []string) {
	for _, query := range queries {
		func() {
			rows := must(db.QueryContext(t.Context(), query))
			defer rows.Close()
			for rows.Next() {
				var value string
				is(t, rows.Scan(&value), nil)
				values = append(values, value)
			}
			is(t, rows.Err(), nil)
		}()
	}
	return values
}

func replicasStart(t *testing.T, d database) {
	var (
		s               shop
		ready, replicas sync.WaitGroup
	)
	ready.Add(8)
	for i := range 8 {
		replicas.Go(func() {
			db := d.open(t)
			_ = db.PingContext(t.Context()) // only so that all are connected; Open reports a failure
			ready.Done()
			ready.Wait()
			st, err := store.Open(t.Context(), db, store.Config{})
			if err == nil {
				_, err = s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", i)})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()
	equal(t, len(pending(t, d.store(t))), 8)
}

func laterVersion(t *testing.T, d database) {
	db := d.open(t)
	d.store(t)
	must(db.ExecContext(t.Context(), "INSERT INTO toolgen_version (version) VALUES (99)"))
	before := column(t, db, d.inventory...)
	if _, err := store.Open(t.Context(), db, store.Config{}); err == nil || !strings.Contains(err.Error(), "later release") {
		t.Errorf("got %v", err)
	}
	equal(t, column(t, db, d.inventory...), before)
}

// With one connection, a setting that the store left on it would show, and a connection that it held would block the tool.
func guest(t *testing.T, d database) {
	db := d.open(t)
	db.SetMaxOpenConns(1)
	must(db.ExecContext(t.Context(), "CREATE TABLE work (key TEXT); INSERT INTO work VALUES ('the host''s')"))
	before := column(t, db, d.inventory...)

	st := must(store.Open(t.Context(), db, store.Config{}))
	useEverything(t, st, db)
	after := slices.DeleteFunc(column(t, db, d.inventory...), func(line string) bool { return strings.HasPrefix(line, "toolgen_") })
	equal(t, after, before)
	equal(t, column(t, db, "SELECT key FROM work"), []string{"the host's"})
	equal(t, []int{db.Stats().MaxOpenConnections, db.Stats().InUse}, []int{1, 0})
}

// useEverything takes an agent through an approval, with a tool that uses db itself, and erases what that has left.
func useEverything(t *testing.T, st *store.Store, db *sql.DB) {
	s := shop{during: func(ctx context.Context) error {
		if err := db.PingContext(ctx); err != nil {
			return err
		}
		return runtime.ContextOf(ctx).Session().Memory.Remember(ctx, "key", "text")
	}}
	support := must(agent.New(agent.Config{Name: "support", Model: &plan{calls: []runtime.Call{call("refund", 1)}}, Tools: s.tools(), Store: st}))
	must(support.Run(chat(t), "Help."))
	is(t, st.Recover(t.Context()), nil)
	equal(t, must(st.Decide(t.Context(), approve(only(t, st).ID, "bob"))).Output, "All done.")
	equal(t, must(st.Erase(t.Context(), "ann")), store.Pruned{Work: 1, Conversations: 1, Facts: 1})
	equal(t, column(t, db, "SELECT key FROM toolgen_work UNION SELECT key FROM toolgen_steps UNION SELECT key FROM toolgen_requests UNION "+
		"SELECT key FROM toolgen_log UNION SELECT key FROM toolgen_notices UNION SELECT key FROM toolgen_facts UNION SELECT key FROM toolgen_messages"), nil)
}

// expireLeases stands for the time that passes while a holder is silent.
func expireLeases(t testing.TB, d database) {
	must(d.open(t).ExecContext(t.Context(), "UPDATE toolgen_work SET at = 1 WHERE state = 'running'"))
}

func lostLease(t *testing.T, d database) {
	var frozen, other shop
	first, second := d.store(t).With(store.Config{Lease: time.Hour}), d.store(t)
	other.set(second)
	takeOver := func(context.Context, runtime.Call) error {
		expireLeases(t, d)
		return second.Recover(t.Context())
	}
	must(frozen.set(first, runtime.Defaults(runtime.Config{Before: takeOver})).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	request := only(t, first)
	_, err := first.Decide(t.Context(), approve(request.ID, "bob"))
	is(t, err, store.ErrInterrupted)
	equal(t, [][]string{frozen.did(), other.did()}, [][]string{nil, {"refund 1"}})
	equal(t, story(t, second), []string{"request refund ann", "decision refund approved bob", "start refund bob", "outcome refund ok"})
	equal(t, must(second.Work(t.Context(), request.Work)).State, store.Done)
}

// outage has the database fail just before an agent's second call starts, and then, in another run, just after its effect.
func outage(t *testing.T, d database, fail func(*sql.DB), mend func(*store.Store) *store.Store) {
	for _, afterEffect := range []bool{false, true} {
		var (
			s    shop
			once sync.Once
			db   = d.open(t)
			st   = must(store.Open(t.Context(), db, store.Config{}))
		)
		failAt := func(due bool) func(context.Context) error {
			return func(ctx context.Context) error {
				if due && runtime.ContextOf(ctx).CallID == "c2" {
					once.Do(func() { fail(db) })
				}
				return nil
			}
		}
		s.during = failAt(afterEffect)
		before := func(ctx context.Context, _ runtime.Call) error { return failAt(!afterEffect)(ctx) }
		config := agent.Config{
			Name: "support", Model: &plan{calls: []runtime.Call{call("note", 1), call("note", 2), call("note", 3)}}, Tools: s.tools(), Store: st,
			Options: []runtime.Option{runtime.Defaults(runtime.Config{Before: before})},
		}
		_, err := must(agent.New(config)).Run(chat(t), "Help.")
		is(t, err, store.ErrInterrupted)
		want := []string{"note 1"}
		if afterEffect {
			want = append(want, "note 2")
		}
		equal(t, s.did(), want)

		st = mend(st)
		config.Store = st
		must(agent.New(config))
		expireLeases(t, d)
		is(t, st.Recover(t.Context()), nil)
		if afterEffect {
			equal(t, s.did(), want)
			must(st.Decide(t.Context(), runtime.UseResult(only(t, st).ID, []byte(`"it went through"`))))
		}
		equal(t, s.did(), []string{"note 1", "note 2", "note 3"})
		equal(t, must(st.Unfinished(t.Context(), store.Query{AllScopes: true})), nil)
		equal(t, slices.Contains(history(t, st), "pending"), false)
	}
}
