package github_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/github"
)

func Example() {
	// This server stands in for GitHub.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"id": 91, "html_url": "https://github.com/acme/app/pull/7#issuecomment-91"}`)
	}))
	defer server.Close()

	client, err := github.New(github.Config{Token: "example", URL: server.URL})
	if err != nil {
		log.Fatal(err)
	}
	result, err := client.PostCommentTool().Invoke(context.Background(), []byte(`{"repo": "acme/app", "number": 7, "body": "Looks good."}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"id":91,"url":"https://github.com/acme/app/pull/7#issuecomment-91"}
}
