// Package approvalhttp lets people list and decide a store's requests over HTTP. [Inbox] is a page for them, and [Handler] its JSON:
//
//	GET  /requests         ?scope= &closed=true &after= &limit=  {"requests": […], "next": "…"}
//	GET  /requests/ID                                            a store.Request
//	POST /requests/ID      {"approve": true}                     a store.Work, once that has ended or paused again
//	GET  /work/ID                                                a store.Work
//	GET  /log              ?scope= &work= &after= &limit=        {"entries": […], "next": "…"}
//	GET  /me                                                     {"subject": "…"}
//
// Lists have the oldest first, unless newest=true. A request about a call that may have taken effect has "inquiry": true.
//
// The body of a POST is a [runtime.Decision] without its id and by. A refusal is {"error": "…"}, with the status 400 for
// a malformed request, 401, 403 if the store's rule refuses, 404, 409 if it has been decided, 410 if it has expired,
// or 422 if the decision does not fit. The status 202 says that the decision is stored, and the work goes on later.
package approvalhttp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strconv"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// Access is who has made an HTTP request, and whose work they may see.
type Access struct {
	// Caller needs a Subject, which is logged with their decisions.
	Caller runtime.Caller
	// Scope is the one scope that they see, unless AllScopes is set.
	Scope     string
	AllScopes bool
}

func (a Access) sees(scope string) bool { return a.AllScopes || a.Scope == scope }

// Handler serves st to those whom authenticate lets in. Mount it with [http.StripPrefix]. It panics if authenticate is nil.
//
// The work that a decision continues gets nothing of the HTTP request's context, which is the approver's, and goes on if they hang up.
func Handler(st *store.Store, authenticate func(*http.Request) (Access, error)) http.Handler {
	if st == nil || authenticate == nil {
		panic("approvalhttp: a handler needs a store, and a function that authenticates its callers")
	}
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(exchange) (any, error){
		"GET /requests":       exchange.requests,
		"GET /requests/{id}":  exchange.shownRequest,
		"POST /requests/{id}": exchange.decide,
		"GET /work/{id}":      exchange.work,
		"GET /log":            exchange.log,
		"GET /me":             exchange.me,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			access, ok := admit(r, authenticate)
			if !ok {
				respond(w, r, nil, errUnauthenticated)
				return
			}
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			body, err := serve(exchange{st, r, access})
			respond(w, r, body, err)
		})
	}
	return http.NewCrossOriginProtection().Handler(mux) // as the host's authentication may be a cookie
}

func admit(r *http.Request, authenticate func(*http.Request) (Access, error)) (Access, bool) {
	access, err := authenticate(r)
	return access, err == nil && access.Caller.Subject != ""
}

const maxBody = 4 << 20

var (
	errUnauthenticated = errors.New("sign in first")
	errMalformed       = errors.New("bad request")
)

var statuses = []struct {
	err    error
	status int
}{
	{errUnauthenticated, http.StatusUnauthorized},
	{errMalformed, http.StatusBadRequest},
	{store.ErrNotAllowed, http.StatusForbidden},
	{store.ErrNotFound, http.StatusNotFound},
	{store.ErrDecided, http.StatusConflict},
	{store.ErrExpired, http.StatusGone},
	{runtime.ErrBadDecision, http.StatusUnprocessableEntity},
	{runtime.ErrBatchForeign, http.StatusUnprocessableEntity},
}

func respond(w http.ResponseWriter, r *http.Request, body any, err error) {
	status := http.StatusOK
	if work, ok := body.(*store.Work); ok && err == nil && r.Method == http.MethodPost && work.State == store.Running {
		status = http.StatusAccepted
	}
	if err != nil {
		var text string
		status, text = explain(r.Context(), err)
		body = map[string]string{"error": text}
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // nobody is left to tell
}

// explain keeps the text of a failure that is not the caller's for the host.
func explain(ctx context.Context, err error) (status int, text string) {
	text = runtime.MaskCredentials(err.Error())
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return known.status, text
		}
	}
	slog.ErrorContext(ctx, "the handler of approvals failed", "error", text)
	return http.StatusInternalServerError, "the server has failed; its log says why"
}

