// Signin serves a tool to callers who sign in with OAuth. Start the issuer first:
//
//	go run ./issuer &
//	go run .
package main

import (
	"context"
	"log"
	"log/slog"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func main() {
	mux, err := routes("http://127.0.0.1:9000", "http://127.0.0.1:8080/mcp")
	if err != nil {
		log.Fatal(err)
	}
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}

func routes(issuerURL, ownURL string) (*http.ServeMux, error) {
	set, err := runtime.NewToolset(Tools(), runtime.Use(provideClerk))
	if err != nil {
		return nil, err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0.0"}, nil)
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		return nil, err
	}
	server.AddReceivingMiddleware(mcptool.LogCalls(slog.Default()))
	issuer, err := mcptool.NewIssuer(mcptool.IssuerConfig{URL: issuerURL, Audience: ownURL})
	if err != nil {
		return nil, err
	}
	handler := mcptool.Handler(server, mcptool.HTTPConfig{Issuer: issuer})
	mux := http.NewServeMux()
	mux.Handle("/mcp", handler)
	mux.Handle("/.well-known/", handler)
	return mux, nil
}

// provideClerk does for this program what the toolgen commands do with clerkOf.
func provideClerk(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
		clerk, err := clerkOf(runtime.CallerOf(ctx))
		if err != nil {
			return runtime.Result{}, err
		}
		return next(runtime.Provide(ctx, clerk), call)
	}
}
