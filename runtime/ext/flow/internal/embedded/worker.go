package embedded

import (
	"context"
	"log/slog"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
)

// A worker implements the driver's Worker. A function that outlasts its call marks the run,
// which other processes see and which leaves the run free to be answered or aborted.
type worker struct {
	ctx     context.Context
	backend *Backend
	work    string
}

func (w worker) Announce(n callback.Notice) { w.backend.callbacks.Add(w.ctx, n) }

func (w worker) Outlast(key string, ended <-chan struct{}) {
	unmark, err := w.backend.runs.Mark(w.ctx, w.work, key)
	if err != nil {
		slog.WarnContext(w.ctx, "a flow's call is still running, and that could not be recorded", "call", key, "error", err)
		return
	}
	go func() {
		<-ended
		unmark()
	}()
}

func (w worker) Busy(key string) bool {
	marked, err := w.backend.runs.Marked(w.ctx, w.work, key)
	return marked || err != nil
}
