package flow

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver that package sqlite opens

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/embedded"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// An Embedded is the [Engine] that needs no server of its own. It runs flows in this process, and keeps their runs in a [store.Store].
//
// A run moves during a call to Run or Resume, whose context its tools get, or in the store's Decide, Recover and Serve.
// It moves in one of them at a time, among all the processes that share the store. A run whose context has ended is left
// for Serve to continue, so call Abort to end it.
//
// # Requests
//
// Each pause is also a [store.Request], with an id of its own, the run's id in Run, and masked arguments. Any process that
// has registered the flow can decide it by that id. The store's rule on who may decide also holds for Resume and for an approver.
//
// The store's log has each request and decision. It also has the start and the outcome of each call that waited for a
// decision, or that an agent made.
//
// # Timers
//
// Run, Resume and a flow that is called as a tool wait for their timers. The store's Decide and Serve do not wait for one
// that is more than five seconds away. They leave the run in the state [Running], and Serve wakes it when it is due.
//
// # What is stored
//
// A run that is done or aborted keeps only its output, its steps' states, its requests and its log. A failed run also keeps
// its input and its nodes' outputs, for a retry, even if a denial made it fail. Pruning the store removes all three kinds,
// and frees their ids.
//
// The process that runs a tool does not store the values of its ask parameters. After a crash, they are asked for again.
type Embedded struct {
	engine
	embedded *embedded.Backend

	mu      sync.Mutex
	flows   map[[2]string]*Flow // by name and digest
	loaders map[string]func(context.Context) (*Flow, error)
}

// NewEngine returns an engine that keeps its runs in st. Its Close leaves the store's database open.
func NewEngine(st *store.Store, options ...Option) *Embedded {
	return newEmbedded(st, func() error { return nil }, options...)
}

// An Option is a setting for [NewEngine].
type Option func(*settings)

type settings struct{ pauseLifetime time.Duration }

// PauseLifetime sets how long a request waits, in the runs that the engine begins. The default, zero, is for ever.
// When one expires, its run is aborted. An inquiry does not expire.
func PauseLifetime(lifetime time.Duration) Option {
	return func(s *settings) { s.pauseLifetime = lifetime }
}

func newEmbedded(st *store.Store, release func() error, options ...Option) *Embedded {
	var s settings
	for _, option := range options {
		option(&s)
	}
	e := &Embedded{embedded: embedded.New(st, s.pauseLifetime, release), flows: map[[2]string]*Flow{}, loaders: map[string]func(context.Context) (*Flow, error){}}
	e.engine = engine{e.embedded}
	return e
}

// Open returns an [Embedded] engine with a store of its own: the SQLite file toolgen.db in dir, which it creates if need be.
// That is also toolrun's store, if dir is its state_dir. The folder must be on a local disk. The file is private to the
// user, and is not encrypted.
//
// Open also calls [Embedded.Import] on dir, with no flows registered. toolrun imports from its state_dir too.
func Open(ctx context.Context, dir string) (Engine, error) {
	db, err := sqlite.OpenStore(dir)
	if err != nil {
		return nil, err
	}
	st, err := store.Open(ctx, db, store.Config{})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	e := newEmbedded(st, db.Close)
	if err := e.Import(ctx, dir); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return e, nil
}

// Register lets the store go on with the runs of these flows in this process: when one is decided by id, has been cut off,
// or has a timer that is due. While runs of an old definition are unfinished, register that as well as the new.
func (e *Embedded) Register(flows ...*Flow) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, f := range flows {
		e.flows[[2]string{f.name, f.digest}] = f
		e.embedded.Register(f.name, host{e})
	}
}

// RegisterFunc is Register for a flow that is costly to build. Load is called whenever a run of that name is to go on.
func (e *Embedded) RegisterFunc(name string, load func(context.Context) (*Flow, error)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.loaders[name] = load
	e.embedded.Register(name, host{e})
}

// Import moves the runs that earlier releases kept in dir, in flows.db, into the store, and deletes that file. With none it does nothing.
// Several processes may call it at once, and after a kill it can be called again.
//
// Register the flows first, as they say which arguments are secret. A request of any other hides them all, until its run is next resumed.
func (e *Embedded) Import(ctx context.Context, dir string) error {
	return e.embedded.Import(ctx, dir, func(run driver.Header) driver.Program {
		if f, err := e.flowOf(ctx, run); err == nil {
			return program{f}
		}
		return nil
	})
}

// flowOf returns the registered flow that a run is of.
func (e *Embedded) flowOf(ctx context.Context, run driver.Header) (f *Flow, err error) {
	e.mu.Lock()
	f, load := e.flows[[2]string{run.Flow, run.Digest}], e.loaders[run.Flow]
	e.mu.Unlock()
	if f == nil && load != nil {
		f, err = load(ctx)
	}
	if err == nil && (f == nil || f.digest != run.Digest) {
		err = fmt.Errorf("%w; go on with it in a process that has the old one", ErrChanged)
	}
	return f, err
}

// A host is an engine as the store's worker sees it.
type host struct{ *Embedded }

func (h host) Prepare(ctx context.Context, run driver.Header) (driver.Program, driver.Caller, error) {
	f, err := h.flowOf(ctx, run)
	if err == nil {
		err = mismatch(ctx, run, f)
	}
	// The store ends ctx with the run, before its last steps have been reported.
	return program{f}, newCaller(context.WithoutCancel(ctx), &asker{run: run}), about(run.ID, err)
}

func (host) Value(run driver.Header, report driver.Report) any { return newRun(run, report) }
