package github_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/forge"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servicetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

const pull = `{"number": 7, "title": "Fix", "body": "Why", "state": "open", "head": {"sha": "abc"}}`

var calls = map[string]string{
	"github_list_open_prs":  `{"repo": "acme/app"}`,
	"github_get_pr_changes": `{"repo": "acme/app", "number": 7}`,
	"github_post_comment":   `{"repo": "acme/app", "number": 7, "body": "Hi"}`,
	"github_approve":        `{"repo": "acme/app", "number": 7}`,
}

func create(t *testing.T, name, url string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, name, map[string]any{"token": servicetest.Token, "url": url + "/api/v3"})
}

// serve returns a tool that talks to a server with these routes, which wants the token.
func serve(t *testing.T, name string, routes map[string]http.HandlerFunc) *runtime.Tool {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
	return create(t, name, servicetest.Serve(t, http.StripPrefix("/api/v3", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+servicetest.Token {
			t.Errorf("%s came without the token", r.URL)
		}
		mux.ServeHTTP(w, r)
	}))))
}

func paged(items []string) http.HandlerFunc {
	return servicetest.Paged(items, 100, func(h http.Header, r *http.Request, next int) {
		h.Set("Link", fmt.Sprintf(`<http://%s/api/v3%s?page=%d>; rel="next"`, r.Host, r.URL.Path, next))
	})
}

func TestList(t *testing.T) {
	pulls := servicetest.Items(250, `{"number": %d, "title": "Fix", "draft": true, "user": {"login": "dev"}, "head": {"ref": "fix"},
		"base": {"ref": "main"}, "updated_at": "2026-01-02T03:04:05Z", "html_url": "https://example.com/1"}`)
	for _, c := range []struct{ open, limit, want, pages int }{{250, 1, 1, 1}, {250, 100, 100, 2}, {250, 250, 250, 3}, {250, 300, 250, 3}, {0, 30, 0, 1}} {
		var requests servicetest.Recorder
		tool := serve(t, "github_list_open_prs", map[string]http.HandlerFunc{"GET /repos/acme/app/pulls": requests.Then(paged(pulls[:c.open]))})
		got := tooltest.Call[struct {
			Truncated bool
			Pulls     []json.RawMessage `json:"pull_requests"`
		}](t, tool, fmt.Sprintf(`{"repo": "acme/app", "limit": %d}`, c.limit))
		if len(got.Pulls) != c.want || got.Truncated != (c.want < c.open) || len(requests.Bodies()) != c.pages {
			t.Errorf("%+v: got %d from %d pages, truncated %t", c, len(got.Pulls), len(requests.Bodies()), got.Truncated)
		}
		for i, item := range got.Pulls {
			if want := fmt.Sprintf(`{"number":%d,"title":"Fix","author":"dev","draft":true,"head":"fix","base":"main",`+
				`"updated_at":"2026-01-02T03:04:05Z","url":"https://example.com/1"}`, i+1); string(item) != want {
				t.Fatalf("got %s; want %s", item, want)
			}
		}
	}
}

func changesTool(t *testing.T, pull string, files ...string) *runtime.Tool {
	return serve(t, "github_get_pr_changes", map[string]http.HandlerFunc{
		"GET /repos/acme/app/pulls/7":       servicetest.Answer(http.StatusOK, pull),
		"GET /repos/acme/app/pulls/7/files": paged(files),
	})
}

func TestChanges(t *testing.T) {
	tool := changesTool(t, pull,
		`{"filename": "b.go", "previous_filename": "a.go", "status": "renamed", "changes": 2, "patch": "@@ -1 +1 @@\n-a\n+b"}`,
		`{"filename": "logo.png", "status": "added", "changes": 0}`,
		`{"filename": "big.json", "status": "modified", "changes": 90000}`)
	want := forge.Changes{Title: "Fix", Description: "Why", State: "open", SHA: "abc", Truncated: true, Files: []forge.File{
		{Path: "b.go", OldPath: "a.go", Status: "renamed", Diff: "@@ -1 +1 @@\n-a\n+b"},
		{Path: "logo.png", Status: "added"},
		{Path: "big.json", Status: "modified", Truncated: true},
	}}
	if diff := cmp.Diff(want, tooltest.Call[forge.Changes](t, tool, calls["github_get_pr_changes"])); diff != "" {
		t.Error(diff)
	}
}