// An exchange is one HTTP request of someone who has been let in.
type exchange struct {
	store  *store.Store
	http   *http.Request
	access Access
}

func (e exchange) query() (q store.Query, err error) {
	values := e.http.URL.Query()
	q = store.Query{Scope: e.access.Scope, AllScopes: e.access.AllScopes, Work: values.Get("work"), After: values.Get("after")}
	if values.Has("scope") {
		if q.Scope, q.AllScopes = values.Get("scope"), false; !e.access.sees(q.Scope) {
			return q, fmt.Errorf("%w: that scope is not yours", store.ErrNotAllowed)
		}
	}
	for name, flag := range map[string]*bool{"closed": &q.Closed, "newest": &q.NewestFirst} {
		if !values.Has(name) {
			continue
		}
		if *flag, err = strconv.ParseBool(values.Get(name)); err != nil {
			return q, fmt.Errorf("%w: %s is true or false", errMalformed, name)
		}
	}
	if values.Has("limit") {
		if q.Limit, err = strconv.Atoi(values.Get("limit")); err != nil || q.Limit < 1 {
			return q, fmt.Errorf("%w: limit is a number above 0", errMalformed)
		}
	}
	return q, nil
}

func page[T any](e exchange, key string, list func(context.Context, store.Query) ([]T, string, error)) (any, error) {
	q, err := e.query()
	if err != nil {
		return nil, err
	}
	items, next, err := list(e.http.Context(), q)
	return map[string]any{key: append([]T{}, items...), "next": next}, err
}

type shownRequest struct {
	store.Request
	Inquiry bool `json:"inquiry,omitempty"`
}

func (e exchange) requests() (any, error) {
	return page(e, "requests", func(ctx context.Context, q store.Query) (shown []shownRequest, _ string, _ error) {
		requests, next, err := e.store.Requests(ctx, q)
		for _, r := range requests {
			shown = append(shown, shownRequest{r, r.IsInquiry()})
		}
		return shown, next, err
	})
}

func (e exchange) shownRequest() (any, error) {
	r, err := e.request()
	return shownRequest{r, r.IsInquiry()}, err
}

func (e exchange) me() (any, error) {
	return map[string]string{"subject": e.access.Caller.Subject}, nil
}

func (e exchange) log() (any, error) { return page(e, "entries", e.store.Log) }

// request does not tell another scope's request from none.
func (e exchange) request() (store.Request, error) {
	r, err := e.store.Request(e.http.Context(), e.http.PathValue("id"))
	if errors.Is(err, store.ErrNotFound) || err == nil && !e.access.sees(r.Scope) {
		return store.Request{}, store.ErrNotFound
	}
	return r, err
}

func (e exchange) work() (any, error) {
	w, err := e.store.Work(e.http.Context(), e.http.PathValue("id"))
	if errors.Is(err, store.ErrNotFound) || err == nil && !e.access.sees(w.Scope) {
		return nil, store.ErrNotFound
	}
	return w, err
}

func (e exchange) decide() (any, error) {
	d, err := e.decision()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	r, err := e.request()
	if err != nil {
		return nil, err
	}
	d.ID, d.By = r.ID, e.access.Caller.Subject
	work, err := e.store.Decide(runtime.WithCaller(context.Background(), e.access.Caller), d)
	if errors.Is(err, store.ErrInterrupted) {
		return e.store.Work(e.http.Context(), r.Work)
	}
	return work, err
}

func (e exchange) decision() (d runtime.Decision, err error) {
	if kind, _, _ := mime.ParseMediaType(e.http.Header.Get("Content-Type")); kind != "application/json" {
		return d, errors.New("send the decision as application/json")
	}
	body := json.NewDecoder(e.http.Body)
	body.DisallowUnknownFields()
	if err := body.Decode(&d); err != nil {
		return d, err
	}
	if _, err := body.Token(); !errors.Is(err, io.EOF) {
		return d, errors.New("there is more after the decision")
	}
	if d.ID != "" && d.ID != e.http.PathValue("id") || d.By != "" && d.By != e.access.Caller.Subject {
		return d, errors.New("leave out id and by, which the path and your sign-in give")
	}
	return d, nil
}
