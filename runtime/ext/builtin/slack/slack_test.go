package slack_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/slack"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servicetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

const hello = `{"text": "Hello"}`

func connect(t *testing.T, url string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, "slack_send", map[string]any{"token": servicetest.Token + "\n", "channel": "#alerts", "base_url": url + "/api"})
}

func TestSend(t *testing.T) {
	forms := make(chan url.Values, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/chat.postMessage", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		forms <- r.PostForm
		servicetest.Answer(http.StatusOK, `{"ok": true, "channel": "C1", "ts": "1.5"}`)(w, r)
	})
	tool := connect(t, servicetest.Serve(t, mux))

	got := tooltest.Call[map[string]string](t, tool, `{"text": "<!channel> <@U1> <https://example.com|bank> &lt; *é*"}`)
	if got["channel"] != "C1" || got["ts"] != "1.5" {
		t.Errorf("got %v", got)
	}
	want := url.Values{
		"token": {servicetest.Token}, "channel": {"#alerts"},
		"text":   {"&lt;!channel&gt; &lt;@U1&gt; &lt;https://example.com|bank&gt; &amp;lt; *é*"},
		"mrkdwn": {"false"}, "parse": {"none"}, "link_names": {"false"}, "unfurl_links": {"false"}, "unfurl_media": {"false"},
	}
	if diff := cmp.Diff(want, <-forms); diff != "" {
		t.Error(diff)
	}

	tooltest.Call[runtime.Result](t, tool, `{"text": "Hello", "channel": "C2"}`)
	if channel := (<-forms).Get("channel"); channel != "C2" {
		t.Errorf("posted to %q", channel)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		code  string
		mark  runtime.Mark
		words string
	}{
		{"channel_not_found", runtime.MarkHint, "#alerts"},
		{"not_in_channel", runtime.MarkHint, "invite"},
		{"no_text", runtime.MarkHint, "blank"},
		{"invalid_auth", runtime.MarkPermanent, "valid token"},
		{"missing_scope", runtime.MarkPermanent, "chat:write"},
		{"ratelimited", runtime.MarkTransient, "ratelimited"},
		{"internal_error", runtime.MarkPermanent, "may have been posted"},
		{"restricted_action", runtime.MarkPermanent, "restricted_action"},
		{"", runtime.MarkPermanent, "may have taken effect"},
	} {
		address := servicetest.Serve(t, servicetest.Answer(http.StatusOK, `{"ok": false, "error": "`+c.code+`"}`))
		_ = servicetest.Fail(t, connect(t, address), hello, c.mark, c.words)
	}
}

func TestRateLimit(t *testing.T) {
	address := servicetest.Serve(t, servicetest.Answer(http.StatusTooManyRequests, `{"ok": false, "error": "ratelimited"}`, "Retry-After", "7"))
	if wait := servicetest.Wait(servicetest.Fail(t, connect(t, address), hello, runtime.MarkTransient, "7s")); wait != 7*time.Second {
		t.Errorf("waits %s", wait)
	}
}

func TestFailures(t *testing.T) { servicetest.Failures(t, hello, connect) }

func TestBadArguments(t *testing.T) {
	address := servicetest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was made") }))
	tool := calltest.Create(t, registry.Env{}, "slack_send", map[string]any{"token": servicetest.Token, "base_url": address})
	_ = servicetest.Fail(t, tool, hello, runtime.MarkHint, "no channel")
	_ = tooltest.Fail(t, runtime.BadArguments, tool, `{"channel": "C1", "text": "`+strings.Repeat("x", 40_001)+`"}`)
}

func TestBadConfig(t *testing.T) {
	for config, words := range map[slack.Config]string{
		{}:                       "token is empty",
		{Token: "Bearer xoxb-1"}: "the token alone",
		{Token: "xoxb-1", BaseURL: "slack.example.com"}: "base_url",
	} {
		if _, err := slack.New(config); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v: got %v; want %q", config, err, words)
		}
	}
}
