package mcptool

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An eventStream is the response to one HTTP request of a session that replicas share. The SDK's own questions can be answered
// only in the process that asked, so a task's are written here, with ids that say all that another process needs.
type eventStream struct {
	http.ResponseWriter
	session string          // the id that the client knows
	life    context.Context // ends with the response
	end     context.CancelFunc
	// opened stores the session, if this request may open one.
	opened func(ctx context.Context, id string, params *mcp.InitializeParams) error
	// resumed is where the client's earlier stream broke off, if it has come back for the rest.
	resumed *position
	// isAnswer says that the request stands for the client's answer to a question, and accepted that this is stored.
	isAnswer bool
	accepted atomic.Bool

	mu sync.Mutex // held while writing
}

// A position is how far the response to a request for a task's result has come. It is the id of an event.
type position struct {
	Task    string `json:"t"`
	Request any    `json:"r"` // the id of the client's request
	// Plain says that the request was a tool's call, and the client knows of no task.
	Plain bool `json:"p,omitempty"`
	// Began says that the request also began the call, which is withdrawn with it.
	Began bool   `json:"b,omitempty"`
	Asked string `json:"a,omitempty"` // the key of the last question that the client has had
}

// idPrefix begins the ids of events and questions that hold a position.
const idPrefix = "task-"

// reconnectMillis is how long a client waits before each try to come back. The TypeScript SDK makes two.
const reconnectMillis = 5000

func (p position) id() string {
	data, _ := json.Marshal(p) // of strings and a number
	return idPrefix + base64.RawURLEncoding.EncodeToString(data)
}

// parsePosition returns nil for any other id.
func parsePosition(id string) (p *position) {
	encoded, ok := strings.CutPrefix(id, idPrefix)
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if !ok || err != nil || json.Unmarshal(data, &p) != nil {
		return nil
	}
	return p
}

// positionOf returns where the response to a tasks/result begins.
func positionOf(ctx context.Context, t *task) position {
	if via := streamOf(ctx); via != nil && via.resumed != nil {
		return *via.resumed
	}
	return position{Task: t.ID}
}

type eventStreamKey struct{}

// newStream returns the stream, and the request to serve through it. Call hangUp when that returns.
func newStream(w http.ResponseWriter, r *http.Request, session string) (*eventStream, *http.Request) {
	s := &eventStream{ResponseWriter: w, session: session}
	s.life, s.end = context.WithCancel(r.Context())
	return s, r.WithContext(context.WithValue(s.life, eventStreamKey{}, s))
}

func streamOf(ctx context.Context) *eventStream {
	s, _ := ctx.Value(eventStreamKey{}).(*eventStream)
	return s
}

func (s *eventStream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.life.Err(); err != nil {
		return 0, err
	}
	return s.ResponseWriter.Write(data)
}

func (s *eventStream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() == nil {
		_ = http.NewResponseController(s.ResponseWriter).Flush() // a broken connection ends the request
	}
}

func (s *eventStream) Unwrap() http.ResponseWriter { return s.ResponseWriter }

// hangUp ends the response where it is.
func (s *eventStream) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end()
}

func (s *eventStream) send(at position, req *mcp.CallToolRequest, data []byte) {
	at.Request = req.ID.Raw()
	_, _ = fmt.Fprintf(s, "id: %s\nretry: %d\ndata: %s\n\n", at.id(), reconnectMillis, data) // a broken connection ends the request
	s.Flush()
}

// mark gives the client a position to come back with. Clients before 2025-11-25 take no event that is empty.
func (s *eventStream) mark(at position, req *mcp.CallToolRequest) {
	if req.ProtocolVersion() >= lastWithSessions {
		s.send(at, req, nil)
	}
}

func (s *eventStream) ask(at position, req *mcp.CallToolRequest, question *mcp.ElicitParams) error {
	if req.ProtocolVersion() >= lastWithSessions {
		question.Mode = "form"
	}
	data, err := encodeRequest(position{Task: at.Task, Asked: at.Asked}.id(), "elicitation/create", question)
	if err == nil {
		s.send(at, req, data)
	}
	return err
}

// encodeRequest makes a notification if id is nil.
func encodeRequest(id any, method string, params any) ([]byte, error) {
	req := &jsonrpc.Request{Method: method}
	var err error
	if req.ID, err = jsonrpc.MakeID(id); err != nil {
		return nil, err
	}
	if req.Params, err = json.Marshal(params); err != nil {
		return nil, err
	}
	return jsonrpc.EncodeMessage(req)
}
