package slack_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/slack"
)

func Example() {
	// This server stands in for Slack.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"ok": true, "channel": "C123", "ts": "1700000000.000100"}`)
	}))
	defer server.Close()

	bot, err := slack.New(slack.Config{Token: "xoxb-example", Channel: "#alerts", BaseURL: server.URL})
	if err != nil {
		log.Fatal(err)
	}
	result, err := bot.SendTool().Invoke(context.Background(), []byte(`{"text": "The build is green."}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"channel":"C123","ts":"1700000000.000100"}
}
