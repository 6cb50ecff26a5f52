package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/web"
)

func Example() {
	wiki := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><p>Deploys run on <b>Tuesdays</b>.</p>")
	}))
	defer wiki.Close()

	client, err := web.New(web.Config{AllowHosts: []string{wiki.Listener.Addr().String()}})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	result, err := client.FetchURLTool().Invoke(context.Background(), fmt.Appendf(nil, `{"url": %q}`, wiki.URL))
	if err != nil {
		log.Fatal(err)
	}
	var page struct{ Content string }
	if err := json.Unmarshal(result.JSON, &page); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Content)
	// Output: Deploys run on **Tuesdays**.
}
