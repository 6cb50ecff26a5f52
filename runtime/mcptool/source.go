package mcptool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	// listLifetime bounds how long a change goes unseen when a server does not announce it.
	listLifetime = time.Minute
	// relistWait bounds the wait for a server that has been tried before. A toolset
	// lists all its sources for each call, so one that hangs would hold up the others.
	relistWait = 3 * time.Second
)

var errClosed = errors.New("the group is closed")

// A source is an imported server.
type source struct {
	Group
	life context.Context // ends with Close
	end  context.CancelFunc
	work sync.WaitGroup // whatever Close must outlast

	grant   grant       // nil without OAuth
	stale   atomic.Bool // the list may have changed
	flights flights

	mu         sync.Mutex
	current    *connection // nil unless connected
	connecting *effort[*connection]
	listing    *effort[[]*runtime.Tool]
	tools      []*runtime.Tool
	failure    error     // of the last listing
	listed     time.Time // when that ended

	remotes map[string]*remote       // by definition; only a listing uses it
	readers map[string]*runtime.Tool // of resources, by name; likewise
}

// An effort is work that several callers wait for. It goes on if one of them gives up.
type effort[T any] struct {
	began time.Time
	done  chan struct{}
	value T
	err   error
}

// start runs do within the source's limits, and then finish. It is called with s.mu held, as is finish.
func start[T any](s *source, do func(context.Context) (T, error), finish func(*effort[T])) *effort[T] {
	t := &effort[T]{began: time.Now(), done: make(chan struct{})}
	s.work.Go(func() {
		defer close(t.done)
		ctx, cancel := context.WithTimeoutCause(s.life, s.StartTimeout, fmt.Errorf("it did not answer within %v", s.StartTimeout))
		defer cancel()
		t.value, t.err = do(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		finish(t)
	})
	return t
}

func newSource(g Group) *source {
	s := &source{Group: g, grant: newGrant(g), readers: map[string]*runtime.Tool{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Tools implements [runtime.Source]. Once it has had a list, it keeps that
// while the server is away, so that calls fail or reconnect on their own.
func (s *source) Tools(ctx context.Context) ([]*runtime.Tool, error) {
	if listing, first := s.refresh(ctx); listing != nil {
		var giveUp <-chan time.Time
		if !first {
			giveUp = time.After(time.Until(listing.began.Add(relistWait)))
		}
		select {
		case <-listing.done:
		case <-giveUp:
		case <-ctx.Done():
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.life.Err() != nil:
		return nil, s.wrapError(errClosed)
	case s.tools != nil:
		return s.tools, nil
	case s.failure != nil:
		return nil, s.wrapError(s.failure)
	}
	return nil, s.wrapError(ctx.Err())
}

// refresh returns the listing that is under way, after starting one if it is due.
func (s *source) refresh(ctx context.Context) (_ *effort[[]*runtime.Tool], first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() == nil && ctx.Err() == nil {
		s.replaceIfHung()
	}
	due := s.stale.Load() || s.failure != nil || time.Since(s.listed) > listLifetime
	if due && s.listing == nil && s.life.Err() == nil && ctx.Err() == nil {
		s.listing = start(s, s.list, func(t *effort[[]*runtime.Tool]) {
			if s.listing, s.failure, s.listed = nil, t.err, time.Now(); t.err == nil {
				s.tools = t.value
			}
		})
	}
	return s.listing, s.listed.IsZero()
}

// connect returns the one connection, and makes it if there is none.
func (s *source) connect(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, errClosed
	}
	if s.replaceIfHung(); s.current == nil && s.connecting == nil {
		s.connecting = start(s, s.dial, s.setCurrent)
	}
	current, connecting := s.current, s.connecting
	s.mu.Unlock()
	if current != nil {
		return current, nil
	}
	select {
	case <-connecting.done:
		return connecting.value, connecting.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *source) setCurrent(t *effort[*connection]) { s.connecting, s.current = nil, t.value }

// replaceIfHung replaces a process that has let a call time out and then does not answer a ping. One that works
// on a call at a time would otherwise be lost for good. It is called with s.mu held.
func (s *source) replaceIfHung() {
	c := s.current
	if c == nil || !c.mayHang() {
		return
	}
	s.stale.Store(true)
	s.current, s.connecting = nil, start(s, func(ctx context.Context) (*connection, error) {
		if c.answers(ctx) {
			return c, nil
		}
		c.end()
		return s.dial(ctx)
	}, s.setCurrent)
}

// drop ends a connection. The next one may be to a server with other tools.
func (s *source) drop(c *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == c {
		s.current = nil
		s.stale.Store(true)
	}
	c.end()
}

// Close implements [runtime.Source].
func (s *source) Close() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.work.Wait()
	return nil
}
