package toolsfile

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver that package sqlite opens

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/pgaddress"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// maxConnections leaves most of a PostgreSQL server's to the application that owns it.
const maxConnections = 8

// A fileStore is the key store, and the database once something has needed it.
type fileStore struct {
	storeSpec
	named  bool            // the file has the key
	server *pgx.ConnConfig // nil for SQLite

	mu     sync.Mutex
	db     *sql.DB
	opened *store.Store
	closed bool
}

// loadStore comes before all that may use the store, so that it is closed after them.
func (f *File) loadStore(node *yamldoc.Node) {
	s := &f.store
	f.closers = append(f.closers, s)
	if s.named = node != nil && node.Kind != yamldoc.Null; !s.named {
		return
	}
	if node.Kind == yamldoc.String {
		f.doc.Errorf(node, `store: want a mapping, as in {dsn: "${DATABASE_URL}"}`)
		return
	}
	s.storeSpec, _ = yamldoc.Decode(f.doc, node, storeSpecSchema(), storeSpecFromJSON)
	if key := node.Key("deciders"); key != nil && len(node.Get("deciders").List()) == 0 { // which must not mean anyone
		f.doc.Errorf(key, "deciders needs a list of names; to let anyone decide, remove the key")
	}
	if s.DSN == "" {
		return
	}
	var err error
	if s.server, err = pgaddress.Parse(s.DSN, pgx.ParseConfig); err != nil {
		f.doc.Errorf(node.Get("dsn"), "%v; for SQLite, leave dsn out", err)
	}
}

// Store returns the file's store, which it opens or creates on first use. It ends with the file, and can go on with the file's flows.
func (f *File) Store(ctx context.Context) (*store.Store, error) {
	st, err := f.openStore(ctx)
	if err == nil && f.engine != nil {
		_, err = f.engine.on(ctx, st)
	}
	if err != nil {
		return nil, err
	}
	return st, nil
}

func (f *File) openStore(ctx context.Context) (*store.Store, error) {
	s := &f.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the file has been closed")
	}
	if s.opened != nil {
		return s.opened, nil
	}
	db, err := s.connect(f.env.State(""))
	if err != nil {
		return nil, err
	}
	if s.opened, err = store.Open(ctx, db, store.Config{MayDecide: s.rule(), Restore: f.checkClaim}); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.db = db
	return s.opened, nil
}

func (s *fileStore) connect(stateDir string) (*sql.DB, error) {
	if s.server != nil {
		s.server.ConnectTimeout = cmp.Or(s.server.ConnectTimeout, pgaddress.ConnectTimeout)
		s.server.RuntimeParams["client_encoding"] = "UTF8"
		db := stdlib.OpenDB(*s.server)
		db.SetMaxOpenConns(maxConnections)
		return db, nil
	}
	db, err := sqlite.OpenStore(stateDir)
	if err != nil {
		return nil, fmt.Errorf("%w; the store needs a state_dir that can be written, or a dsn", err)
	}
	return db, nil
}

func (s *fileStore) rule() store.Rule {
	var rules []store.Rule
	if s.SelfApproval != nil && !*s.SelfApproval {
		rules = append(rules, store.NotRequester)
	}
	if len(s.Deciders) > 0 {
		rules = append(rules, s.isDecider)
	}
	return store.All(rules...)
}

// isDecider is [store.Holders], with the file's names as the holders.
func (s *fileStore) isDecider(ctx context.Context, r store.Request, d runtime.Decision) error {
	if slices.Contains(s.Deciders, d.By) || store.Holders("")(runtime.WithCaller(ctx, runtime.Caller{}), r, d) == nil {
		return nil
	}
	return fmt.Errorf("%q is not one of the file's deciders: %s", d.By, strings.Join(s.Deciders, ", "))
}

func (s *fileStore) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.db == nil {
		return nil
	}
	return s.db.Close()
}
