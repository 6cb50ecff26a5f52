package wait_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

type outcome struct {
	State, Waited string
	Checks        int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOutlastsAToolsetsTimeoutAndReportsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		set, err := runtime.NewToolset([]*runtime.Tool{calltest.Create(t, registry.Env{Dir: dir}, "wait_for", nil)})
		must(t, err)
		time.AfterFunc(110*time.Second, func() { _ = os.MkdirAll(filepath.Join(dir, "out", "done"), 0o700) })
		var reports []float64
		ctx := runtime.WithProgress(t.Context(), func(p runtime.Progress) { reports = append(reports, p.Done, p.Total) })

		batch, err := set.Run(ctx, []runtime.Call{{ID: "1", Name: "wait_for", Args: []byte(`{"condition": "file", "target": "out/done", "poll_interval": "50s"}`)}})
		must(t, err)
		if got, want := batch.Outcomes()[0].Text, `{"state":"the file exists","waited":"2m0s","checks":4}`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !slices.Equal(reports, []float64{0, 120, 50, 120, 100, 120}) {
			t.Errorf("the reports were %v", reports)
		}
	})
}

func TestEndsAtItsTimeoutOrWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, start := calltest.Create(t, registry.Env{Dir: t.TempDir()}, "wait_for", nil), time.Now()
		_ = calltest.Fail(t, tool, object{"condition": "file", "target": "never", "timeout": "1h"}, "", "gave up after 1h0m0s: the file does not exist")

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(1500*time.Millisecond, cancel)
		_, err := tool.Invoke(ctx, []byte(`{"condition": "file", "target": "never"}`))
		if took := time.Since(start); !errors.Is(err, context.Canceled) || took != time.Hour+1500*time.Millisecond {
			t.Errorf("got %v after %s", err, took)
		}
	})
}

func TestURL(t *testing.T) {
	var requests atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler("/missing", http.StatusFound))
	mux.HandleFunc("/starting", func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	tool := calltest.Create(t, registry.Env{}, "wait_for", object{"allow_hosts": []string{server.Listener.Addr().String()}})

	got := calltest.Call[outcome](t, tool, object{"condition": "url", "target": server.URL + "/starting", "poll_interval": "10ms"})
	if got.Checks != 3 || got.State != "the URL answered 204" {
		t.Errorf("got %+v", got)
	}
	for _, status := range []int{302, 404} {
		calltest.Call[outcome](t, tool, object{"condition": "url", "target": server.URL + "/moved", "status": status, "timeout": "5s"})
	}
	_ = calltest.Fail(t, tool, object{"condition": "url", "target": server.URL + "/moved", "timeout": "10ms"}, "", "the URL answered 404")
}

func TestWhatWaitingCannotMendFailsAtOnce(t *testing.T) {
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") }))
	defer private.Close()
	dir := t.TempDir()
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "link")))
	tool := calltest.Create(t, registry.Env{Dir: dir}, "wait_for", nil)
	for _, c := range []struct {
		condition, target string
		mark              runtime.Mark
		want              string
	}{
		{"url", private.URL, runtime.MarkPermanent, "not public"},
		{"url", "site.test", runtime.MarkHint, "must begin with http"},
		{"file", "../a", runtime.MarkHint, "outside"},
		{"file", "link/a", runtime.MarkHint, "outside"},
		{"redis_key", "a", "", "no Redis server is configured"},
	} {
		_ = calltest.Fail(t, tool, object{"condition": c.condition, "target": c.target, "timeout": "5s"}, c.mark, c.want)
	}
}
