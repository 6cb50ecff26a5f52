// Service takes refunds for approval over HTTP, and keeps them across restarts.
//
//	MANAGER_PASSWORD=secret go run ./service
//
// The inbox is at /approvals/, for the user "manager". The data is in shop.db, in the current folder.
package main

import (
	"context"
	"crypto/subtle"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"

	_ "modernc.org/sqlite"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	log.Fatal(serve(context.Background(), *addr))
}

func serve(ctx context.Context, addr string) error {
	db, err := sql.Open("sqlite", "file:shop.db?_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	shop, err := newShop(ctx, db)
	if err != nil {
		return err
	}
	st, err := store.Open(ctx, db, store.Config{MayDecide: store.NotRequester})
	if err != nil {
		return err
	}
	set, err := runtime.NewToolset(shop.Tools(), st.Keep("shop"))
	if err != nil {
		return err
	}
	go st.Serve(ctx)

	inbox := askForPassword(approvalhttp.Inbox(st, manager))
	http.Handle("/approvals/", http.StripPrefix("/approvals", inbox))
	http.Handle("POST /refund", requestRefund(set))
	http.HandleFunc("GET /refunds", shop.countRefunds)
	log.Printf("the inbox is at http://%s/approvals/", addr)
	return http.ListenAndServe(addr, nil)
}

// requestRefund stands for a handler in which a model calls a tool for a signed-in customer.
func requestRefund(set *runtime.Toolset) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx := runtime.WithScope(r.Context(), "customer-42")
		batch, err := set.Run(ctx, []runtime.Call{{Name: "refund", Args: []byte(`{"order":7}`)}})
		if err != nil {
			http.Error(w, "try again later", http.StatusServiceUnavailable)
			return
		}
		if batch.Paused() {
			fmt.Fprintln(w, "waiting for approval:", batch.Work())
			return
		}
		fmt.Fprintln(w, batch.Outcomes()[0].Text)
	}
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
