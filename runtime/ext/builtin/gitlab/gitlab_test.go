package gitlab_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/forge"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servicetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

const project = "/api/v4/projects/acme%2Fweb%2Fapp.js"

var calls = map[string]string{
	"gitlab_list_open_mrs":  `{"project": "acme/web/app.js"}`,
	"gitlab_get_mr_changes": `{"project": "acme/web/app.js", "iid": 7}`,
	"gitlab_post_note":      `{"project": "acme/web/app.js", "iid": 7, "body": "Hi"}`,
	"gitlab_approve":        `{"project": "acme/web/app.js", "iid": 7}`,
}

func create(t *testing.T, name, url string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, name, map[string]any{"token": servicetest.Token, "url": url})
}

// serve returns a tool that talks to a server with these routes, which wants the token.
func serve(t *testing.T, name string, routes map[string]http.HandlerFunc) *runtime.Tool {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
	return create(t, name, servicetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Private-Token") != servicetest.Token {
			t.Errorf("%s came without the token", r.URL)
		}
		mux.ServeHTTP(w, r)
	})))
}

func paged(items []string, limit int) http.HandlerFunc {
	return servicetest.Paged(items, limit, func(h http.Header, _ *http.Request, next int) { h.Set("X-Next-Page", strconv.Itoa(next)) })
}

func TestList(t *testing.T) {
	merges := paged(servicetest.Items(250, `{"iid": %d, "title": "Fix", "draft": true, "author": {"username": "dev"}, "source_branch": "fix",
		"target_branch": "main", "updated_at": "2026-01-02T03:04:05.000Z", "web_url": "https://example.com/1"}`), 100)
	tool := serve(t, "gitlab_list_open_mrs", map[string]http.HandlerFunc{"GET " + project + "/merge_requests": func(w http.ResponseWriter, r *http.Request) {
		if state := r.FormValue("state"); state != "opened" {
			t.Errorf("asked for the state %q", state)
		}
		merges(w, r)
	}})
	for _, limit := range []int{1, 100, 250, 300} {
		got := tooltest.Call[struct {
			Truncated bool
			Merges    []json.RawMessage `json:"merge_requests"`
		}](t, tool, fmt.Sprintf(`{"project": "acme/web/app.js", "limit": %d}`, limit))
		if len(got.Merges) != min(limit, 250) || got.Truncated != (limit < 250) {
			t.Errorf("limit %d: got %d, truncated %t", limit, len(got.Merges), got.Truncated)
		}
		for i, item := range got.Merges {
			if want := fmt.Sprintf(`{"iid":%d,"title":"Fix","author":"dev","draft":true,"source_branch":"fix","target_branch":"main",`+
				`"updated_at":"2026-01-02T03:04:05Z","url":"https://example.com/1"}`, i+1); string(item) != want {
				t.Fatalf("got %s; want %s", item, want)
			}
		}
	}
}

func TestPublicProjectByID(t *testing.T) {
	url := servicetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, sent := r.Header["Private-Token"]; sent || r.URL.Path != "/gitlab/api/v4/projects/42/merge_requests" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		paged(nil, 100)(w, r)
	}))
	for _, path := range []string{"/gitlab", "/gitlab/api/v4/"} {
		tool := calltest.Create(t, registry.Env{}, "gitlab_list_open_mrs", map[string]any{"url": url + path})
		if got := tooltest.Call[runtime.Result](t, tool, `{"project": "42"}`).Text(); got != `{"merge_requests":[]}` {
			t.Errorf("got %s", got)
		}
	}
}

func TestChanges(t *testing.T) {
	tool := serve(t, "gitlab_get_mr_changes", map[string]http.HandlerFunc{
		"GET " + project + "/merge_requests/7": servicetest.Answer(http.StatusOK,
			`{"title": "Fix", "description": "Why", "state": "opened", "sha": "abc", "changes_count": "4+"}`),
		"GET " + project + "/merge_requests/7/diffs": paged([]string{
			`{"old_path": "a.go", "new_path": "b.go", "renamed_file": true, "diff": "@@ -1 +1 @@\n-a\n+b"}`,
			`{"old_path": "c.go", "new_path": "c.go", "new_file": true, "diff": "+c"}`,
			`{"old_path": "d.go", "new_path": "d.go", "deleted_file": true, "collapsed": true}`,
			`{"old_path": "e.go", "new_path": "e.go", "too_large": true}`,
		}, 2),
	})
	files := []forge.File{
		{Path: "b.go", OldPath: "a.go", Status: "renamed", Diff: "@@ -1 +1 @@\n-a\n+b"},
		{Path: "c.go", Status: "added", Diff: "+c"},
		{Path: "d.go", Status: "removed", Truncated: true},
		{Path: "e.go", Status: "modified", Truncated: true},
	}
	want := forge.Changes{Title: "Fix", Description: "Why", State: "opened", SHA: "abc", Truncated: true, Files: files, Notes: []string{"GitLab lists only the first 4 files."}}
	if diff := cmp.Diff(want, tooltest.Call[forge.Changes](t, tool, calls["gitlab_get_mr_changes"])); diff != "" {
		t.Error(diff)
	}
	want.Files, want.NextOffset = files[1:3], 3
	if diff := cmp.Diff(want, tooltest.Call[forge.Changes](t, tool, `{"project": "acme/web/app.js", "iid": 7, "offset": 1, "limit": 2}`)); diff != "" {
		t.Error(diff)
	}
}

