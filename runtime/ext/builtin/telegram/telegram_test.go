package telegram_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/telegram"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servicetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

const hello = `{"text": "Hello"}`

func connect(t *testing.T, url string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, "send_telegram", map[string]any{"token": servicetest.Token, "chat_id": -1001234567890, "base_url": url + "/"})
}

func TestSend(t *testing.T) {
	requests := make(chan map[string]any, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /bot"+servicetest.Token+"/sendMessage", func(w http.ResponseWriter, r *http.Request) {
		var request map[string]any
		if r.Header.Get("Content-Type") == "application/json" {
			_ = json.NewDecoder(r.Body).Decode(&request)
		}
		requests <- request
		servicetest.Answer(http.StatusOK, `{"ok": true, "result": {"message_id": 7, "chat": {"id": -1001234567890}}}`)(w, r)
	})
	tool := connect(t, servicetest.Serve(t, mux))

	if got := tooltest.Call[runtime.Result](t, tool, `{"text": "<b>*é*</b>&chat_id=1"}`).Text(); got != `{"chat_id":"-1001234567890","message_id":7}` {
		t.Errorf("got %s", got)
	}
	want := map[string]any{"chat_id": "-1001234567890", "text": "<b>*é*</b>&chat_id=1", "link_preview_options": map[string]any{"is_disabled": true}}
	if diff := cmp.Diff(want, <-requests); diff != "" {
		t.Error(diff)
	}

	tooltest.Call[runtime.Result](t, tool, `{"text": "Hello", "chat_id": "@news"}`)
	if chat := (<-requests)["chat_id"]; chat != "@news" {
		t.Errorf("sent to %v", chat)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status int
		fields string
		mark   runtime.Mark
		words  string
		wait   time.Duration
	}{
		{400, `"description": "Bad Request: chat not found"`, runtime.MarkHint, "chat not found", 0},
		{400, `"parameters": {"migrate_to_chat_id": -1009}`, runtime.MarkHint, `chat_id "-1009"`, 0},
		{403, `"description": "Forbidden: bot was blocked by the user"`, runtime.MarkPermanent, "blocked", 0},
		{404, `"description": "Not Found"`, runtime.MarkPermanent, "check token", 0},
		{429, `"parameters": {"retry_after": 7}`, runtime.MarkTransient, "7s", 7 * time.Second},
		{429, `"parameters": {"retry_after": 600}`, "", "10m0s", 0},
		{200, `"result": null`, runtime.MarkPermanent, "may have taken effect", 0},
	} {
		address := servicetest.Serve(t, servicetest.Answer(c.status, `{"ok": false, `+c.fields+`}`))
		if err := servicetest.Fail(t, connect(t, address), hello, c.mark, c.words); servicetest.Wait(err) != c.wait {
			t.Errorf("%v: waits %s", err, servicetest.Wait(err))
		}
	}
}

func TestFailures(t *testing.T) { servicetest.Failures(t, hello, connect) }

func TestTokenInBrokenRedirect(t *testing.T) {
	address := servicetest.Serve(t, servicetest.Answer(http.StatusTemporaryRedirect, "", "Location", "/bot"+servicetest.Token+"/%zz"))
	_ = servicetest.Fail(t, connect(t, address), hello, runtime.MarkPermanent, "Location")
}

func TestBadArguments(t *testing.T) {
	address := servicetest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was made") }))
	tool := calltest.Create(t, registry.Env{}, "send_telegram", map[string]any{"token": servicetest.Token, "base_url": address})
	_ = servicetest.Fail(t, tool, hello, runtime.MarkHint, "no chat")
	_ = tooltest.Fail(t, runtime.BadArguments, tool, `{"chat_id": "1", "text": "`+strings.Repeat("x", 4097)+`"}`)
}

func TestConfig(t *testing.T) {
	for text, want := range map[string]telegram.ChatID{`"@news"`: "@news", `-100`: "-100", `"-100"`: "-100", `true`: "", `1.5`: ""} {
		var config telegram.Config
		err := json.Unmarshal([]byte(`{"chat_id": `+text+`}`), &config)
		if config.ChatID != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", text, config.ChatID, err)
		}
	}
	for _, token := range []string{"", "1:a/getMe?"} {
		if _, err := telegram.New(telegram.Config{Token: token}); err == nil {
			t.Errorf("took the token %q", token)
		}
	}
}
