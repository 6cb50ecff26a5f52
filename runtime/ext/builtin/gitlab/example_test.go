package gitlab_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/gitlab"
)

func Example() {
	// This server stands in for GitLab.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"id": 91}`)
	}))
	defer server.Close()

	client, err := gitlab.New(gitlab.Config{Token: "example", URL: server.URL})
	if err != nil {
		log.Fatal(err)
	}
	result, err := client.PostNoteTool().Invoke(context.Background(), []byte(`{"project": "acme/app", "iid": 7, "body": "Looks good."}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"id":91}
}
