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

// RegisterAgents gives a replayer the workflow that ServeAgents gives a worker.
func RegisterAgents(w worker.WorkflowRegistry, options AgentOptions) {
	newAgentServer(nil, options).register(w)
}

// WithMaxEvents returns options whose runs continue as new after so many events.
func (o AgentOptions) WithMaxEvents(n int) AgentOptions {
	o.maxEvents = n
	return o
}
