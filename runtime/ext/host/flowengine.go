package host

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// A fileEngine is the [flow.Engine] of a file. Given a draft, it runs the full flow.
// Unless it has been told to use another, it opens the embedded engine on first use.
type fileEngine struct {
	file *File

	mu     sync.Mutex
	engine flow.Engine
	close  func() error
	closed bool
}

func (e *fileEngine) use(engine flow.Engine, closeEngine func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.engine, e.close = engine, closeEngine
}

func (e *fileEngine) open(ctx context.Context) (flow.Engine, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.engine != nil:
	case e.closed:
		return nil, errors.New("the file has been closed")
	default:
		embedded, err := flow.Open(ctx, e.file.env.State(""))
		if err != nil {
			return nil, err
		}
		e.engine, e.close = embedded, embedded.Close
	}
	return e.engine, nil
}

// Close does not hold the lock while it waits for callbacks, as they may be flows.
func (e *fileEngine) Close() error {
	e.mu.Lock()
	closeEngine := e.close
	e.closed = true
	e.mu.Unlock()
	if closeEngine == nil {
		return nil
	}
	return closeEngine()
}

func (e *fileEngine) prepare(ctx context.Context, draft *flow.Flow) (flow.Engine, *flow.Flow, error) {
	full, err := e.file.fullFlow(ctx, draft.Name())
	if err != nil {
		return nil, nil, err
	}
	engine, err := e.open(ctx)
	return engine, full, err
}

func (e *fileEngine) Run(ctx context.Context, draft *flow.Flow, id string, input json.RawMessage) (*flow.Run, error) {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return nil, err
	}
	return engine.Run(ctx, full, id, input)
}

func (e *fileEngine) Resume(ctx context.Context, draft *flow.Flow, id string, decisions ...runtime.Decision) (*flow.Run, error) {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return nil, err
	}
	return engine.Resume(ctx, full, id, decisions...)
}

func (e *fileEngine) Abort(ctx context.Context, draft *flow.Flow, id string) error {
	engine, full, err := e.prepare(ctx, draft)
	if err != nil {
		return err
	}
	return engine.Abort(ctx, full, id)
}

func (e *fileEngine) Status(ctx context.Context, id string) (*flow.Run, error) {
	engine, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	return engine.Status(ctx, id)
}