func TestChangesContinue(t *testing.T) {
	for _, size := range []int{10, 1000} {
		diff := strings.Repeat("+", size)
		tool := changesTool(t, pull, servicetest.Items(230, `{"filename": "%d", "patch": "`+diff+`"}`)...)
		for seen := 0; seen < 230; {
			got := tooltest.Call[forge.Changes](t, tool, fmt.Sprintf(`{"repo": "acme/app", "number": 7, "offset": %d}`, seen))
			for _, file := range got.Files {
				if seen++; file.Path != strconv.Itoa(seen) || file.Diff != diff {
					t.Fatalf("file %d is %+v", seen, file)
				}
			}
			if n := len(got.Files); n == 0 || n > 100 || n*size > 60_000 || got.NextOffset != seen%230 {
				t.Fatalf("got %d files of %d bytes up to %d, and the next offset %d", n, size, seen, got.NextOffset)
			}
		}
	}
}

func TestChangesSayWhatIsCut(t *testing.T) {
	long := "x" + strings.Repeat("é", 50_000)
	tool := changesTool(t, `{"state": "closed", "merged": true, "changed_files": 3500, "body": "`+long+`"}`,
		`{"filename": "a", "patch": "`+long+`"}`, `{"filename": "b"}`)
	got := tooltest.Call[forge.Changes](t, tool, calls["github_get_pr_changes"])
	notes := []string{"The description is cut to 7999 of its 100001 bytes.", "GitHub lists only 3000 of the 3500 files."}
	if diff := cmp.Diff(notes, got.Notes); diff != "" || got.State != "merged" || got.NextOffset != 1 || !got.Truncated {
		t.Errorf("got the state %q and the next offset %d\n%s", got.State, got.NextOffset, diff)
	}
	if file := got.Files[0]; !file.Truncated || len(file.Diff) != 59_999 || strings.ContainsRune(file.Diff, utf8.RuneError) {
		t.Errorf("got %d bytes, truncated %t", len(file.Diff), file.Truncated)
	}
}

func TestLaterPageFails(t *testing.T) {
	first := paged(servicetest.Items(150, `{"number": %d}`))
	tool := serve(t, "github_list_open_prs", map[string]http.HandlerFunc{"GET /repos/acme/app/pulls": func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") != "1" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		first(w, r)
	}})
	_ = servicetest.Fail(t, tool, `{"repo": "acme/app", "limit": 200}`, runtime.MarkTransient, "502")
}

func TestCommentOnRenamedRepository(t *testing.T) {
	var comments servicetest.Recorder
	tool := serve(t, "github_post_comment", map[string]http.HandlerFunc{
		"POST /repos/acme/app/issues/7/comments": servicetest.Answer(http.StatusTemporaryRedirect, "{}", "Location", "/api/v3/repositories/1/issues/7/comments"),
		"POST /repos/acme/old/issues/7/comments": servicetest.Answer(http.StatusMovedPermanently, "{}", "Location", "/api/v3/repositories/1/issues/7/comments"),
		"/repositories/1/issues/7/comments":      comments.Then(servicetest.Answer(http.StatusCreated, `{"id": 91, "html_url": "u"}`)),
	})
	if got := tooltest.Call[runtime.Result](t, tool, calls["github_post_comment"]).Text(); got != `{"id":91,"url":"u"}` {
		t.Errorf("got %s", got)
	}
	// Following this one would turn the POST into a GET.
	_ = servicetest.Fail(t, tool, `{"repo": "acme/old", "number": 7, "body": "Hi"}`, runtime.MarkPermanent, "301")
	if diff := cmp.Diff([]string{`{"body":"Hi"}`}, comments.Bodies()); diff != "" {
		t.Error(diff)
	}
}

