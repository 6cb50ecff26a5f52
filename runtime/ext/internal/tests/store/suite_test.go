package storetest

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "modernc.org/sqlite"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A scenario gets an empty store. The file that has it adds it to scenarios.
type scenario func(t *testing.T, st *store.Store)

var scenarios = map[string]scenario{}

func runSuite(t *testing.T, open func(*testing.T) *store.Store) {
	for name, run := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, open(t))
		})
	}
}

func TestInMemory(t *testing.T) {
	runSuite(t, func(*testing.T) *store.Store { return store.InMemory(store.Config{}) })
}

// The database is opened as a careless host would: with no busy timeout and no WAL.
func TestSQLite(t *testing.T) {
	runSuite(t, func(t *testing.T) *store.Store {
		return openStore(t, "sqlite", filepath.Join(t.TempDir(), "app.db")+"?_pragma=synchronous(off)")
	})
}

func openDB(t testing.TB, driver, dsn string) *sql.DB {
	db := must(sql.Open(driver, dsn))
	t.Cleanup(func() { db.Close() })
	return db
}

func openStore(t testing.TB, driver, dsn string) *store.Store {
	return must(store.Open(t.Context(), openDB(t, driver, dsn), store.Config{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func is(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// A shop has tools that note their effects.
type shop struct {
	mu      sync.Mutex
	effects []string
	// during runs inside each call, after its effect.
	during func(ctx context.Context) error
}

const orderSchema = `{"type":"object","properties":{"order":{"type":"integer"},"pin":{"type":"string","writeOnly":true}},"required":["order"]}`

func (s *shop) tool(name string, config runtime.Config) *runtime.Tool {
	type order struct {
		Order int
		Pin   string
	}
	return runtime.NewTool(runtime.Tool{Name: name, InputSchema: json.RawMessage(orderSchema), Config: config},
		func(args json.RawMessage) error { return json.Unmarshal(args, new(order)) },
		func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
			var o order
			if err := json.Unmarshal(args, &o); err != nil {
				return runtime.Result{}, err
			}
			s.mu.Lock()
			s.effects = append(s.effects, fmt.Sprint(name, " ", o.Order, o.Pin))
			during := s.during
			s.mu.Unlock()
			if during != nil {
				if err := during(ctx); err != nil {
					return runtime.Result{}, err
				}
			}
			return runtime.TextResult(fmt.Sprint(name, " ", o.Order, " done")), nil
		})
}

func (s *shop) tools() []*runtime.Tool {
	return []*runtime.Tool{
		s.tool("refund", runtime.Config{Approval: new(true)}),
		s.tool("cancel", runtime.Config{Approval: new(true), Idempotent: true}),
		s.tool("note", runtime.Config{}),
	}
}

func (s *shop) set(st *store.Store, options ...runtime.Option) *runtime.Toolset {
	return must(runtime.NewToolset(s.tools(), append(options, st.Keep("shop"))...))
}

func (s *shop) did() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(slices.Values(s.effects))
}

// cutOff returns a context that ends inside the next call, after its effect.
func (s *shop) cutOff(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	s.during = func(ctx context.Context) error {
		s.mu.Lock()
		s.during = nil
		s.mu.Unlock()
		cancel()
		<-ctx.Done()
		return ctx.Err()
	}
	return ctx
}

func call(name string, order int) runtime.Call {
	return runtime.Call{ID: fmt.Sprint("c", order), Name: name, Args: fmt.Appendf(nil, `{"order":%d}`, order)}
}

func as(t testing.TB, user string) context.Context { return runtime.WithScope(t.Context(), user) }

func approve(id, by string) runtime.Decision { return runtime.Decision{ID: id, Approve: true, By: by} }

func pending(t testing.TB, st *store.Store) []store.Request {
	requests, _, err := st.Requests(t.Context(), store.Query{AllScopes: true})
	return must(requests, err)
}

func only(t testing.TB, st *store.Store) store.Request {
	t.Helper()
	requests := pending(t, st)
	equal(t, len(requests), 1)
	return requests[0]
}

// story returns the log in brief.
func story(t testing.TB, st *store.Store) (lines []string) {
	entries, _, err := st.Log(t.Context(), store.Query{AllScopes: true, Limit: 1000})
	for _, e := range must(entries, err) {
		line := string(e.Event) + " " + e.Tool
		for _, word := range append([]string{e.Result, e.By}, e.Edited...) {
			if word != "" {
				line += " " + word
			}
		}
		lines = append(lines, line)
	}
	return lines
}
