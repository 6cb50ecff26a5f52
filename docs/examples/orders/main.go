// Orders is the service that "Getting started" builds. TOKEN is the bearer token of its one customer.
package main

import (
	"context"
	"crypto/subtle"
	"errors"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func main() {
	shop, err := openShop(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	mux, err := routes(shop)
	if err != nil {
		log.Fatal(err)
	}
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}

func routes(shop *Shop) (*http.ServeMux, error) {
	set, err := runtime.NewToolset(shop.Tools(), runtime.Use(provideUser))
	if err != nil {
		return nil, err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "orders", Version: "1.0.0"}, nil)
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcptool.Handler(server, mcptool.HTTPConfig{Verify: verify}))
	return mux, nil
}

// verify stands for your own check of a session or a JWT. The UserID becomes the call's scope.
func verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	if token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(os.Getenv("TOKEN"))) != 1 {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: "user-1"}, nil
}

// provideUser hands the scope's user to the inject parameters.
func provideUser(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
		user := runtime.UserOf(ctx)
		if user == "" {
			return runtime.Result{}, errors.New("nobody is signed in")
		}
		return next(runtime.Provide(ctx, User(user)), call)
	}
}
