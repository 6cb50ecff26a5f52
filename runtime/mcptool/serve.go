package mcptool

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Serve serves [Handler] at /mcp and / until ctx ends, and closes listener. Calls that are under way then have ten
// seconds to finish. Calls see the values of ctx, but not its scope or caller, which every caller would share.
//
// A client has ten seconds to send a request's header, and a minute for all of it. GET /healthz answers anyone with
// 200, even while the issuer is down.
//
// Unless listener is on a loopback address or a Unix socket, config needs Issuer, Verify or AuthenticatedElsewhere.
func Serve(ctx context.Context, server *mcp.Server, listener net.Listener, config HTTPConfig) error {
	defer listener.Close()
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() && !config.authenticates() {
		return fmt.Errorf("other machines can reach %s, so callers must have a bearer token; set Issuer or Verify, or AuthenticatedElsewhere if a gateway checks them", addr)
	}
	shutdown, cutOff := context.WithCancel(context.Background())
	defer cutOff()
	base := runtime.WithCaller(runtime.WithScope(context.WithoutCancel(ctx), ""), runtime.Caller{})
	base, tasks := withBackground(context.WithValue(base, shutdownKey{}, shutdown), ctx)
	defer tasks.cutOff()

	mux, handler := http.NewServeMux(), endStreams(ctx, Handler(server, config))
	mux.Handle("/mcp", handler)
	mux.Handle("/mcp/{$}", handler)
	mux.Handle("/{$}", handler)
	if config.Issuer != nil {
		mux.Handle(metadataPath, handler)
		mux.Handle(metadataPath+"/", handler)
	}
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	web := &http.Server{
		TLSConfig: config.TLS.Clone(),
		Handler:   mux, BaseContext: func(net.Listener) context.Context { return base },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	ended := make(chan error, 1)
	go func() {
		if config.TLS != nil {
			ended <- web.ServeTLS(listener, "", "")
		} else {
			ended <- web.Serve(listener)
		}
	}()

	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		deadline := time.Now().Add(httpGrace)
		grace, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		_ = web.Shutdown(grace) // what is left is cut off below
		tasks.stop(deadline)
	}
	cutOff()
	err = errors.Join(err, web.Close())
	for session := range server.Sessions() {
		if session.ID() != "" {
			go session.Close() // it waits for handlers, and those of the host's own tools may never return
		}
	}
	return err
}

// endStreams ends the requests that only listen when ctx ends, as they would hold up a graceful stop for ever.
func endStreams(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if onlyListens(r) {
			stream, release := until(r.Context(), ctx)
			defer release()
			r = r.WithContext(stream)
		}
		next.ServeHTTP(w, r)
	})
}

func onlyListens(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Header.Get(headerMethod) == methodListen
}

// shutdownKey holds a context that ends when the grace is over. It travels as a
// value because the SDK detaches a session's calls from their connections.
type shutdownKey struct{}

func untilShutdown(ctx context.Context) (_ context.Context, release func()) {
	shutdown, ok := ctx.Value(shutdownKey{}).(context.Context)
	if !ok {
		return ctx, func() {}
	}
	return until(ctx, shutdown)
}
