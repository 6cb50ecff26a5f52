package approvalhttp_test

import (
	"net/http"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

func Example() {
	st := store.InMemory(store.Config{MayDecide: store.NotRequester})
	// Here, the server has verified each client's certificate.
	staff := func(r *http.Request) (approvalhttp.Access, error) {
		name := r.TLS.VerifiedChains[0][0].Subject.CommonName
		return approvalhttp.Access{Caller: runtime.Caller{Subject: name}, AllScopes: true}, nil
	}
	http.Handle("/approvals/", http.StripPrefix("/approvals", approvalhttp.Handler(st, staff)))
}
