package web_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type response struct {
	Status            int
	Headers           map[string]string
	Body              string
	Binary, Truncated bool
}

func TestRequestReturnsAnyStatus(t *testing.T) {
	url, tool := site(t, "http_request", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["Vary"] = []string{"A", "B"}
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Method, r.FormValue("q"), r.Header.Get("X-Key"), r.Header.Get("Content-Type"), body)
	})
	for want, args := range map[string]object{
		"GET|a b|||":                       {"url": url + "?q=a b"},
		`POST||k|application/json|{"a":1}`: {"url": url, "method": "POST", "headers": object{"x-key": "k"}, "body": `{"a":1}`},
		"PUT|||text/csv|1":                 {"url": url, "method": "PUT", "headers": object{"content-type": "text/csv"}, "body": "1"},
		"":                                 {"url": url, "method": "HEAD"},
	} {
		if got := calltest.Call[response](t, tool, args); got.Status != 503 || got.Body != want || got.Headers["Vary"] != "A, B" || got.Binary {
			t.Errorf("got %+v, want the body %q", got, want)
		}
	}
}

func TestAModelReadsNoCookie(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"sid=a=b; Path=/", "nameless; Path=/"}
	})
	for show, want := range map[bool]string{false: "sid=***, ***", true: "sid=a=b; Path=/, nameless; Path=/"} {
		tool := calltest.Create(t, registry.Env{}, "http_request", object{"allow_hosts": []string{server.Listener.Addr().String()}, "show_cookies": show})
		if got := calltest.Call[response](t, tool, object{"url": server.URL}).Headers["Set-Cookie"]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRequestBodies(t *testing.T) {
	packed := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		_, _ = io.WriteString(packer, strings.Repeat("a", 1<<20))
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    response
	}{
		"endless":   {endless("😀é"), response{Body: "😀é😀é", Truncated: true}},
		"just fits": {respond(200, "", "\uFEFF😀😀😀😀"), response{Body: "😀😀😀😀"}},
		"packed":    {packed, response{Body: "aaaa", Truncated: true}},
		"binary":    {respond(200, "application/zip", "PK\x03\x04\xff\xfe"), response{Binary: true}},
	} {
		url, tool := site(t, "http_request", c.handler)
		got := calltest.Call[response](t, tool, object{"url": url, "max_chars": 4, "headers": object{"Accept-Encoding": "gzip, br"}})
		if got.Body != c.want.Body || got.Truncated != c.want.Truncated || got.Binary != c.want.Binary {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRequestRefusesBadHeaders(t *testing.T) {
	url, tool := site(t, "http_request", func(http.ResponseWriter, *http.Request) { t.Error("the request was sent") })
	for want, headers := range map[string]object{
		"line break":         {"X-A": "1\r\nX-B: 2"},
		"not a header name":  {"X A:": "1"},
		"comes from the URL": {"host": "admin.test"},
	} {
		_ = calltest.Fail(t, tool, object{"url": url, "headers": headers}, runtime.MarkHint, want)
	}
}

func TestRequestIsRetriedOnlyWhenSafe(t *testing.T) {
	tool := calltest.Create(t, registry.Env{}, "http_request", object{"allow_hosts": []string{"127.0.0.1"}})
	failing := "http://" + servertest.HangUp(t)
	_ = calltest.Fail(t, tool, object{"url": failing}, runtime.MarkTransient, "broke")
	_ = calltest.Fail(t, tool, object{"url": failing, "method": "POST"}, runtime.MarkPermanent, "may have taken effect")

	stopped := serve(t, http.NotFound)
	redirecting := serve(t, http.RedirectHandler(stopped.URL, http.StatusSeeOther).ServeHTTP)
	stopped.Close()
	_ = calltest.Fail(t, tool, object{"url": stopped.URL, "method": "POST"}, runtime.MarkTransient, "cannot connect")
	_ = calltest.Fail(t, tool, object{"url": redirecting.URL, "method": "POST"}, runtime.MarkPermanent, "do not repeat it")
}

func TestARedirectedWriteIsNoSuccess(t *testing.T) {
	for status, want := range map[int]string{301: "", 302: "", 303: "GET", 307: "POST", 308: "POST"} {
		url, tool := site(t, "http_request", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/new" {
				http.Redirect(w, r, "/new", status)
			} else if _, _ = w.Write([]byte(r.Method)); want == "" {
				t.Errorf("%d was followed", status)
			}
		})
		args := object{"url": url, "method": "POST", "body": "x"}
		if want == "" {
			if err := calltest.Fail(t, tool, args, runtime.MarkPermanent, `"/new", which was not followed`); !runtime.OutcomeUnknown(err) {
				t.Errorf("%d: %v is not in doubt", status, err)
			}
		} else if got := calltest.Call[response](t, tool, args); got.Body != want {
			t.Errorf("%d: got %+v", status, got)
		}
	}
}
