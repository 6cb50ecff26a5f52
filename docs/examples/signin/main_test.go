package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime"
)

func Example_permissions() {
	ctx := runtime.Provide(context.Background(), Clerk{Name: "ann", Shop: "acme"})
	_, err := RefundTool().Invoke(ctx, []byte(`{"order": 7}`))
	fmt.Println(err)

	ctx = runtime.WithCaller(ctx, runtime.Caller{Subject: "ann", Permissions: []string{"orders:write"}})
	result, _ := RefundTool().Invoke(ctx, []byte(`{"order": 7}`))
	fmt.Println(result.Text())
	// Output:
	// refund: the caller lacks the permission orders:write
	// ann has refunded order 7 of acme
}

func Example_challenge() {
	mux, _ := routes("https://id.example.com", "https://shop.example.com/mcp")
	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/mcp", nil))
	fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
	// Output: 401 Bearer resource_metadata="https://shop.example.com/.well-known/oauth-protected-resource/mcp"
}
