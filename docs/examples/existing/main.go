// Existing serves the helpdesk's tools over MCP, behind the service's own authentication.
//
//	go run .                             # at http://127.0.0.1:8080/mcp
//	TENANT=acme go tool toolgen serve    # over stdio, without this file
package main

import (
	"log"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/docs/examples/existing/helpdesk"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func main() {
	mux := http.NewServeMux()
	if err := mountMCP(mux, service()); err != nil {
		log.Fatal(err)
	}
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}

func mountMCP(mux *http.ServeMux, svc *helpdesk.Service) error {
	set, err := runtime.NewToolset(ServiceTools(svc))
	if err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "helpdesk", Version: "1.0.0"}, nil)
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		return err
	}
	handler := mcptool.Handler(server, mcptool.HTTPConfig{AuthenticatedElsewhere: true})
	mux.Handle("/mcp", authenticate(handler))
	return nil
}

func authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, ok := users[r.Header.Get("Authorization")]
		if !ok {
			http.Error(w, "unknown token", http.StatusUnauthorized)
			return
		}
		ctx := runtime.WithCaller(r.Context(), runtime.Caller{Subject: user.id})
		ctx = runtime.Provide(ctx, Tenant(user.tenant))
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// users stands for the service's own check of a token.
var users = map[string]struct{ id, tenant string }{
	"Bearer acme-token":   {id: "user-1", tenant: "acme"},
	"Bearer globex-token": {id: "user-2", tenant: "globex"},
}
