package temporal

import (
	"context"

	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// Register gives a replayer the workflow that Serve gives a worker.
func Register(ctx context.Context, w worker.WorkflowRegistry, f *flow.Flow) {
	newServer(ctx).register(w, f)
}
