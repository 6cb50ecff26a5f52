package flow

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/embedded"
)

// Embedded is the [Engine] that needs no server. A run moves only during a call to Run or Resume, whose context
// its tools get, and only in one such call at a time, among all the processes that share the folder.
type Embedded struct {
	Engine
	backend *embedded.Backend
}

// Open returns an engine that keeps its runs in dir, which it creates if need be.
func Open(ctx context.Context, dir string) (*Embedded, error) {
	backend, err := embedded.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Embedded{engine{backend}, backend}, nil
}

// Close waits up to 30 s for the callbacks that are due, and closes the store. Call it once no run is under way.
func (e *Embedded) Close() error { return e.backend.Close() }
