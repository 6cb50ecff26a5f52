package servicetest

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// Paged returns a handler that serves a list of JSON items in pages of at most limit. announce sets the headers that
// tell of a next page.
func Paged(items []string, limit int, announce func(h http.Header, r *http.Request, next int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		page, size = max(page, 1), min(size, limit)
		start, end := min((page-1)*size, len(items)), min(page*size, len(items))
		if end < len(items) {
			announce(w.Header(), r, page+1)
		}
		Answer(http.StatusOK, "["+strings.Join(items[start:end], ",")+"]")(w, r)
	}
}

// Items returns n items, each the format with a number from 1 to n.
func Items(n int, format string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1)
	}
	return items
}

// A Recorder keeps the bodies of requests.
type Recorder struct {
	mu     sync.Mutex
	bodies []string
}

// Then returns a handler that records a request, and has next answer it.
func (rec *Recorder) Then(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		rec.mu.Lock()
		rec.bodies = append(rec.bodies, strings.TrimSpace(string(body)))
		rec.mu.Unlock()
		next.ServeHTTP(w, r)
	}
}

// Bodies returns what has been recorded.
func (rec *Recorder) Bodies() []string {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return rec.bodies
}
