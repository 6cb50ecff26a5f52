// Package retryafter passes a server's Retry-After on to the runtime, which then waits that long before a retry.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// Of returns the wait that the header asks for, or 0 if it asks for none.
func Of(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at).Round(time.Second), 0)
	}
	return 0
}

// With adds a wait to err.
func With(err error, wait time.Duration) error { return busyError{err, wait} }

type busyError struct {
	error
	wait time.Duration
}

func (e busyError) RetryAfter() time.Duration { return e.wait }
