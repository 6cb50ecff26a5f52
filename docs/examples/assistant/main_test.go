package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOffline(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	expect(t, `calling notes_add {"text": "buy milk"}
Noted.
calling final_answer {"items": ["milk"]}
to buy: [milk]
`)
}

func TestWithAKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer key" {
			http.Error(w, "no key", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"{\"items\":[\"tea\"]}"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	defer server.Close()
	t.Setenv("OPENAI_API_KEY", "key")
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("MODEL", "any")
	expect(t, `{"items":["tea"]}`+"\nto buy: [tea]\n")
}

func expect(t *testing.T, want string) {
	t.Helper()
	var out strings.Builder
	if err := converse(t.Context(), chooseModel(), &out); err != nil || out.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &out, want)
	}
}
