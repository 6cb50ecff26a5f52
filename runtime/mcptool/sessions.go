package mcptool

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/store"
)

// sessions stands before the SDK's handler for clients with sessions. It limits
// their number, keeps each to its caller, and ends one without waiting for its calls.
type sessions struct {
	next            http.Handler
	hook            func()
	most, perCaller int
	limit           int64 // on the bytes of a request
	server          weak.Pointer[mcp.Server]
	restoring       sync.Mutex

	mu       sync.Mutex
	count    int
	byID     map[string]*session
	byCaller map[string][]*session // the least recently used first
}

// A session is one client's. It counts from the request that may open it.
type session struct {
	owner  *sessions
	caller string          // empty for all the callers whom nothing names
	life   context.Context // ends with the session
	cancel context.CancelFunc
	values requestValues
	// stream is the context of the last request for its stream of notifications.
	stream atomic.Pointer[context.Context]

	// These are guarded by owner.mu.
	id   string             // as the client knows it, which is not the SDK's if another process opened the session
	sdk  *mcp.ServerSession // nil until the first message has come
	busy int                // the HTTP requests and the messages that are under way
}

func newSessions(server *mcp.Server, config HTTPConfig, next http.Handler) *sessions {
	return &sessions{
		next: next, most: cmp.Or(config.MaxSessions, 10_000), perCaller: cmp.Or(config.MaxSessionsPerCaller, 100),
		limit: cmp.Or(config.MaxRequestBytes, mcp.DefaultMaxRequestBodyBytes), server: weak.Make(server),
		byID: map[string]*session{}, byCaller: map[string][]*session{},
		// Added with the first request, it comes before all the middleware that the host has set up.
		hook: sync.OnceFunc(func() { server.AddReceivingMiddleware(inOwnRequest, storeSession, announceTasks) }),
	}
}

func (t *sessions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t.hook()
	caller, id := httpCaller(r.Context(), auth.TokenInfoFromContext(r.Context())), r.Header.Get(headerSession)
	var body []byte
	if r.Method == http.MethodPost {
		var ok bool
		if body, ok = readBody(w, r, t.limit); !ok {
			return
		}
		setBody(r, withTaskMarked(body))
	}
	switch records, shared := sharedSessions.Load(t.server); {
	case shared && (id != "" || r.Method == http.MethodPost):
		t.serveShared(w, r, sharedSession{records.(store.Values), caller, id}, body)
	case id != "":
		t.serveOpen(w, r, caller, id)
	case r.Method == http.MethodPost:
		t.serveNew(w, r, caller, "")
	default:
		t.next.ServeHTTP(w, r) // which refuses it
	}
}

// serveNew opens a session under the given id, or with none under the SDK's.
func (t *sessions) serveNew(w http.ResponseWriter, r *http.Request, caller, id string) {
	s, status, err := t.admit(caller, id)
	if err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if s.busy--; s.sdk == nil { // the request opened nothing
			s.end()
		}
	}()
	t.next.ServeHTTP(w, s.values.attach(r).WithContext(sessionContext{r.Context(), s}))
}

// admit returns a new session that is busy, or else the status to refuse it with.
func (t *sessions) admit(caller, id string) (_ *session, status int, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := t.byCaller[caller]
	if hasEnough := caller != "" && len(own) >= t.perCaller; hasEnough || t.count >= t.most {
		// Many clients leave without ending their session, and must not be locked out by it.
		switch idle := slices.IndexFunc(own, func(s *session) bool { return s.busy == 0 }); {
		case idle >= 0:
			own[idle].end()
		case hasEnough:
			return nil, http.StatusTooManyRequests, fmt.Errorf("a caller may have %d sessions in use; end one, or give each client its own token", t.perCaller)
		default:
			return nil, http.StatusServiceUnavailable, fmt.Errorf("the server has its limit of %d sessions; try again later", t.most)
		}
	}
	s := &session{owner: t, caller: caller, id: id, busy: 1}
	s.life, s.cancel = context.WithCancel(context.Background())
	t.byCaller[caller] = append(t.byCaller[caller], s)
	t.count++
	return s, 0, nil
}

func (t *sessions) find(id string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byID[id]
}

func (t *sessions) serveOpen(w http.ResponseWriter, r *http.Request, caller, id string) {
	switch s := t.find(id); {
	case s == nil:
		http.Error(w, "the session has ended; begin a new one", http.StatusNotFound)
	case s.caller != caller:
		http.Error(w, "Forbidden: the session is another caller's", http.StatusForbidden)
	case r.Method == http.MethodDelete:
		s.close()
		w.WriteHeader(http.StatusNoContent)
	default:
		if r.Method == http.MethodGet {
			s.stream.Store(new(r.Context()))
		}
		defer s.use()()
		r = s.values.attach(r)
		r.Header.Set(headerSession, s.sdk.ID())
		t.next.ServeHTTP(w, r)
	}
}

// use keeps the session from giving way to a new one until done is called.
func (s *session) use() (done func()) {
	t := s.owner
	t.mu.Lock()
	defer t.mu.Unlock()
	s.busy++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if s.busy--; s.busy == 0 && s.life.Err() == nil {
			t.byCaller[s.caller] = append(s.others(), s)
		}
	}
}

// others takes the session out of its caller's list, and returns what is left.
func (s *session) others() []*session {
	return slices.DeleteFunc(s.owner.byCaller[s.caller], func(other *session) bool { return other == s })
}

// setSession records which of the SDK's sessions this is. A server may be set to give no ids, and then keeps none.
func (s *session) setSession(sdk *mcp.ServerSession) {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	if s.sdk != nil || sdk.ID() == "" || s.life.Err() != nil {
		return
	}
	s.sdk, s.id = sdk, cmp.Or(s.id, sdk.ID())
	s.owner.byID[s.id] = s
	go func() {
		_ = sdk.Wait() // however it has ended, its place is free
		s.close()
	}()
}

func (s *session) close() {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.end()
}

// end cancels the session's calls and frees its place. It is called with owner.mu held.
func (s *session) end() {
	if s.life.Err() != nil {
		return
	}
	s.cancel()
	t := s.owner
	t.count--
	if t.byCaller[s.caller] = s.others(); len(t.byCaller[s.caller]) == 0 {
		delete(t.byCaller, s.caller)
	}
	if s.sdk != nil {
		delete(t.byID, s.id)
		go s.sdk.Close() // it waits for handlers, and those of the host's own tools may never return
	}
}
