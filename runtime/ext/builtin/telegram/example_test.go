package telegram_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/telegram"
)

func Example() {
	// This server stands in for Telegram.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"ok": true, "result": {"message_id": 7, "chat": {"id": 42}}}`)
	}))
	defer server.Close()

	bot, err := telegram.New(telegram.Config{Token: "123456:example", ChatID: "42", BaseURL: server.URL})
	if err != nil {
		log.Fatal(err)
	}
	result, err := bot.SendTelegramTool().Invoke(context.Background(), []byte(`{"text": "The build is green."}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"chat_id":"42","message_id":7}
}
