package toolsfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// An Engine is the [flow.Engine] of a file. Given a draft, it runs the full flow.
type Engine struct {
	file *File

	mu          sync.Mutex
	flow.Engine             // nil unless Use sets it
	embedded    flow.Engine // nil until the store is opened
	disconnect  func()      // may be nil
	closed      bool
}

// Use replaces the embedded engine. Close then calls disconnect.
func (e *Engine) Use(engine flow.Engine, disconnect func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Engine, e.disconnect = engine, disconnect
}

func (e *Engine) open(ctx context.Context) (flow.Engine, error) {
	e.mu.Lock()
	engine := e.Engine
	e.mu.Unlock()
	if engine != nil {
		return engine, nil
	}
	st, err := e.file.openStore(ctx)
	if err != nil {
		return nil, err
	}
	return e.on(ctx, st)
}

// on returns the embedded engine, which it makes on first use. A flow is built, and its servers started, only when a run needs it.
func (e *Engine) on(ctx context.Context, st *store.Store) (flow.Engine, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.embedded != nil {
		return e.embedded, nil
	} else if e.closed {
		return nil, errors.New("the file has been closed")
	}
	engine := flow.NewEngine(st, flow.PauseLifetime(e.file.store.ExpireAfter))
	for _, name := range e.file.FlowNames() {
		engine.RegisterFunc(name, func(ctx context.Context) (*flow.Flow, error) { return e.file.FullFlow(ctx, name) })
	}
	if err := engine.Import(ctx, e.file.env.State("")); err != nil {
		return nil, err
	}
	e.embedded = engine
	return engine, nil
}

// Close does not hold the lock while it waits for callbacks, as they may be flows.
func (e *Engine) Close() (err error) {
	e.mu.Lock()
	engines, disconnect := []flow.Engine{e.embedded, e.Engine}, e.disconnect
	e.closed = true
	e.mu.Unlock()
	if disconnect != nil {
		defer disconnect()
	}
	for _, engine := range engines {
		if engine != nil {
			err = errors.Join(err, engine.Close())
		}
	}
	return err
}

func (e *Engine) prepare(ctx context.Context, draft *flow.Flow) (flow.Engine, *flow.Flow, error) {
	full, err := e.file.FullFlow(ctx, draft.Name())
	if err != nil {
		return nil, nil, err
	}
	engine, err := e.open(ctx)
	return engine, full, err
}

type runIDKey struct{}

// WithRunID chooses the id of the run that a call of a flow starts. The runs that it starts in turn get their own.
func WithRunID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, runIDKey{}, id)
}

// Run implements [flow.Engine].
func (e *Engine) Run(ctx context.Context, draft *flow.Flow, id string, input json.RawMessage) (*flow.Run, error) {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return nil, err
	}
	chosen, _ := ctx.Value(runIDKey{}).(string)
	return engine.Run(WithRunID(e.file.Claim(ctx), ""), full, cmp.Or(chosen, id), input)
}

// Resume implements [flow.Engine].
func (e *Engine) Resume(ctx context.Context, draft *flow.Flow, id string, decisions ...runtime.Decision) (*flow.Run, error) {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return nil, err
	}
	return engine.Resume(WithRunID(ctx, ""), full, id, decisions...)
}

// Retry implements [flow.Engine].
func (e *Engine) Retry(ctx context.Context, draft *flow.Flow, id string) (*flow.Run, error) {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return nil, err
	}
	return engine.Retry(WithRunID(ctx, ""), full, id)
}

// Abort implements [flow.Engine].
func (e *Engine) Abort(ctx context.Context, draft *flow.Flow, id string) error {
	engine, err := e.open(ctx)
	if err != nil {
		return err
	}
	var full *flow.Flow
	if draft != nil {
		full, _ = e.file.FullFlow(ctx, draft.Name()) // a server that is down costs only the callbacks
	}
	return engine.Abort(ctx, full, id)
}

// Status implements [flow.Engine].
func (e *Engine) Status(ctx context.Context, id string) (*flow.Run, error) {
	engine, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	return engine.Status(ctx, id)
}

// Unfinished implements [flow.Engine].
func (e *Engine) Unfinished(ctx context.Context) ([]string, error) {
	engine, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	return engine.Unfinished(ctx)
}

// AllUnfinished implements [flow.Engine].
func (e *Engine) AllUnfinished(ctx context.Context) ([]flow.Listing, error) {
	engine, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	return engine.AllUnfinished(ctx)
}

// FindRun returns a run and its flow.
func (f *File) FindRun(ctx context.Context, id string) (*flow.Run, *flow.Flow, error) {
	run, err := f.engine.Status(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	ff, err := f.flowNamed(run.Flow)
	if err != nil {
		return nil, nil, fmt.Errorf("run %s: %w", id, err)
	}
	return run, ff.draft, nil
}

// Glance returns a run as it stands, but does not wait long for a Temporal worker.
func (f *File) Glance(ctx context.Context, id string) (*flow.Run, error) {
	ctx, stop := context.WithTimeout(ctx, 10*time.Second)
	defer stop()
	return f.engine.Status(ctx, id)
}
