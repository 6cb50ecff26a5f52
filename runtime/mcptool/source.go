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
	// listPatience bounds the wait for a server that has been tried before. A toolset
	// lists all its sources for each call, so one that hangs would hold up the others.
	listPatience = 3 * time.Second
)

var errClosed = errors.New("the group is closed")

// A source is an imported server.
type source struct {
	Group
	life context.Context // ends with Close
	end  context.CancelFunc
	work sync.WaitGroup // whatever Close must outlast

	stale     atomic.Bool // the list may have changed
	listeners sync.Map    // of *runtime.Context, by progress token
	lastToken atomic.Int64

	mu         sync.Mutex
	link       *link // nil unless connected
	connecting *task[*link]
	listing    *task[[]*runtime.Tool]
	tools      []*runtime.Tool
	failure    error     // of the last listing
	listed     time.Time // when that ended

	remotes map[string]*remote // by definition; only a listing uses it
}

// A task is work that several callers wait for. It goes on if one of them gives up.
type task[T any] struct {
	began time.Time
	done  chan struct{}
	value T
	err   error
}

// start runs do within the source's limits, and then finish. It is called with s.mu held, as is finish.
func start[T any](s *source, do func(context.Context) (T, error), finish func(*task[T])) *task[T] {
	t := &task[T]{began: time.Now(), done: make(chan struct{})}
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
	s := &source{Group: g}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Tools implements [runtime.Source]. Once it has had a list, it keeps that
// while the server is away, so that calls fail or reconnect on their own.
func (s *source) Tools(ctx context.Context) ([]*runtime.Tool, error) {
	if listing, first := s.refresh(ctx); listing != nil {
		var impatient <-chan time.Time
		if !first {
			impatient = time.After(time.Until(listing.began.Add(listPatience)))
		}
		select {
		case <-listing.done:
		case <-impatient:
		case <-ctx.Done():
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.life.Err() != nil:
		return nil, s.blame(errClosed)
	case s.tools != nil:
		return s.tools, nil
	case s.failure != nil:
		return nil, s.blame(s.failure)
	}
	return nil, s.blame(ctx.Err())
}

// refresh returns the listing that is under way, after starting one if it is due.
func (s *source) refresh(ctx context.Context) (_ *task[[]*runtime.Tool], first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() == nil && ctx.Err() == nil {
		s.doubt()
	}
	due := s.stale.Load() || s.failure != nil || time.Since(s.listed) > listLifetime
	if due && s.listing == nil && s.life.Err() == nil && ctx.Err() == nil {
		s.listing = start(s, s.list, func(t *task[[]*runtime.Tool]) {
			if s.listing, s.failure, s.listed = nil, t.err, time.Now(); t.err == nil {
				s.tools = t.value
			}
		})
	}
	return s.listing, s.listed.IsZero()
}

// connect returns the one connection, and makes it if there is none.
func (s *source) connect(ctx context.Context) (*link, error) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, errClosed
	}
	if s.doubt(); s.link == nil && s.connecting == nil {
		s.connecting = start(s, s.dial, s.adopt)
	}
	current, connecting := s.link, s.connecting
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

func (s *source) adopt(t *task[*link]) { s.connecting, s.link = nil, t.value }

// doubt replaces a process that has let a call time out and then does not answer a ping. One that works
// on a call at a time would otherwise be lost for good. It is called with s.mu held.
func (s *source) doubt() {
	l := s.link
	if l == nil || !l.mayHang() {
		return
	}
	s.stale.Store(true)
	s.link, s.connecting = nil, start(s, func(ctx context.Context) (*link, error) {
		if l.answers(ctx) {
			return l, nil
		}
		l.end()
		return s.dial(ctx)
	}, s.adopt)
}

// watch drops a connection when it breaks, and closes it when it is dropped.
func (s *source) watch(l *link) {
	s.work.Go(func() {
		_ = l.session.Wait() // the calls that it cut off have the cause
		s.drop(l)
	})
	s.work.Go(func() {
		<-l.life.Done()
		l.close()
	})
}

// drop ends a connection. The next one may be to a server with other tools.
func (s *source) drop(l *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == l {
		s.link = nil
		s.stale.Store(true)
	}
	l.end()
}

// Close implements [runtime.Source].
func (s *source) Close() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.work.Wait()
	return nil
}
