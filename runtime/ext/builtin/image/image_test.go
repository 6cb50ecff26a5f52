package image_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

type reading struct {
	Text      string
	Truncated bool
}

const key = "sk-31337"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setUp(t *testing.T, dir, apiKey string, handler http.HandlerFunc) *runtime.Tool {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return calltest.Create(t, registry.Env{Dir: dir}, "image", object{"base_url": server.URL + "/v1/", "model": "eyes", "api_key": apiKey})
}

func TestSendsThePicture(t *testing.T) {
	picture, err := os.ReadFile("testdata/dot.png")
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "misnamed.jpg"), picture, 0o600))
	tool := setUp(t, dir, key, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model    string
			Messages [1]struct {
				Content [2]struct {
					Text     string
					ImageURL struct{ URL string } `json:"image_url"`
				}
			}
		}
		err := json.NewDecoder(r.Body).Decode(&request)
		parts := request.Messages[0].Content
		if err != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key || request.Model != "eyes" ||
			parts[1].ImageURL.URL != "data:image/png;base64,"+base64.StdEncoding.EncodeToString(picture) {
			t.Errorf("%s got %+v, %v", r.URL, request, err)
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}, "finish_reason": "length"}]}`, parts[0].Text)
	})
	if got := calltest.Call[reading](t, tool, object{"path": "misnamed.jpg", "prompt": "Which colour?"}); got != (reading{"Which colour?", true}) {
		t.Errorf("got %+v", got)
	}
	if got := calltest.Call[reading](t, tool, object{"path": "misnamed.jpg"}); !strings.Contains(got.Text, "all the text") {
		t.Errorf("the default prompt is %q", got.Text)
	}
}

func TestBadFilesAreNotSent(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "root")
	must(t, os.CopyFS(outside, os.DirFS("testdata")))
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	must(t, os.Truncate(filepath.Join(dir, "dot.png"), 20<<20+1))
	must(t, os.WriteFile(filepath.Join(dir, "notes.png"), []byte("words"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "empty.png"), nil, 0o600))
	must(t, os.Symlink("../dot.png", filepath.Join(dir, "link.png")))
	tool := setUp(t, dir, key, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for path, want := range map[string]string{
		"missing.png": "does not exist", "notes.png": "holds text/plain", "empty.png": "is empty",
		"../dot.png": "outside", "link.png": "outside", filepath.Join(outside, "dot.png"): "outside",
	} {
		_ = calltest.Fail(t, tool, object{"path": path}, runtime.MarkHint, want)
	}
	_ = calltest.Fail(t, tool, object{"path": "dot.png"}, "", "larger than the limit")
}

func TestServerFailures(t *testing.T) {
	for _, c := range []struct {
		status int
		reply  string
		mark   runtime.Mark
		want   string
	}{
		{401, `{"error": {"message": "Wrong key: sk-3***337"}}`, "", "check api_key"},
		{403, "The key " + key + " may not", "", "The key *** may not"},
		{400, `{"error": {"message": "The image is damaged"}}`, "", "The image is damaged"},
		{429, `{"error": {"message": "Slow down", "type": "requests"}}`, runtime.MarkTransient, "Slow down"},
		{429, `{"error": {"message": "No credit", "type": "insufficient_quota"}}`, runtime.MarkPermanent, "No credit"},
		{503, "", runtime.MarkTransient, "503"},
		{200, "<html>", "", "check base_url"},
		{200, strings.Repeat(" ", 2<<20), "", "over 1 MiB"},
		{200, `{"choices": [{"message": {"content": null, "refusal": "I cannot"}}]}`, "", "I cannot"},
	} {
		tool := setUp(t, "testdata", key, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.reply)
		})
		if err := calltest.Fail(t, tool, object{"path": "dot.png"}, c.mark, c.want); strings.Contains(err.Error(), "sk-3") {
			t.Errorf("the key is in %q", err)
		}
	}
}

func TestOpenAIKeyStaysAwayFromOtherServers(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", key)
	tool := setUp(t, "testdata", "", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": "[%s]"}}]}`, r.Header.Get("Authorization"))
	})
	if got := calltest.Call[reading](t, tool, object{"path": "dot.png"}); got.Text != "[]" {
		t.Errorf("the server got the authorization %s", got.Text)
	}
}
