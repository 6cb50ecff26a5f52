package mcptool

import (
	"net/http"
	"time"
)

// timeEachWrite makes the server's WriteTimeout bound each write, and not the wait between them.
// Otherwise a slow call, or one that the user is slow to approve, would take effect and lose its result.
func timeEachWrite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
			timed := timedWriter{w, http.NewResponseController(w), server.WriteTimeout}
			timed.stopClock()
			defer timed.startClock() // for what the server writes once the handler has returned
			w = timed
		}
		next.ServeHTTP(w, r)
	})
}

// A timedWriter has a deadline only while it writes, as HTTP/2 resets a stream whose deadline passes.
// If middleware hides the deadline, the server's own stays.
type timedWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	timeout time.Duration
}

func (w timedWriter) startClock() { _ = w.control.SetWriteDeadline(time.Now().Add(w.timeout)) }

func (w timedWriter) stopClock() { _ = w.control.SetWriteDeadline(time.Time{}) }

func (w timedWriter) Write(data []byte) (int, error) {
	w.startClock()
	defer w.stopClock()
	return w.ResponseWriter.Write(data)
}

// FlushError is what an [http.ResponseController] calls.
func (w timedWriter) FlushError() error {
	w.startClock()
	defer w.stopClock()
	return w.control.Flush()
}
