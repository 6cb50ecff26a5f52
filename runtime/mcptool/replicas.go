package mcptool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	goruntime "runtime"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/store"
)

// With a store, a session is a record there. A replica that meets one opens a session of the SDK's with the same
// handshake, and lets that stand in for it.

// sharedSessions tells Handler what Add has found: the sessions of the first toolset with a store, by a weak pointer to its server.
var sharedSessions sync.Map

func shareSessions(server *mcp.Server, records store.Values) {
	key := weak.Make(server)
	if _, had := sharedSessions.LoadOrStore(key, records); !had {
		goruntime.AddCleanup(server, func(key weak.Pointer[mcp.Server]) { sharedSessions.Delete(key) }, key)
	}
}

type sessionRecord struct {
	Version    int                   `json:"version"`
	Initialize *mcp.InitializeParams `json:"initialize"`
	// Cancelled has the ids of the last requests that the client has cancelled, for the replicas that run them.
	Cancelled []string `json:"cancelled,omitempty"`
}

const maxCancelled = 64

// A sharedSession is a session's record in the store, under its caller's scope.
type sharedSession struct {
	records    store.Values
	caller, id string
}

func (s sharedSession) value(record *sessionRecord) (*store.Value, error) {
	data, err := json.Marshal(record)
	return &store.Value{Data: data, Expires: time.Now().Add(sessionIdle)}, err
}

func (s sharedSession) create(ctx context.Context, params *mcp.InitializeParams) error {
	value, err := s.value(&sessionRecord{Version: recordVersion, Initialize: params})
	if err != nil {
		return err
	}
	return s.records.Put(ctx, s.caller, digest(s.id), *value)
}

// use returns the record, or nil if the session has ended. It puts off its expiry, and notes the requests that are cancelled.
func (s sharedSession) use(ctx context.Context, cancelled ...string) (record *sessionRecord, _ error) {
	err := s.records.Update(ctx, s.caller, digest(s.id), func(old *store.Value) (*store.Value, error) {
		if record = nil; old == nil {
			return nil, nil
		}
		switch err := json.Unmarshal(old.Data, &record); {
		case err != nil:
			return nil, err
		case record.Version > recordVersion:
			return nil, errors.New("a later release of the server has stored the session")
		case cancelled == nil && time.Until(old.Expires) > sessionIdle-time.Minute:
			return nil, nil
		}
		record.Cancelled = append(record.Cancelled, cancelled...)
		record.Cancelled = record.Cancelled[max(0, len(record.Cancelled)-maxCancelled):]
		return s.value(record)
	})
	return record, err
}

// storeSession stores a new session before its client learns of it.
func storeSession(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok && err == nil {
			if via, id := streamOf(ctx), req.GetSession().ID(); via != nil && via.opened != nil && id != "" {
				if err := via.opened(ctx, id, params); err != nil {
					return nil, internalError(fmt.Errorf("store the session: %w", err))
				}
			}
		}
		return result, err
	}
}

// serveShared is ServeHTTP for a server that has a store.
func (t *sessions) serveShared(w http.ResponseWriter, r *http.Request, shared sharedSession, body []byte) {
	via, r := newStream(w, r, shared.id)
	defer via.hangUp()
	if shared.id == "" {
		via.opened = func(ctx context.Context, id string, params *mcp.InitializeParams) error {
			return sharedSession{shared.records, shared.caller, id}.create(ctx, params)
		}
		t.serveNew(via, r, shared.caller, "")
		return
	}
	message, _ := jsonrpc.DecodeMessage(body) // the SDK refuses what is no message
	if !t.join(w, r, shared, cancelledBy(message)) {
		return
	}
	serve := func(w http.ResponseWriter, r *http.Request) { t.serveOpen(w, r, shared.caller, shared.id) }
	var call jsonrpc.ID
	switch message := message.(type) {
	case *jsonrpc.Response:
		if id, _ := message.ID.Raw().(string); parsePosition(id) != nil {
			passAnswer(via, r, *parsePosition(id), message, serve)
			return
		}
	case *jsonrpc.Request:
		call = message.ID
	}
	if at := parsePosition(r.Header.Get("Last-Event-ID")); at != nil && r.Method == http.MethodGet {
		via.resumed, r = at, instead(r, at.Request, methodResult, &taskParams{TaskID: at.Task})
		call, _ = jsonrpc.MakeID(at.Request) // with a bad one, the SDK refuses the request
	}
	if call.IsValid() {
		go t.watch(r, shared, call)
	}
	serve(via, r)
}

