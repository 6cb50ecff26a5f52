package playground

import (
	"context"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/playground/ui"
)

//go:embed page/*.html page/*.css page/*.js
var embedded embed.FS

// URL returns the address of the page. Its token is in the fragment, which a browser sends nowhere.
func (s *Server) URL(listener net.Listener) string {
	return fmt.Sprintf("http://%s/#token=%s", listener.Addr(), url.PathEscape(s.config.Token))
}

// Serve builds, watches and serves until ctx ends. It then cancels the calls, and closes the tools and listener,
// which must be on loopback. The page is at /, and MCP at /mcp. A server serves once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if addr, ok := listener.Addr().(*net.TCPAddr); !ok || !addr.IP.IsLoopback() {
		return notLoopback(listener.Addr().String())
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	handler, err := s.handler(ctx)
	if err != nil {
		return err
	}
	web := &http.Server{Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx }, ReadHeaderTimeout: 10 * time.Second}
	var serving sync.WaitGroup
	serving.Go(func() {
		err = web.Serve(listener)
		stop()
	})
	s.follow(ctx)
	_ = web.Close() // the listener's error is Serve's
	serving.Wait()
	s.change(func() {
		s.replace(nil)
		for _, c := range s.calls {
			if c.cancel != nil {
				c.cancel()
			}
		}
	})
	s.work.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func notLoopback(address string) error {
	return fmt.Errorf("other machines could reach %s, and the playground runs tools as you; give a loopback address such as localhost:7000, and forward that port", address)
}

func (s *Server) handler(ctx context.Context) (http.Handler, error) {
	forMCP, err := s.mcpHandler(ctx)
	if err != nil {
		return nil, err
	}
	page, _ := fs.Sub(embedded, "page") // the name is valid
	mux, api := http.NewServeMux(), s.api(ctx)
	mux.Handle("GET /{$}", ui.Serve(page))
	mux.Handle("GET /page/{file}", ui.Serve(page))
	mux.Handle("GET /ui/{file}", ui.Serve(ui.Files))
	mux.Handle("/api/", s.requireToken(http.MaxBytesHandler(api, largestRequest)))
	mux.Handle("/mcp", forMCP)
	for _, screen := range s.config.Screens {
		mux.Handle("GET /"+screen.Name+"/{file}", ui.Serve(screen.Files))
		if prefix := "/api/" + screen.Name; screen.API != nil {
			api.Handle(prefix+"/", http.StripPrefix(prefix, screen.API(s)))
		}
	}
	return ui.Protect(ownPageOnly(mux)), nil
}

// ownPageOnly refuses other sites, also one that has pointed its own name at this machine.
func ownPageOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback():
			http.Error(w, "the playground answers only at localhost or a loopback address", http.StatusForbidden)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			http.Error(w, "the playground answers only its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// requireToken takes the token from a header. A cookie would go to every other port of this machine too.
func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); !ok || !s.isToken(token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "open the URL that the command printed, with its token", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) isToken(token string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(s.config.Token)) == 1
}
