package mcptool

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// A redirect is the port on loopback to which a browser brings the outcome of a login.
type redirect struct {
	address  *url.URL
	listener net.Listener
	open     func(string) error
	resource string // what the login asks a token for, once it has begun
}

func listenForRedirect(address string, open func(string) error) (*redirect, error) {
	u, err := url.Parse(cmp.Or(address, "http://127.0.0.1:0/callback"))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", u.Host)
	if err != nil {
		return nil, fmt.Errorf("the browser has nowhere to return to: %w", err)
	}
	u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return &redirect{address: u, listener: listener, open: open}, nil
}

func (r *redirect) close() { r.listener.Close() }

// fetch sends the person to the authorization server, and waits for its answer.
func (r *redirect) fetch(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	page, err := url.Parse(args.URL)
	if err != nil || !isProtected(page) {
		return nil, errors.New("the address of the page to sign in on does not begin with https://")
	}
	r.resource = page.Query().Get("resource")
	answers := make(chan url.Values, 1)
	server := &http.Server{Handler: redirectHandler(page.Query().Get("state"), answers), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(r.listener) }() // it ends with the next line
	defer server.Close()
	if err := r.open(page.String()); err != nil {
		return nil, err
	}
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the authorization server answered %s %s", cmp.Or(answer.Get("error"), "with no code"), answer.Get("error_description"))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// redirectHandler takes only an answer with the login's own state, so that no other page or program can end the login.
func redirectHandler(state string, answers chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		answer := req.URL.Query()
		if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the answer to the login that is under way.", http.StatusBadRequest)
			return
		}
		const text = "You can close this page, and go back to the program.\n"
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		fmt.Fprint(w, text)
		_ = http.NewResponseController(w).Flush() // before the server closes; the login does not depend on the page
		select {
		case answers <- answer:
		default: // the page was loaded twice
		}
	}
}
