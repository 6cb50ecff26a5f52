package storetest

import (
	"database/sql"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func BenchmarkSQLite(b *testing.B) {
	benchmark(b, func(string) database { return sqliteFile(b, "?_pragma=journal_mode(wal)") })
}

// A side times one go at what is compared.
type side func(*testing.B) time.Duration

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// compare has two sides take turns, so that a busy machine slows both, and reports their medians and the second's to the first's.
func compare(b *testing.B, name string, units [2]string, sides [2]side) {
	b.Run(name, func(b *testing.B) {
		var times [2][]time.Duration
		for b.Loop() {
			for i, side := range sides {
				times[i] = append(times[i], side(b))
			}
		}
		var medians [2]float64
		for i := range times {
			slices.Sort(times[i])
			medians[i] = times[i][len(times[i])/2].Seconds() * 1e6
			b.ReportMetric(medians[i], "µs-"+units[i])
		}
		b.ReportMetric(medians[1]/medians[0], "ratio")
		b.ReportMetric(0, "ns/op")
	})
}

func benchmark(b *testing.B, empty func(name string) database) {
	small, large := fill(b, empty("small").open(b), 1000), fill(b, empty("large").open(b), 100_000)
	sizes := [2]string{"1k", "100k"}
	for _, statistics := range []string{"fresh", "analyzed"} {
		for _, scope := range []string{"busy", "quiet"} {
			compare(b, statistics+"/list "+scope, sizes, [2]side{small.list(scope), large.list(scope)})
		}
		compare(b, statistics+"/decide", sizes, [2]side{small.decide, large.decide})
		compare(b, statistics+"/recall", sizes, [2]side{small.recall, large.recall})
		for _, f := range []*filled{small, large} {
			must(f.db.ExecContext(b.Context(), "ANALYZE"))
		}
	}
	must(small.db.ExecContext(b.Context(), "CREATE TABLE bare (data TEXT)"))
	compare(b, "call", [2]string{"commit", "call"}, [2]side{small.bareCommit, small.call})
}

type filled struct {
	db    *sql.DB
	store *store.Store
	set   *runtime.Toolset
}

// fill stores that many pending requests, with their work and log, and as many facts. The newest hundred
// are of the scope "quiet", where a search by time would find them last, and the others are copies of one of the scope "busy".
func fill(b *testing.B, db *sql.DB, requests int) *filled {
	st := must(store.Open(b.Context(), db, store.Config{}))
	f := &filled{db, st, new(shop).set(st)}
	add := func(scope string, i int) string {
		is(b, st.Memory().Remember(as(b, scope), fmt.Sprint(i), "Likes green tea."), nil)
		return f.pause(b, scope)
	}
	work := add("busy", 0)
	for _, table := range []string{"work", "steps", "requests", "log", "notices", "facts"} {
		must(db.ExecContext(b.Context(), fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO toolgen_%[2]s SELECT (i * 7919 %% 100003) || key, scope, state, at - i, tag, data FROM toolgen_%[2]s, n`, requests-101, table)))
	}
	must(st.Work(b.Context(), "7919"+work))
	for i := range 100 {
		add("quiet", i)
	}
	return f
}

func (f *filled) pause(b *testing.B, scope string) (work string) {
	return must(f.set.Run(as(b, scope), []runtime.Call{call("refund", 1)})).Work()
}

func (f *filled) list(scope string) side {
	return func(b *testing.B) time.Duration {
		return timed(func() {
			if page, _, err := f.store.Requests(b.Context(), store.Query{Scope: scope}); len(page) != 100 {
				b.Fatal(len(page), err)
			}
		})
	}
}

func (f *filled) decide(b *testing.B) time.Duration {
	id := must(f.store.Work(b.Context(), f.pause(b, "busy"))).Requests[0].ID
	return timed(func() {
		if work := must(f.store.Decide(b.Context(), approve(id, "bob"))); work.State != store.Done {
			b.Fatal(work)
		}
	})
}

func (f *filled) recall(b *testing.B) time.Duration {
	return timed(func() {
		if facts, err := f.store.Memory().Recall(as(b, "quiet"), "green tea", 10); len(facts) != 10 {
			b.Fatal(facts, err)
		}
	})
}

func (f *filled) call(b *testing.B) time.Duration {
	return timed(func() {
		if outcome := must(f.set.Run(as(b, "busy"), []runtime.Call{call("note", 1)})).Outcomes()[0]; outcome.Err != nil {
			b.Fatal(outcome.Err)
		}
	})
}

func (f *filled) bareCommit(b *testing.B) time.Duration {
	return timed(func() {
		tx := must(f.db.BeginTx(b.Context(), nil))
		must(tx.ExecContext(b.Context(), "INSERT INTO bare (data) VALUES ($1)", "one row"))
		is(b, tx.Commit(), nil)
	})
}
