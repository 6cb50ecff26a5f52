package mcptool

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A connection is a session with an imported server.
type connection struct {
	session *mcp.ClientSession
	process *process        // nil over HTTP
	life    context.Context // its end cancels the requests and closes the connection
	end     context.CancelFunc

	mu      sync.Mutex
	waiting map[context.Context]bool // of the requests under way
	missed  bool                     // the last request to end ran out of time
}

// dial connects in the newest generation that the server speaks.
func (s *source) dial(ctx context.Context) (*connection, error) {
	c, err := s.dialWith(ctx, "")
	if err != nil && s.URL == "" && ctx.Err() == nil {
		// Some older servers die of the question about their generation.
		return s.dialWith(ctx, lastWithSessions)
	}
	return c, err
}

func (s *source) dialWith(ctx context.Context, version string) (_ *connection, err error) {
	c := &connection{waiting: map[context.Context]bool{}}
	var stream mcp.Connection
	if s.URL != "" {
		stream, err = s.httpTransport().Connect(ctx)
	} else {
		c.process, err = startProcess(s.Group)
		stream = c.process
	}
	if err != nil {
		return nil, err
	}
	c.life, c.end = context.WithCancel(s.life)
	s.work.Go(func() {
		<-c.life.Done()
		_ = stream.Close() // a server that misses this lets the session expire
	})
	keep := context.AfterFunc(ctx, c.end) // not all of the SDK's handshake heeds ctx
	c.session, err = s.newClient().Connect(ctx, connected{stream}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err == nil {
		s.work.Go(func() {
			_ = c.session.Wait() // the calls that it cut off have the cause
			s.drop(c)
			_ = c.session.Close() // it ends the SDK's subscription
		})
	}
	if keep() && err == nil {
		return c, nil
	}
	if c.end(); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if c.process != nil {
		return nil, c.process.handshakeError(err)
	}
	return nil, withoutURL(err)
}

func (s *source) newClient() *mcp.Client {
	capabilities := &mcp.ClientCapabilities{}
	if !s.NoElicitation {
		capabilities.Elicitation = &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{}}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: s.ClientInfo.Name, Version: s.ClientInfo.Version}, &mcp.ClientOptions{
		Capabilities:                capabilities,
		MultiRoundTrip:              &mcp.MultiRoundTripOptions{Disabled: true}, // a round may have to wait for a person
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { s.stale.Store(true) },
		ProgressNotificationHandler: s.relayProgress,
	})
	var unauthorized error // the SDK would take it for the answer of an older server, and try their handshake
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "initialize" && unauthorized != nil {
				return nil, unauthorized
			}
			if method == "server/discover" && s.URL == "" { // other older servers ignore it; the SDK then tries their handshake
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, s.StartTimeout/3)
				defer cancel()
			}
			result, err := next(ctx, method, req)
			if err == nil {
				uncached(result)
			} else if method == "server/discover" && errors.As(err, new(unsentError)) {
				unauthorized = err
			}
			return result, err
		}
	})
	client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if question, ok := req.(*mcp.ElicitRequest); ok && !s.NoElicitation {
				return s.flights.elicit(ctx, question)
			}
			// A stateless server announces changes only from here on, which may be after the first listing.
			if method == "notifications/subscriptions/acknowledged" {
				s.stale.Store(true)
			}
			return next(ctx, method, req)
		}
	})
	return client
}

func (s *source) relayProgress(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	token, _ := req.Params.ProgressToken.(string)
	if call := s.flights.attemptOf(token); call != nil {
		call.Progress(req.Params.Progress, req.Params.Total, req.Params.Message)
	}
}

func (c *connection) request(ctx context.Context, send func(context.Context, *mcp.ClientSession) error) (*exchange, error) {
	x := &exchange{}
	ctx, release := until(context.WithValue(ctx, exchangeKey{}, x), c.life)
	defer release()
	c.mu.Lock()
	c.waiting[ctx] = true
	c.mu.Unlock()
	err := send(ctx, c.session)
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.waiting, ctx)
	c.missed = err != nil && isOverdue(ctx)
	return x, err
}

// isLost reports whether a request failed with err because the connection is of no further use.
func (c *connection) isLost(x *exchange, err error) bool {
	neverSent := !x.delivered.Load() && !errors.As(err, new(*url.Error))
	return neverSent || c.life.Err() != nil || errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, mcp.ErrSessionMissing)
}

func (c *connection) lostError() error {
	if c.process != nil {
		return c.process.exitError()
	}
	return errors.New("the connection was lost")
}

// mayHang reports whether a process has let a request time out, and nobody still waits for it.
func (c *connection) mayHang() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	missed := c.missed
	for ctx := range c.waiting {
		if isOverdue(ctx) {
			missed = true
		} else if ctx.Err() == nil {
			return false
		}
	}
	return missed && c.process != nil
}

// isOverdue goes by the clock, as a caller that timed out may be back before the end has reached ctx.
func isOverdue(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && !time.Now().Before(deadline)
}

const pingTimeout = 2 * time.Second

// answers reports whether the server reacts at all. The new generation has no ping, and its refusal will do.
func (c *connection) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	x, _ := c.request(ctx, func(ctx context.Context, session *mcp.ClientSession) error { return session.Ping(ctx, nil) })
	return x.response.Load() != nil
}
