package mcptool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// An input is what one request of a call carries.
type input struct {
	args      json.RawMessage
	responses mcp.InputResponseMap
	state     string
	token     string // for progress
}

// A sender makes a call's request.
type sender func(context.Context, *mcp.ClientSession, input) (mcp.Result, error)

// A flight is a call's request. A server with a session asks its questions while that is open,
// so the request has a context of its own, and may outlast the attempt that made it.
type flight struct {
	context.Context
	cancel context.CancelFunc

	source  *source
	id      string
	owner   string                          // the call's scope and caller
	attempt atomic.Pointer[runtime.Context] // nil while the call is suspended
	asks    chan *openQuestion

	done     chan struct{} // closed once the three below are set
	exchange *exchange
	result   mcp.Result
	err      error

	// These belong to the source's flights, under its lock.
	session   *mcp.ClientSession
	questions []*openQuestion // that the server waits for; the first has gone to the user, or goes next
	expiry    *time.Timer     // set while the call is suspended
	gaveUp    bool            // the server may still be at work on it
}

// Deadline is that of the attempt that waits for the request, by which the connection tells whether its server hangs.
func (f *flight) Deadline() (time.Time, bool) {
	if attempt := f.attempt.Load(); attempt != nil {
		return attempt.Deadline()
	}
	return time.Time{}, false
}

func (s *source) launch(call *runtime.Context, send sender, in input) *flight {
	f := &flight{source: s, id: rand.Text(), owner: ownerOf(call), asks: make(chan *openQuestion, 1), done: make(chan struct{})}
	f.Context, f.cancel = context.WithCancel(context.WithoutCancel(call))
	f.attempt.Store(call)
	in.token = f.id
	run := func() {
		defer close(f.done)
		defer s.flights.land(f)
		f.exchange, f.err = s.request(f, func(ctx context.Context, session *mcp.ClientSession) (err error) {
			x, _ := exchangeOf(ctx)
			x.flight = f.id
			s.flights.add(f, session)
			f.result, err = send(ctx, session, in)
			return err
		})
	}
	s.mu.Lock()
	closed := s.life.Err() != nil
	if !closed {
		s.work.Go(run)
	}
	s.mu.Unlock()
	if closed {
		run() // it fails at once
	}
	return f
}

func ownerOf(ctx context.Context) string {
	return runtime.ScopeOf(ctx) + "\x00" + runtime.CallerOf(ctx).Subject
}

// wait returns the server's next question, or nil once the request has ended.
func (f *flight) wait(call *runtime.Context) *elicitation {
	select {
	case q := <-f.asks:
		if call.Err() == nil {
			f.source.flights.hold(f)
			return &q.elicitation
		}
	case <-f.done:
	case <-call.Done():
	}
	f.cancel()
	<-f.done
	return nil
}
