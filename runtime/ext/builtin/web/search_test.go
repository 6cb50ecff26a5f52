package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const braveKey = "key-31337"

type hit struct{ Title, URL, Snippet string }

func searchTool(t *testing.T, provider, baseURL string) *runtime.Tool {
	config := object{"provider": provider, "base_url": baseURL}
	if provider == "brave" {
		config["api_key"] = braveKey
	}
	return calltest.Create(t, registry.Env{}, "web_search", config)
}

func search(t *testing.T, tool *runtime.Tool, n int) []hit {
	t.Helper()
	return calltest.Call[struct{ Results []hit }](t, tool, object{"query": "rye & spelt", "num_results": n}).Results
}

const duckDuckGoPage = `<div id="links" class="results">
<div class="result result--ad"><a class="result__a" href="https://ads.test/">Buy ovens</a></div>
<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2F%3Fx%3D1%26y%3D2&amp;rut=9">Rye
  &amp; spelt</a></h2><a class="result__snippet">Two <b>old</b> grains.</a></div>
<div class="result web-result"><h2><a class="result__a" href="https://b.test/">Mills</a></h2></div>
<div class="result web-result"><h2><a class="result__a" href="https://c.test/">Third</a></h2></div></div>`

func TestDuckDuckGoAndSearXNG(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RequestURI() {
		case "/html/?q=rye+%26+spelt":
			fmt.Fprint(w, duckDuckGoPage)
		case "/searx/search?format=json&q=rye+%26+spelt":
			fmt.Fprint(w, `{"results": [{"title": "Rye & spelt", "url": "https://a.test/?x=1&y=2", "content": "Two old\n grains."},
				{"title": "Mills", "url": "https://b.test/", "content": null}, {"title": "Third", "url": "https://c.test/"}],
				"unresponsive_engines": [["brave", "timeout"]]}`)
		default:
			http.NotFound(w, r)
		}
	})
	want := []hit{{"Rye & spelt", "https://a.test/?x=1&y=2", "Two old grains."}, {"Mills", "https://b.test/", ""}}
	for path, provider := range map[string]string{"": "duckduckgo", "/html/": "duckduckgo", "/searx/": "searxng", "/searx/search": "searxng"} {
		if got := search(t, searchTool(t, provider, server.URL+path), 2); !slices.Equal(got, want) {
			t.Errorf("%s at %q: got %q", provider, path, got)
		}
	}
}

func TestBraveKeyStaysWithItsServer(t *testing.T) {
	other := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another server was asked, with %v", r.Header)
	})
	server := serve(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	_ = calltest.Fail(t, searchTool(t, "brave", server.URL), object{"query": "rye"}, "", "302")
}

func TestBrave(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		const want = "/res/v1/web/search?count=2&q=rye+%26+spelt&result_filter=web&text_decorations=false"
		if r.URL.RequestURI() != want || r.Header.Get("X-Subscription-Token") != braveKey || r.Header.Get("Accept") != "application/json" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		fmt.Fprint(w, `{"type": "search", "query": {"original": "rye & spelt"}, "web": {"type": "search", "results": [
			{"title": "Rye & spelt", "url": "https://a.test/?x=1&copy=2", "description": "The baker&#x27;s grains."},
			{"title": "Mills", "url": "https://b.test/"}]}}`)
	})
	tool := searchTool(t, "brave", server.URL)
	want := []hit{{"Rye & spelt", "https://a.test/?x=1&copy=2", "The baker's grains."}, {"Mills", "https://b.test/", ""}}
	if got := search(t, tool, 2); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, query := range []string{strings.Repeat("a ", 51), strings.Repeat("a", 401)} {
		_ = calltest.Fail(t, tool, object{"query": query}, runtime.MarkHint, "at most 400 characters and 50 words")
	}
}

func TestNoResults(t *testing.T) {
	for provider, content := range map[string]string{
		"duckduckgo": `<div class="result result--no-result"><span class="no-results">Nothing found</span></div>`,
		"brave":      `{"type": "search", "query": {"original": "rye"}}`,
		"searxng":    `{"results": [], "unresponsive_engines": []}`,
	} {
		if got := search(t, searchTool(t, provider, serve(t, respond(200, "", content)).URL), 5); got == nil || len(got) != 0 {
			t.Errorf("%s: got %#v", provider, got)
		}
	}
}

func TestABlockIsNotNoResults(t *testing.T) {
	const challenge, portal = `<div class="anomaly-modal__title">Are you a person?</div>`, "<h1>Sign in to this network</h1>"
	for _, c := range []struct {
		provider string
		status   int
		content  string
		mark     runtime.Mark
		want     string
	}{
		{"duckduckgo", 202, "", "", "blocked"},
		{"duckduckgo", 200, challenge, "", "blocked"},
		{"duckduckgo", 200, portal, "", "other than search results"},
		{"duckduckgo", 502, "", runtime.MarkTransient, "502"},
		{"brave", 200, portal, "", "other than search results"},
		{"brave", 200, "{}", "", "other than search results"},
		{"brave", 422, `{"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "The key ` + braveKey + ` is not valid"}}`, "", "The key *** is not valid"},
		{"brave", 429, `{"error": {"detail": "Quota exceeded"}}`, runtime.MarkTransient, "Quota exceeded"},
		{"searxng", 403, "", "", "search.formats"},
		{"searxng", 200, portal, "", "other than search results"},
		{"searxng", 200, `{"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}`, "", "brave: CAPTCHA"},
	} {
		tool := searchTool(t, c.provider, serve(t, respond(c.status, "", c.content)).URL)
		_ = calltest.Fail(t, tool, object{"query": "rye"}, c.mark, c.want)
	}
}

func TestSearchKeepsTheKeyOutOfErrors(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	tool := searchTool(t, "brave", server.URL)
	if err := calltest.Fail(t, tool, object{"query": "rye"}, runtime.MarkTransient, "broke"); strings.Contains(err.Error(), braveKey) {
		t.Errorf("the key is in %q", err)
	}
	_ = calltest.Fail(t, tool, object{"query": " \n"}, runtime.MarkHint, "blank")
}

func TestSearchConfiguration(t *testing.T) {
	calltest.Create(t, registry.Env{}, "web_search", nil)
	calltest.Refused(t, "web_search", object{"provider": "brave"}, "needs api_key")
	calltest.Refused(t, "web_search", object{"provider": "google"}, "brave")
	calltest.Refused(t, "web_search", object{"api_key": "k"}, "for the provider brave")
	calltest.Refused(t, "web_search", object{"provider": "searxng"}, "needs base_url")
	calltest.Refused(t, "web_search", object{"provider": "searxng", "base_url": "searx.test:8080"}, "base_url must be a URL")
}
