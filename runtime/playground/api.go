package playground

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	largestRequest = 16 << 20
	// longestPoll ends a request for news before anything on the way takes it for dead.
	longestPoll = 25 * time.Second
)

var errNoCall = errors.New("that call is no longer kept")

// api returns the page's own routes. Calls run in life, so that they outlast the requests which start them.
func (s *Server) api(life context.Context) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /api/state", route(s.pollState))
	mux.Handle("GET /api/tools", route(func(*http.Request) ([]toolView, error) {
		b, release := s.acquire()
		defer release()
		if b == nil {
			return []toolView{}, nil
		}
		return b.toolViews(), nil
	}))
	mux.Handle("GET /api/providers", route(func(r *http.Request) ([]providerView, error) {
		b, release := s.acquire()
		defer release()
		if b == nil {
			return []providerView{}, nil
		}
		return b.providerViews(r.FormValue("tool")), nil
	}))
	mux.Handle("POST /api/calls", route(func(r *http.Request) (callView, error) {
		var made struct{ Tool, Args string }
		if err := json.NewDecoder(r.Body).Decode(&made); err != nil {
			return callView{}, err
		}
		return s.viewOf(s.start(life, made.Tool, []byte(made.Args)))
	}))
	mux.Handle("GET /api/calls/{id}", s.onCall(func(c *call) (*call, error) { return c, nil }))
	mux.Handle("POST /api/calls/{id}/again", s.onCall(func(c *call) (*call, error) { return s.start(life, c.name, c.args) }))
	mux.Handle("POST /api/calls/{id}/cancel", s.onCall(func(c *call) (*call, error) {
		s.update(c, func() {
			if c.cancel != nil {
				c.cancel()
			}
		})
		return c, nil
	}))
	mux.Handle("POST /api/pauses/{id}", route(func(r *http.Request) (none struct{}, _ error) {
		var a answer
		if err := json.NewDecoder(r.Body).Decode(&a); err != nil {
			return none, err
		}
		return none, s.decide(r.PathValue("id"), a)
	}))
	return mux
}

// pollState answers as soon as the state is another than the page has.
func (s *Server) pollState(r *http.Request) (stateView, error) {
	state, changed := s.view()
	if r.FormValue("instance") != state.Instance || r.FormValue("version") != strconv.Itoa(state.Version) {
		return state, nil
	}
	select {
	case <-changed:
		state, _ = s.view()
	case <-time.After(longestPoll):
	case <-r.Context().Done():
	}
	return state, nil
}

// onCall acts on the call that the path names, and answers with the call that act returns.
func (s *Server) onCall(act func(*call) (*call, error)) http.Handler {
	return route(func(r *http.Request) (callView, error) {
		c := s.find(func(c *call) bool { return c.id == r.PathValue("id") })
		if c == nil {
			return callView{}, errNoCall
		}
		return s.viewOf(act(c))
	})
}

func (s *Server) viewOf(c *call, err error) (callView, error) {
	if err != nil {
		return callView{}, err
	}
	return s.callView(c), nil
}

// route answers with JSON, or with an error's text.
func route[T any](handle func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		value, err := handle(r)
		switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
		case tooLarge:
			http.Error(w, "the request is larger than 16 MiB", http.StatusRequestEntityTooLarge)
		case errors.Is(err, errNoCall) || errors.Is(err, errNoPause):
			http.Error(w, err.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = newEncoder(w).Encode(value) // the browser has gone
		}
	})
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
