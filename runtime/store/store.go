package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/lru"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Config holds a store's settings in this process. The zero value is usable.
type Config struct {
	// MayDecide says who may decide a request. With none, anyone may who can reach [Store.Decide].
	MayDecide Rule

	// OnRequest is told of each new request, at least once, so that it can post to chat or mail.
	// It has 10 s. If it fails, the request waits all the same, and [Store.Recover] tries again.
	OnRequest func(context.Context, Request) error

	// OnEnd is told of work that has ended in [Store.Decide], [Store.Continue] or [Store.Recover], away from whoever began it.
	OnEnd func(context.Context, *Work)

	// Restore adds what work needs in order to go on away from whoever began it, such as values for [runtime.Provide],
	// which are not stored. A call never runs with another caller's values.
	//
	// Its context has the requester's scope and caller, with the permissions that they had then. If it fails, the work
	// waits for another try.
	Restore func(context.Context) (context.Context, error)

	// Lease is how long a process may be silent before another takes over its work. Zero means 15 s.
	// The clocks of the processes should differ by much less.
	//
	// A process that has lost its lease can start no call, but a call that it had started may still be running. On
	// Linux, a process on the same machine takes over from a dead one at once.
	Lease time.Duration
}

// A Store is safe for concurrent use, and any number of processes may share its database.
type Store struct {
	tables    table.Tables
	config    Config
	workers   sync.Map // of Worker, by name
	surveyors sync.Map // of Surveyor, by name
	sessions  lru.Cache[*readSession]
}

// Open returns the store in db, which is SQLite or PostgreSQL through any driver. It creates or upgrades its
// tables, whose names begin with toolgen_, and changes nothing else. The caller closes db when done with the store.
//
// Replicas may call Open at the same time. Once the tables exist, they need no right to create tables.
func Open(ctx context.Context, db *sql.DB, config Config) (*Store, error) {
	tables, err := table.Open(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("open the store: %s", runtime.MaskCredentials(err.Error()))
	}
	return newStore(tables, config), nil
}

// InMemory returns a store that lasts as long as the process, for tests.
func InMemory(config Config) *Store { return newStore(table.Memory(), config) }

// With returns a second handle on the same data, as another process would have: it has its own config, toolsets and agents.
func (s *Store) With(config Config) *Store { return newStore(s.tables, config) }

func newStore(tables table.Tables, config Config) *Store {
	config.Lease = cmp.Or(max(0, config.Lease), 15*time.Second)
	return &Store{tables: tables, config: config, sessions: lru.Cache[*readSession]{Room: sessionsRoom, Largest: sessionsRoom}}
}

// The reasons why a request or a piece of work is refused. After any of them, nothing has changed.
// A decision that does not fit its request gives [runtime.ErrBadDecision].
var (
	ErrNotFound   = errors.New("not found")
	ErrNotAllowed = errors.New("not allowed")
	ErrHeld       = errors.New("another process or call is working on it")

	ErrDecided error = &aliasError{"it has been decided already", runtime.ErrBatchResumed}
	ErrExpired error = &aliasError{"it has expired", runtime.ErrBatchExpired}
)

// ErrInterrupted says that work has stopped halfway, because the store failed or the context of a decision ended.
// Do not start the work anew: it is kept, and [Store.Recover] or [Store.Continue] goes on with it.
var ErrInterrupted = errors.New("the work was interrupted, and can be continued")

// An aliasError is one of the runtime's errors, in words that fit a request.
type aliasError struct {
	text string
	same error
}

func (e *aliasError) Error() string { return e.text }
func (e *aliasError) Unwrap() error { return e.same }

// keyPart spells any text in a row's alphabet, without a slash, and no two texts alike.
func keyPart(text string) string {
	if escaped := url.PathEscape(text); len(escaped) <= 200 {
		return escaped
	}
	return "#" + digest(text)
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