func TestNoteRunsNoQuickAction(t *testing.T) {
	var notes servicetest.Recorder
	tool := serve(t, "gitlab_post_note", map[string]http.HandlerFunc{
		"POST " + project + "/merge_requests/7/notes": notes.Then(servicetest.Answer(http.StatusCreated, `{"id": 91}`)),
	})
	args := func(body string) string {
		return fmt.Sprintf(`{"project": "acme/web/app.js", "iid": 7, "body": %q}`, body)
	}
	for _, body := range []string{"/merge", "Fine.\r\n/approve\r\n", "/MERGE", "/mer\rge", "  /close", "/assign @dev", "/target_branch\tmain", "```\n```\n/merge"} {
		_ = servicetest.Fail(t, tool, args(body), runtime.MarkHint, "backquotes")
	}
	var want []string
	for _, body := range []string{"`/merge`", "Type /merge", "/usr/bin/env is missing", "// a comment", "/* another */"} {
		if got := tooltest.Call[runtime.Result](t, tool, args(body)).Text(); got != `{"id":91}` {
			t.Errorf("got %s", got)
		}
		want = append(want, fmt.Sprintf(`{"body":%q}`, body))
	}
	if diff := cmp.Diff(want, notes.Bodies()); diff != "" {
		t.Error(diff)
	}
}

func TestApprove(t *testing.T) {
	var approvals servicetest.Recorder
	tool := serve(t, "gitlab_approve", map[string]http.HandlerFunc{
		"POST " + project + "/merge_requests/7/approve": approvals.Then(servicetest.Answer(http.StatusCreated, `{"approved_by": [{"user": {"username": "bot"}}]}`)),
		"POST " + project + "/merge_requests/8/approve": servicetest.Answer(http.StatusConflict, `{"message": "SHA does not match HEAD of source branch"}`),
		"POST " + project + "/merge_requests/9/approve": servicetest.Answer(http.StatusUnauthorized, `{"message": "401 Unauthorized"}`),
	})
	if got := tooltest.Call[runtime.Result](t, tool, calls["gitlab_approve"]).Text(); got != `{"approved_by":["bot"]}` {
		t.Errorf("got %s", got)
	}
	tooltest.Call[runtime.Result](t, tool, `{"project": "acme/web/app.js", "iid": 7, "sha": "abc"}`)
	if diff := cmp.Diff([]string{`{}`, `{"sha":"abc"}`}, approvals.Bodies()); diff != "" {
		t.Error(diff)
	}
	_ = servicetest.Fail(t, tool, `{"project": "acme/web/app.js", "iid": 8, "sha": "old"}`, runtime.MarkHint, "not the newest commit")
	_ = servicetest.Fail(t, tool, `{"project": "acme/web/app.js", "iid": 9}`, runtime.MarkPermanent, "approved already")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		handler http.HandlerFunc
		mark    runtime.Mark
		words   string
		wait    time.Duration
	}{
		{servicetest.Answer(404, `{"message": "404 Project Not Found"}`), runtime.MarkHint, "project's path", 0},
		{servicetest.Answer(403, `{"error": "insufficient_scope"}`), runtime.MarkPermanent, "insufficient_scope", 0},
		{servicetest.Answer(400, `{"message": {"note": ["can't be blank"]}}`), runtime.MarkHint, "can't be blank", 0},
		{servicetest.Answer(429, "Retry later", "Retry-After", "7", "RateLimit-Limit", "1"), runtime.MarkTransient, "Requests; try again in 7s", 7 * time.Second},
		{servicetest.Answer(201, "null"), runtime.MarkPermanent, "may have taken effect", 0},
	} {
		tool := create(t, "gitlab_post_note", servicetest.Serve(t, c.handler))
		if err := servicetest.Fail(t, tool, calls["gitlab_post_note"], c.mark, c.words); servicetest.Wait(err) != c.wait {
			t.Errorf("%v: waits %s", err, servicetest.Wait(err))
		}
	}
}

func TestFailures(t *testing.T) {
	for name, args := range calls {
		t.Run(name, func(t *testing.T) {
			servicetest.Failures(t, args, func(t *testing.T, url string) *runtime.Tool { return create(t, name, url) })
		})
	}
}

func TestProjectStaysAName(t *testing.T) {
	tool := serve(t, "gitlab_list_open_mrs", nil)
	for _, name := range []string{"", "..", "acme/../app", "acme/app?x=", "acme%2Fapp", "https://example.com/acme/app"} {
		_ = tooltest.Fail(t, runtime.BadArguments, tool, fmt.Sprintf(`{"project": %q}`, name))
	}
}
