package mcptool

import (
	"context"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A reporter sends a call's progress. It has a goroutine of its own, so that a slow client holds up no tool.
type reporter struct {
	queue chan runtime.Progress
	sent  chan struct{}

	mu       sync.Mutex
	last     float64
	finished bool
}

const progressBacklog = 64

func newReporter(ctx context.Context, session *mcp.ServerSession, token any) *reporter {
	r := &reporter{queue: make(chan runtime.Progress, progressBacklog), sent: make(chan struct{}), last: math.Inf(-1)}
	go func() {
		defer close(r.sent)
		for p := range r.queue {
			note := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: p.Done, Total: p.Total, Message: p.Message}
			_ = session.NotifyProgress(ctx, note) // a report may be lost
		}
	}()
	return r
}

func (r *reporter) report(p runtime.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The protocol wants progress to rise, and a retried attempt starts again from nothing.
	if rises := p.Done > r.last; r.finished || !rises || math.IsInf(p.Done, 0) {
		return
	}
	r.last = p.Done
	for {
		select {
		case r.queue <- p:
			return
		default:
		}
		select {
		case <-r.queue: // the oldest makes room
		default:
		}
	}
}

// finish returns once the reports are out, as none may follow the result.
func (r *reporter) finish() {
	r.mu.Lock()
	r.finished = true
	close(r.queue)
	r.mu.Unlock()
	<-r.sent
}