func TestApprove(t *testing.T) {
	var reviews servicetest.Recorder
	tool := serve(t, "github_approve", map[string]http.HandlerFunc{
		"GET /repos/acme/app/pulls/7":          servicetest.Answer(http.StatusOK, pull),
		"POST /repos/acme/app/pulls/7/reviews": reviews.Then(servicetest.Answer(http.StatusOK, `{"id": 80, "state": "APPROVED"}`)),
	})
	tooltest.Call[runtime.Result](t, tool, calls["github_approve"])
	tooltest.Call[runtime.Result](t, tool, `{"repo": "acme/app", "number": 7, "sha": "abc", "body": "Fine"}`)
	_ = servicetest.Fail(t, tool, `{"repo": "acme/app", "number": 7, "sha": "old"}`, runtime.MarkHint, "not the newest commit")
	if diff := cmp.Diff([]string{`{"event":"APPROVE"}`, `{"commit_id":"abc","body":"Fine","event":"APPROVE"}`}, reviews.Bodies()); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	const secondary = `{"message": "You have exceeded a secondary rate limit"`
	spent := func(left time.Duration) http.HandlerFunc {
		return servicetest.Answer(403, `{"message": "API rate limit exceeded"}`,
			"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(left).Unix(), 10))
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		mark    runtime.Mark
		words   string
	}{
		"not found":  {servicetest.Answer(404, `{"message": "Not Found"}`), runtime.MarkHint, "repository's name"},
		"no access":  {servicetest.Answer(403, `{"message": "Resource not accessible"}`), runtime.MarkPermanent, "not accessible"},
		"own pull":   {servicetest.Answer(422, `{"message": "Unprocessable", "errors": ["Can not approve your own"]}`), runtime.MarkHint, "your own"},
		"web site":   {servicetest.Answer(404, "<html>", "Content-Type", "text/html"), runtime.MarkPermanent, "API's address"},
		"other JSON": {servicetest.Answer(200, "{}"), runtime.MarkPermanent, "API's address"},
		"limit soon": {spent(25 * time.Second), runtime.MarkTransient, "rate limit exceeded"},
		"limit late": {spent(time.Hour), "", "try again in"},
		"secondary":  {servicetest.Answer(403, secondary+`, "documentation_url": "https://example.com/#about-secondary-rate-limits"}`, "Retry-After", "5"), runtime.MarkTransient, "in 5s"},
		"no link":    {servicetest.Answer(403, secondary+"}", "Retry-After", "5"), runtime.MarkTransient, "in 5s"},
		"no time":    {servicetest.Answer(403, secondary+"}"), "", "in 1m0s"},
	} {
		t.Run(name, func(t *testing.T) {
			_ = servicetest.Fail(t, create(t, "github_approve", servicetest.Serve(t, c.handler)), calls["github_approve"], c.mark, c.words)
		})
	}
}

func TestFailures(t *testing.T) {
	for name, args := range calls {
		t.Run(name, func(t *testing.T) {
			servicetest.Failures(t, args, func(t *testing.T, url string) *runtime.Tool { return create(t, name, url) })
		})
	}
}

func TestRepoStaysAName(t *testing.T) {
	tool := serve(t, "github_list_open_prs", map[string]http.HandlerFunc{"GET /repos/acme/.github/pulls": paged(nil)})
	tooltest.Call[runtime.Result](t, tool, `{"repo": "acme/.github"}`)
	for _, repo := range []string{"app", "acme/..", "../user", "acme/app/issues", "acme/app?x=", "acme/app#", "acme/%2e%2e", "acme/app\n", "https://example.com/acme/app"} {
		_ = tooltest.Fail(t, runtime.BadArguments, tool, fmt.Sprintf(`{"repo": %q}`, repo))
	}
}