// join makes sure that this process has the session if and only if the store does. If it returns false, it has answered the request.
func (t *sessions) join(w http.ResponseWriter, r *http.Request, shared sharedSession, cancelled []string) bool {
	record, err := shared.use(r.Context(), cancelled...)
	if err == nil && record != nil && r.Method == http.MethodDelete {
		err = shared.records.Delete(r.Context(), shared.caller, digest(shared.id))
	}
	switch local := t.find(shared.id); {
	case err != nil:
		http.Error(w, "the store of sessions failed: "+masked(err).Error(), http.StatusServiceUnavailable)
		return false
	case record == nil && local != nil && local.caller == shared.caller:
		local.close()
	case record != nil && local == nil && r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusNoContent)
		return false
	case record != nil && local == nil:
		return t.restore(w, r, shared, record)
	}
	return true
}

// restore repeats a session's handshake in this process.
func (t *sessions) restore(w http.ResponseWriter, r *http.Request, shared sharedSession, record *sessionRecord) bool {
	t.restoring.Lock()
	defer t.restoring.Unlock()
	if t.find(shared.id) != nil {
		return true
	}
	initialize, response := instead(r, rand.Text(), "initialize", record.Initialize), &discard{}
	initialize.Header.Del(headerSession)
	t.serveNew(response, initialize, shared.caller, shared.id)
	if response.status >= http.StatusBadRequest {
		http.Error(w, "this replica cannot take the session on: "+http.StatusText(response.status), response.status)
		return false
	}
	t.serveOpen(&discard{}, instead(r, nil, "notifications/initialized", struct{}{}), shared.caller, shared.id)
	return true
}

// watch passes on a cancel of the request, or the end of its session, that another replica has had. It ends with the request.
func (t *sessions) watch(r *http.Request, shared sharedSession, call jsonrpc.ID) {
	for ticks := time.Tick(watchInterval); ; {
		select {
		case <-ticks:
		case <-r.Context().Done():
			return
		}
		switch record, err := shared.use(r.Context()); {
		case err != nil: // the next try may do better
		case record == nil:
			if local := t.find(shared.id); local != nil {
				local.close()
			}
			return
		case slices.Contains(record.Cancelled, digest(fmt.Sprintf("%#v", call.Raw()))):
			t.serveOpen(&discard{}, instead(r, nil, methodCancelled, &mcp.CancelledParams{RequestID: call.Raw()}), shared.caller, shared.id)
			return
		}
	}
}

const methodCancelled = "notifications/cancelled"

// cancelledBy returns what a session's record notes of the request that a message cancels, if it is such a one.
func cancelledBy(message jsonrpc.Message) []string {
	var params mcp.CancelledParams
	if req, ok := message.(*jsonrpc.Request); ok && req.Method == methodCancelled && json.Unmarshal(req.Params, &params) == nil {
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil {
			return []string{digest(fmt.Sprintf("%#v", id.Raw()))}
		}
	}
	return nil
}

// passAnswer gives a task the client's response to its question. An error counts as dismissing that.
func passAnswer(via *eventStream, r *http.Request, at position, response *jsonrpc.Response, serve http.HandlerFunc) {
	answer := &mcp.ElicitResult{}
	if response.Error != nil || json.Unmarshal(response.Result, answer) != nil {
		answer = &mcp.ElicitResult{Action: "cancel"}
	}
	via.isAnswer = true
	serve(&discard{}, instead(r, rand.Text(), methodUpdate, &taskParams{TaskID: at.Task, InputResponses: map[string]*mcp.ElicitResult{at.Asked: answer}}))
	if !via.accepted.Load() {
		http.Error(via, "the answer could not be stored, or its question has expired", http.StatusConflict)
		return
	}
	via.WriteHeader(http.StatusAccepted)
}

// instead returns a request of the same caller and session as r, with another message.
func instead(r *http.Request, id any, method string, params any) *http.Request {
	body, _ := encodeRequest(id, method, params) // the SDK refuses an empty body
	r = r.Clone(r.Context())
	r.Method = http.MethodPost
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Del("Last-Event-ID")
	setBody(r, body)
	return r
}

// A discard takes the response to a request that the client did not make.
type discard struct{ status int }

func (*discard) Header() http.Header            { return http.Header{} }
func (*discard) Write(data []byte) (int, error) { return len(data), nil }
func (d *discard) WriteHeader(status int)       { d.status = status }
