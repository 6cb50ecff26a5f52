package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

type page struct {
	URL, Title, Content string
	Truncated           bool
}

func fetch(t testing.TB, contentType, content string) page {
	t.Helper()
	url, tool := site(t, "fetch_url", respond(200, contentType, content))
	return calltest.Call[page](t, tool, object{"url": url})
}

var paragraph = "<p>" + strings.Repeat("Bread needs flour, water, salt and time, and of these the last matters most. ", 8) + "</p>"

var article = `<!doctype html><title>Baking bread at home</title><script>track("visitor")</script>
<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>
<article>` + paragraph + `<h2>Method</h2><p>Start with <a href="../starter">a <b>live</b> starter</a>.
<img alt="crumb" src="data:image/png;base64,` + strings.Repeat("A", 500) + `"></p>
<table><tr><th>Part</th><th>Grams</th></tr><tr><td>Flour</td><td>500</td></tr></table>
<pre><code>if risen {
	bake()
}</code></pre>` + paragraph + `</article><footer>Cookie settings</footer>`

func TestFetchKeepsTheMainText(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/recipes/bread/plain", http.StatusMovedPermanently))
	mux.Handle("/recipes/", respond(200, "text/html", article))
	url, tool := site(t, "fetch_url", mux.ServeHTTP)

	got := calltest.Call[page](t, tool, object{"url": url + "/old"})
	if got.URL != url+"/recipes/bread/plain" || got.Title != "Baking bread at home" || got.Truncated {
		t.Errorf("got %+v", got)
	}
	for _, want := range []string{"## Method", "[a **live** starter](" + url + "/recipes/starter)", "| Flour | 500 |", "```\nif risen {\n\tbake()"} {
		if !strings.Contains(got.Content, want) {
			t.Errorf("%q is missing from:\n%s", want, got.Content)
		}
	}
	for _, clutter := range []string{"Shop", "Cookie", "track", "base64"} {
		if strings.Contains(got.Content, clutter) {
			t.Errorf("%q is left in:\n%s", clutter, got.Content)
		}
	}
}

func TestFetchReadsPagesAsTheyAreServed(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for name, c := range map[string]struct{ contentType, content, want string }{
		"short page":          {"text/html", "<p>café</p>", "café"},
		"charset in header":   {"text/html; charset=ISO-8859-1", "<p>caf\xe9</p>", "café"},
		"charset in page":     {"text/html", `<meta charset="shift_jis"><p>` + "\x93\xfa\x96\x7b</p>", "日本"},
		"undeclared, late":    {"text/html", padding + "<p>café</p>", "café"},
		"byte order mark":     {"text/plain", "\uFEFFcafé", "café"},
		"UTF-16":              {"text/plain", "\xff\xfeh\x00i\x00", "hi"},
		"no type":             {"", "<html><p>a <i>b</i></p>", "a *b*"},
		"JSON":                {"application/json", `{"a": "<b>"}`, `{"a": "<b>"}`},
		"text called binary":  {"application/octet-stream", "# Notes", "# Notes"},
		"base":                {"text/html", `<base href="https://docs.test/v2/"><p>See <a href="a">this</a> too.</p>`, "See [this](https://docs.test/v2/a) too."},
		"enormous table cell": {"text/html", `<table><tr><th colspan=999999999 rowspan=999999999>a<th>b<tr><td>c<td>d</table>`, "a\n\nb\n\nc\n\nd"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := fetch(t, c.contentType, c.content).Content; got != c.want {
				t.Errorf("got %.200q, want %q", got, c.want)
			}
		})
	}
}

func TestFetchKeepsAPageOfLinks(t *testing.T) {
	var index strings.Builder
	for i := range 30 {
		fmt.Fprintf(&index, `<li><a href="/v%d">Release %d</a></li>`, i, i)
	}
	if got := fetch(t, "text/html", "<h1>Releases</h1><ul>"+index.String()+"</ul>").Content; strings.Count(got, "[Release ") != 30 {
		t.Errorf("got %q", got)
	}
}

func TestFetchKeepsEverySectionOfAReference(t *testing.T) {
	entry := `<div><h3><a name="f"></a><a href="/knead">knead</a></h3><ul><li><a href="/dough">takes dough, returns dough</a></ul></div>`
	got := fetch(t, "text/html", `<nav>Shop</nav><div>`+paragraph+`</div><div class="sidebar">`+strings.Repeat(entry, 40)+`</div>`).Content
	if strings.Count(got, "### [knead](http://") != 40 || !strings.Contains(got, "Bread needs") || strings.Contains(got, "Shop") {
		t.Errorf("got %q", got)
	}
}

func TestFetchLevelsDeepNesting(t *testing.T) {
	got := fetch(t, "text/html", strings.Repeat("<blockquote>text, ", 100)+"<p>The end</p>").Content
	if want := "\n" + strings.Repeat("> ", 8) + "The end"; !strings.HasSuffix(got, want) || strings.Count(got, "text,") != 100 {
		t.Errorf("got %q", got)
	}
}

