package mcptool

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A link is one connection to an imported server.
type link struct {
	session *mcp.ClientSession
	child   *child          // nil over HTTP
	life    context.Context // its end cancels the requests and closes the link
	end     context.CancelFunc

	mu      sync.Mutex
	waiting map[context.Context]bool // of the requests under way
	missed  bool                     // the last request to end ran out of time
}

// dial connects in the newest generation that the server speaks.
func (s *source) dial(ctx context.Context) (*link, error) {
	l, err := s.dialWith(ctx, "")
	if err != nil && s.URL == "" && ctx.Err() == nil {
		// Some older servers die of the question about their generation.
		return s.dialWith(ctx, lastWithSessions)
	}
	return l, err
}

func (s *source) dialWith(ctx context.Context, version string) (_ *link, err error) {
	l := &link{waiting: map[context.Context]bool{}}
	l.life, l.end = context.WithCancel(s.life)
	var transport mcp.Transport
	if s.URL != "" {
		transport = s.httpTransport(l.life)
	} else if l.child, err = startChild(s.Group); err == nil {
		transport = connected{l.child}
	} else {
		l.end()
		return nil, err
	}
	keep := context.AfterFunc(ctx, l.end) // not all of the SDK's handshake heeds ctx
	l.session, err = s.newClient().Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if keep() && err == nil {
		s.watch(l)
		return l, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	l.end()
	l.close()
	if l.child != nil {
		return nil, l.child.explain(err)
	}
	return nil, plainly(err)
}

func (s *source) newClient() *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: s.ClientInfo.Name, Version: s.ClientInfo.Version}, &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{},
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { s.stale.Store(true) },
		ProgressNotificationHandler: s.relayProgress,
	})
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" && s.URL == "" { // other older servers ignore it; the SDK then tries their handshake
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, s.StartTimeout/3)
				defer cancel()
			}
			return next(ctx, method, req)
		}
	})
	return client
}

func (s *source) relayProgress(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	token, _ := req.Params.ProgressToken.(string)
	if call, ok := s.listeners.Load(token); ok {
		call.(*runtime.Context).Progress(req.Params.Progress, req.Params.Total, req.Params.Message)
	}
}

func (l *link) request(ctx context.Context, send func(context.Context, *mcp.ClientSession) error) (err error) {
	defer func() {
		if recover() != nil { // the SDK follows a null in the place of a tool or a block
			err = errors.New("its answer does not follow the protocol")
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.life, cancel)()
	l.mu.Lock()
	l.waiting[ctx] = true
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiting, ctx)
		l.missed = err != nil && isOverdue(ctx)
	}()
	return send(ctx, l.session)
}

// mayHang reports whether a process has let a request time out, and nobody still waits for it.
func (l *link) mayHang() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	missed := l.missed
	for ctx := range l.waiting {
		if isOverdue(ctx) {
			missed = true
		} else if ctx.Err() == nil {
			return false
		}
	}
	return missed && l.child != nil
}

// isOverdue goes by the clock, as a caller that timed out may be back before the end has reached ctx.
func isOverdue(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && !time.Now().Before(deadline)
}

const pingPatience = 2 * time.Second

// answers reports whether the server reacts at all. The new generation has no ping, and its refusal will do.
func (l *link) answers(ctx context.Context) bool {
	x := &exchange{awaits: true}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, exchangeKey{}, x), pingPatience)
	defer cancel()
	_ = l.request(ctx, func(ctx context.Context, session *mcp.ClientSession) error { return session.Ping(ctx, nil) })
	return x.response.Load() != nil
}

func (l *link) close() {
	if l.child != nil {
		_ = l.child.Close() // first, as the session waits for a write that the child may never read
	}
	if l.session != nil {
		_ = l.session.Close() // a server that misses the farewell lets the session expire
	}
}
