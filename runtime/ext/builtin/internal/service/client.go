package service

import (
	"net/http"
)

// Client returns a client that bounds each request's time and answer.
func Client() *http.Client {
	return &http.Client{Transport: bounded{}, Timeout: requestLimit, CheckRedirect: SameOrigin}
}

type bounded struct{}

func (bounded) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxAnswerBytes)
	}
	return resp, err
}

// SameOrigin is a client's CheckRedirect. It keeps a credential with its server, and a write from turning into a read
// that seems to succeed.
func SameOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}
