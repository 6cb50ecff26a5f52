package playground

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// The oldest calls that have ended are dropped beyond either limit.
const (
	mostCalls = 200
	mostBytes = 64 << 20
)

// The states of a call beside the kinds of [runtime.CallError].
const (
	running   = "running"
	paused    = "paused"
	succeeded = "ok"
	cancelled = "cancelled"
)

// A call is the record of one. The server's lock guards it.
type call struct {
	id, name, from string
	key            string        // the caller's own id, by which a paused call is known when it goes on
	tool           *runtime.Tool // nil if there is none of that name
	origin         Origin
	args           []byte
	started        time.Time

	revision  int // the server's version at its last change
	state     string
	since     time.Time     // when it came into its state
	took      time.Duration // without its pauses
	cancel    context.CancelFunc
	progress  *runtime.Progress
	attempts  int
	counted   bool // attempts is up to date
	relayed   bool // another process counts the attempts
	decisions []runtime.Decision
	output    []byte
	outputCut bool

	result runtime.Result
	err    error
	text   string // what the model reads
}

func (c *call) enter(state string) {
	now := time.Now()
	if c.state == running {
		c.took += now.Sub(c.since)
	}
	c.state, c.since = state, now
}

func (c *call) ended() bool { return c.state != running && c.state != paused }

func (c *call) size() int {
	size := len(c.args) + len(c.result.JSON) + len(c.text) + len(c.output)
	for _, media := range c.result.Media {
		size += len(media.Data)
	}
	return size
}

// update changes a call, if there is one.
func (s *Server) update(c *call, edit func()) {
	if c != nil {
		s.change(func() {
			c.revision = s.version
			edit()
		})
	}
}

// find returns the latest call that matches, or nil.
func (s *Server) find(matches func(*call) bool) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range slices.Backward(s.calls) {
		if matches(c) {
			return c
		}
	}
	return nil
}

func (s *Server) byKey(key string) *call { return s.find(func(c *call) bool { return c.key == key }) }

func (s *Server) begin(b *build, made runtime.Call, from string) *call {
	c := &call{id: rand.Text(), key: made.ID, name: made.Name, from: from, args: made.Args, started: time.Now()}
	c.tool, c.origin = b.byName[made.Name], b.origins[made.Name]
	s.update(c, func() {
		c.enter(running)
		if c.tool != nil {
			s.secrets.learn(c.tool.InputSchema, c.args)
		}
		count, size := len(s.calls), 0
		for _, kept := range s.calls {
			size += kept.size()
		}
		s.calls = append(slices.DeleteFunc(s.calls, func(old *call) bool {
			drop := old.ended() && (count >= mostCalls || size > mostBytes)
			if drop {
				count, size = count-1, size-old.size()
			}
			return drop
		}), c)
	})
	return c
}

type (
	callKey struct{}
	fromKey struct{}
)

func callOf(ctx context.Context) *call {
	c, _ := ctx.Value(callKey{}).(*call)
	return c
}

// Context returns a context for calls on behalf of the person at the page. They are the operator's, wait
// for their decisions on the screen Pauses, and are listed as coming from the given place.
func (s *Server) Context(ctx context.Context, from string) context.Context {
	return s.observe(runtime.WithApprover(toolcli.AsUser(runtime.AsOperator(ctx)), s.ask), from)
}

// observe adds to the record of calls what middleware cannot see.
func (s *Server) observe(ctx context.Context, from string) context.Context {
	return runtime.WithWatcher(context.WithValue(ctx, fromKey{}, from), runtime.Watcher{
		Progressed: func(_ int, made runtime.Call, progress runtime.Progress) {
			c := s.byKey(made.ID)
			s.update(c, func() { c.progress = &progress })
		},
		Ended: func(_ int, outcome runtime.Outcome) {
			c := s.byKey(outcome.Call.ID)
			s.update(c, func() { c.text = outcome.Text })
		},
	})
}

// start makes a call from the page, and does not wait for it.
func (s *Server) start(ctx context.Context, name string, args []byte) (*call, error) {
	b, release := s.acquire()
	if b == nil {
		return nil, errors.New("there is no good build yet")
	}
	made := runtime.Call{ID: rand.Text(), Name: name, Args: args}
	c := s.begin(b, made, "page")
	ctx, cancel := context.WithCancel(s.Context(ctx, c.from))
	s.update(c, func() { c.cancel = cancel })
	s.work.Go(func() {
		defer release()
		defer cancel()
		batch, err := b.holder(name).Run(ctx, []runtime.Call{made})
		if err == nil {
			err = batch.Outcomes()[0].Err
		}
		s.update(c, func() {
			if !c.ended() { // it never came to the recorder, or stopped asking
				c.finish(ctx, runtime.Result{}, err)
			}
		})
	})
	return c, nil
}

func (c *call) finish(ctx context.Context, result runtime.Result, err error) {
	c.result, c.err, c.cancel, c.progress = result, err, nil, nil
	switch {
	case err == nil:
		c.enter(succeeded)
	case errors.Is(ctx.Err(), context.Canceled):
		c.enter(cancelled)
	default:
		c.enter(string(runtime.KindOf(err)))
	}
}

// recorder returns the middleware that records the calls of a build, and keeps the build open while they run.
func (s *Server) recorder(b *build) runtime.Middleware {
	return func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, made runtime.Call) (runtime.Result, error) {
			c := s.byKeyUnfinished(made)
			if c == nil {
				from, _ := ctx.Value(fromKey{}).(string)
				c = s.begin(b, made, from)
			}
			ctx, cancel := context.WithCancel(s.counting(context.WithValue(ctx, callKey{}, c), c))
			defer cancel()
			var held bool
			s.update(c, func() {
				c.enter(running)
				c.counted = false
				if c.cancel == nil {
					c.cancel = cancel
				}
				if held = !b.retired; held {
					b.users.Add(1)
				}
			})
			if held {
				defer b.users.Done()
			}
			result, err := next(ctx, made)
			s.update(c, func() { c.finish(ctx, result, err) })
			return result, err
		}
	}
}

// byKeyUnfinished returns the record of a call that the page has just made, or that goes on after a pause.
func (s *Server) byKeyUnfinished(made runtime.Call) *call {
	return s.find(func(c *call) bool {
		return c.key == made.ID && c.name == made.Name && (c.state == string(runtime.Pending) || c.state == running && c.from == "page")
	})
}
