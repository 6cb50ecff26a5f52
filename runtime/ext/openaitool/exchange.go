package openaitool

import (
	"bytes"
	"io"
	"net/http"
)

// An exchange notes what the SDK does not tell of a response: the text of a refusal in any server's form,
// and whether a stream ended with [DONE] or merely closed.
type exchange struct {
	io.ReadCloser
	status int
	text   []byte // the start of a refusal, or the end of anything else
	done   bool
}

// watch is a middleware.
func (e *exchange) watch(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	*e = exchange{}
	response, err := next(request)
	if err == nil {
		e.status, e.ReadCloser, response.Body = response.StatusCode, response.Body, e
	}
	return response, err
}

func (e *exchange) Read(p []byte) (int, error) {
	const maxRefusal, done = 16 << 10, "\ndata: [DONE]"
	n, err := e.ReadCloser.Read(p)
	if e.status >= http.StatusBadRequest {
		e.text = append(e.text, p[:min(n, maxRefusal-len(e.text))]...)
		return n, err
	}
	e.text = append(e.text, p[:n]...)
	e.done = e.done || bytes.Contains(e.text, []byte(done)) || bytes.Contains(e.text, []byte("\ndata:[DONE]"))
	e.text = append(e.text[:0], e.text[max(0, len(e.text)-len(done)):]...)
	return n, err
}

// refusal returns the status and the text of the last response.
func (e *exchange) refusal(error) (status int, text string) { return e.status, string(e.text) }
