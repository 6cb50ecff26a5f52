// Service takes refunds for approval over HTTP, and keeps them across restarts.
//
//	MANAGER_PASSWORD=secret service 127.0.0.1:8080
//
// The inbox is at /approvals/, for the user "manager".
package main

import (
	"context"
	"crypto/subtle"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"

	_ "modernc.org/sqlite"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

//go:generate go tool toolgen

// Refund pays an order back.
//
//toolgen:tool approval
func Refund(ctx *runtime.Context, order int) string {
	return fmt.Sprintf("Order %d is refunded, as %s approved.", order, ctx.ApprovedBy())
}

func main() { log.Fatal(serve(context.Background(), os.Args[len(os.Args)-1])) }

func serve(ctx context.Context, addr string) error {
	db, err := sql.Open("sqlite", "shop.db")
	if err != nil {
		return err
	}
	st, err := store.Open(ctx, db, store.Config{MayDecide: store.NotRequester})
	if err != nil {
		return err
	}
	set, err := runtime.NewToolset(Tools(), st.Keep("shop"))
	if err != nil {
		return err
	}
	go st.Serve(ctx)

	http.Handle("/approvals/", http.StripPrefix("/approvals", askForPassword(approvalhttp.Inbox(st, manager))))
	http.HandleFunc("POST /refund", func(w http.ResponseWriter, r *http.Request) { // stands for a model's call
		batch, err := set.Run(runtime.WithScope(r.Context(), "customer-42"), []runtime.Call{{Name: "refund", Args: []byte(`{"order":7}`)}})
		if err != nil {
			http.Error(w, "try again later", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, batch.Work())
	})
	return http.ListenAndServe(addr, nil)
}

// manager stands for the service's own sign-in.
func manager(r *http.Request) (approvalhttp.Access, error) {
	user, password, _ := r.BasicAuth()
	if user != "manager" || password == "" || subtle.ConstantTimeCompare([]byte(password), []byte(os.Getenv("MANAGER_PASSWORD"))) != 1 {
		return approvalhttp.Access{}, errors.New("not the manager")
	}
	return approvalhttp.Access{Caller: runtime.Caller{Subject: "the manager"}, AllScopes: true}, nil
}

// askForPassword has a browser ask when it is refused. A service with a page for signing in would redirect there.
func askForPassword(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="approvals"`)
		next.ServeHTTP(w, r)
	})
}