func TestFetchCutsAndSaysSo(t *testing.T) {
	url, tool := site(t, "fetch_url", endless(strings.Repeat("日本", 500)))
	if got := calltest.Call[page](t, tool, object{"url": url, "max_chars": 3}); got.Content != "日本日" || !got.Truncated {
		t.Errorf("got %+v", got)
	}
	if got := fetch(t, "text/html", "<p>Start</p><!--"+strings.Repeat(" ", 5<<20)+"--><p>End</p>"); got.Content != "Start" || !got.Truncated {
		t.Errorf("a page over the limit gave %+v", got)
	}
}

func TestFetchFailures(t *testing.T) {
	limited := func(after string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", after)
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}
	for want, c := range map[string]struct {
		handler http.HandlerFunc
		mark    runtime.Mark
	}{
		"404 Not Found":            {http.NotFound, ""},
		"503 Service Unavailable":  {respond(503, "", ""), runtime.MarkTransient},
		"try again in 2s":          {limited("2"), runtime.MarkTransient},
		"try again in 1h":          {limited("3600"), ""},
		"binary (image/png)":       {respond(200, "image/png", "\x89PNG\r\n\x1a\n\x00"), runtime.MarkHint},
		"binary (application/pdf)": {respond(200, "application/pdf", "%PDF-1.4\n"), runtime.MarkHint},
		"may need JavaScript":      {respond(200, "text/html", `<div id="app"></div><script>start()</script>`), ""},
		"cannot be read as HTML":   {respond(200, "text/html", strings.Repeat("<div>", 1000)), ""},
		"more than 10 times":       {http.RedirectHandler("/again", http.StatusFound).ServeHTTP, runtime.MarkPermanent},
		"not http or https":        {http.RedirectHandler("file:///notes.txt", http.StatusFound).ServeHTTP, runtime.MarkPermanent},
		"broke": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
		}, runtime.MarkTransient},
	} {
		t.Run(want, func(t *testing.T) {
			url, tool := site(t, "fetch_url", c.handler)
			_ = calltest.Fail(t, tool, object{"url": url}, c.mark, want)
		})
	}
}

func TestBothToolsAreGuarded(t *testing.T) {
	private := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	for _, name := range []string{"fetch_url", "http_request"} {
		url, tool := site(t, name, http.RedirectHandler(private.URL, http.StatusFound).ServeHTTP)
		for _, target := range []string{private.URL, url} {
			_ = calltest.Fail(t, tool, object{"url": target}, runtime.MarkPermanent, private.Listener.Addr().String()+": the address is not public")
		}
		_ = calltest.Fail(t, tool, object{"url": "site.test"}, runtime.MarkHint, "must begin with http")
	}
}

func TestConfiguration(t *testing.T) {
	agents := make(chan string, 1)
	slow := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		agents <- r.UserAgent()
		<-r.Context().Done()
	})
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	allowed := []string{"127.0.0.1"}

	tool := calltest.Create(t, registry.Env{}, "fetch_url", object{"allow_hosts": allowed, "timeout": "300ms", "user_agent": "baker/1"})
	if err := tooltest.Fail(t, runtime.Timeout, tool, `{"url": "`+slow.URL+`"}`); !strings.Contains(err.Error(), "did not answer in time") {
		t.Error(err)
	}
	if got := <-agents; got != "baker/1" {
		t.Errorf("the user agent was %q", got)
	}
	tool = calltest.Create(t, registry.Env{}, "fetch_url", object{"allow_hosts": allowed})
	_ = calltest.Fail(t, tool, object{"url": untrusted.URL}, runtime.MarkPermanent, "is not trusted")

	calltest.Refused(t, "fetch_url", object{"allow_hosts": []string{"http://wiki"}}, "is not a host")
	calltest.Refused(t, "fetch_url", object{"user_agent": "a\nb"}, "one line")
}

func BenchmarkFetch(b *testing.B) {
	for _, shape := range []struct{ name, open, unit string }{
		{"prose", "<article>", paragraph},
		{"links", "<ul>", `<li><a href="/a">A link</a></li>`},
		{"table", "<table><tr><th>a<th>b", "<tr><td>one<td>two"},
		{"nested", strings.Repeat("<div>text, ", 200), paragraph},
		{"quotes", strings.Repeat("<blockquote>text, ", 200), "<p>a line</p>"},
		{"lists", strings.Repeat("<ul><li>text, ", 200), "<p>a line</p>"},
		{"tables", strings.Repeat("<table><tr><th>a<th>b<tr><td>c<td>", 100), "<p>a line</p>"},
		{"emphasis", strings.Repeat("<b>text, <i>text, ", 100), "a line<br>"},
	} {
		for _, kib := range []int{64, 256} {
			b.Run(fmt.Sprintf("%s/%dKiB", shape.name, kib), func(b *testing.B) {
				url, tool := site(b, "fetch_url", respond(200, "text/html", shape.open+strings.Repeat(shape.unit, kib<<10/len(shape.unit))))
				for b.Loop() {
					calltest.Call[page](b, tool, object{"url": url})
				}
			})
		}
	}
}
