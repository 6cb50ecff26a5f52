// Package adaptertest puts each adapter through the same conversations, with a loopback server in the provider's place.
package adaptertest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// Key is the API key to give a client.
const Key = "sk-test-0123456789abcdef"

// An API is one provider's side of the wire, and the adapter for it.
type API struct {
	// Check returns what the provider would refuse in a request.
	Check func(request JSON) Faults
	// Results returns the texts that answer calls in a request, with "error: " before those that are marked as failed.
	Results func(request JSON) []string
	// Reply returns the nth turn whole and as a stream's events, and the parts that must come back unchanged.
	// It takes 100 tokens in, of which 40 are cached, and 10 out.
	Reply func(n int, turn Turn) (whole Object, events []Object, kept []any)

	// The names that the provider is to see for the tool "files.read" and its argument "max bytes".
	ReadName, ReadArgument   string
	MarksErrors, TakesImages bool

	// Misses is added to the refusal of a request that lacks a part, in the words by which the adapter knows that.
	Misses string

	Model func(url string) agent.Model
	// Loop answers a prompt in a loop such as users write.
	Loop func(ctx context.Context, url string, set *runtime.Toolset) (string, error)
}

// A Turn is one reply in a server's script.
type Turn struct {
	Text  string
	Calls []Call
	// Cut says that the token limit ended the turn, and Dropped that its stream lacks the last event.
	Cut, Dropped bool
	// OneID gives all the calls one id. Mended says that the turn is not to come back unchanged.
	OneID, Mended bool
	// Status, if set, makes the turn a failure. With no Body, its message quotes the key.
	Status int
	// Body, if set, is sent as it is.
	Body string
}

// ID returns the number in the id of the turn's ith call.
func (t Turn) ID(i int) int {
	if t.OneID {
		return 0
	}
	return i
}

// A Call is a call as the model makes it.
type Call struct{ Name, Args string }

// A Server plays a script to the requests that its API accepts.
type Server struct {
	*httptest.Server
	api API
	// mayForget lets a request leave out the oldest turns, so only the last turn must come back.
	mayForget bool

	mu       sync.Mutex
	script   []Turn
	requests []JSON
	kept     []JSON
}

// Serve starts a server. The caller closes it.
func Serve(api API, script ...Turn) *Server {
	s := &Server{api: api, script: script}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Requests returns the requests that were accepted.
func (s *Server) Requests() []JSON {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request, n := decode(body), len(s.requests)
	faults := s.api.Check(request)
	faults.If(n >= len(s.script), "the script has ended")
	for _, part := range s.kept {
		faults.If(!request.Contains(part.Value), "%s did not come back unchanged in %s%s", part, request, s.misses())
	}
	if faults != nil {
		refuse(w, http.StatusBadRequest, strings.Join(faults, "; "))
		return
	}
	s.requests = append(s.requests, request)
	s.play(w, n, request.At("stream").Value == true || r.URL.Query().Has("alt"))
}

// misses lets an adapter recover only where the start of the conversation may have changed.
func (s *Server) misses() string {
	if s.mayForget {
		return s.api.Misses
	}
	return ""
}

func (s *Server) play(w http.ResponseWriter, n int, streamed bool) {
	turn := s.script[n]
	if turn.Status != 0 && turn.Body == "" {
		refuse(w, turn.Status, "no luck with the key "+Key)
		return
	}
	if w.Header().Set("Content-Type", "application/json"); streamed {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	if turn.Body != "" {
		w.WriteHeader(cmp.Or(turn.Status, http.StatusOK))
		fmt.Fprint(w, turn.Body)
		return
	}
	whole, events, kept := s.api.Reply(n, turn)
	if s.mayForget {
		s.kept = nil
	}
	for _, part := range kept {
		if !turn.Cut && !turn.Mended && (turn.Text != "" || turn.Calls != nil) {
			s.kept = append(s.kept, decode(encode(part)))
		}
	}
	if !streamed {
		fmt.Fprintf(w, "%s", encode(whole))
		return
	}
	if turn.Dropped {
		events = events[:len(events)-1]
	}
	for _, event := range events {
		if name, ok := event["type"].(string); ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After-Ms", "1")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s", encode(Object{"error": Object{"code": status, "message": message}}))
}

// Halves splits text as a stream might.
func Halves(text string) []string { return []string{text[:len(text)/2], text[len(text)/2:]} }
