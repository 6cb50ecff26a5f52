package s3_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const accessKey, secretKey = "access-31337", "secret-31337"

type object = calltest.Object

type listing struct {
	Truncated bool
	Objects   []struct {
		Key  string
		Size int
	}
}

type content struct {
	Size        int
	ContentType string `json:"content_type"`
	Truncated   bool
	Content     string
}

func configFor(endpoint string) object {
	return object{"bucket": "notes", "region": "us-east-1", "endpoint_url": endpoint, "access_key_id": accessKey, "secret_access_key": secretKey}
}

func create(t *testing.T, name string, config object) *runtime.Tool {
	t.Helper()
	return calltest.Create(t, registry.Env{}, name, config)
}

func serve(t *testing.T, name string, handler http.HandlerFunc) *runtime.Tool {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return create(t, name, configFor(server.URL))
}

func sendObject(w http.ResponseWriter, text string) error {
	w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
	_, err := io.WriteString(w, text)
	return err
}

func TestListFollowsPages(t *testing.T) {
	const total = 5
	tool := serve(t, "s3_list", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("continuation-token")) // S3 may send fewer keys than it is asked for.
		fmt.Fprintf(w, `<ListBucketResult><IsTruncated>%t</IsTruncated><NextContinuationToken>%d</NextContinuationToken>
			<Contents><Key>%s%d</Key><Size>7</Size></Contents></ListBucketResult>`, n+1 < total, n+1, r.FormValue("prefix"), n)
	})
	for _, limit := range []int{total - 1, total, total + 1} {
		got, want := calltest.Call[listing](t, tool, object{"prefix": "a/", "limit": limit}), min(limit, total)
		if len(got.Objects) != want || got.Truncated != (limit < total) || got.Objects[3].Key != "a/3" || got.Objects[3].Size != 7 {
			t.Errorf("limit %d: got %+v", limit, got)
		}
	}
}

func TestGetStopsAtItsCap(t *testing.T) {
	tool := serve(t, "s3_get", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000000000000")
		for sendObject(w, strings.Repeat("日", 1000)) == nil { //nolint:revive // It sends until the client hangs up.
		}
	})
	got := calltest.Call[content](t, tool, object{"key": "huge.txt"})
	if !got.Truncated || got.Size != 1e12 || got.Content != strings.Repeat("日", 256<<10/3) {
		t.Errorf("got %d bytes of %d, truncated: %t", len(got.Content), got.Size, got.Truncated)
	}
}

func TestGetRefusesWhatIsNotText(t *testing.T) {
	for _, data := range []string{"\x89PNG\r\n\x1a\n\x00", "a\x00b"} {
		tool := serve(t, "s3_get", func(w http.ResponseWriter, _ *http.Request) { _ = sendObject(w, data) })
		_ = calltest.Fail(t, tool, object{"key": "a"}, runtime.MarkHint, "is binary")
	}
}

func TestKeysStayInTheBucket(t *testing.T) {
	unreached := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }
	get, put := serve(t, "s3_get", unreached), serve(t, "s3_put", unreached)
	for _, key := range []string{"../other/a", "a/../../other/a", `..\a`, "./a", "/", " ", "s3://notes/a"} {
		_ = calltest.Fail(t, get, object{"key": key}, runtime.MarkHint, "key")
		_ = calltest.Fail(t, put, object{"key": key, "content": "x"}, runtime.MarkHint, "key")
	}
}

func TestRefusals(t *testing.T) {
	for name, args := range calls {
		for _, c := range []struct {
			status int
			code   string
			mark   runtime.Mark
			want   string
		}{
			{404, "NoSuchBucket", "", `no bucket "notes"`},
			{403, "InvalidAccessKeyId", "", "refused the login"},
			{403, "AccessDenied", "", "AccessDenied: Not for ***"},
			{503, "SlowDown", runtime.MarkTransient, "SlowDown"},
		} {
			tool := serve(t, name, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				fmt.Fprintf(w, "<Error><Code>%s</Code><Message>Not for %s</Message></Error>", c.code, accessKey)
			})
			_ = calltest.Fail(t, tool, args, c.mark, c.want)
		}
		_ = calltest.Fail(t, create(t, name, configFor("http://"+servertest.HangUp(t))), args, runtime.MarkTransient, "broke")
		dropping := serve(t, name, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		})
		_ = calltest.Fail(t, dropping, args, runtime.MarkTransient, "broke")
	}
}

func TestVerifyAndAnonymousAccess(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", accessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", secretKey)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = sendObject(w, "["+r.Header.Get("Authorization")+"]")
	}))
	defer server.Close()
	config := object{"bucket": "notes", "region": "us-east-1", "endpoint_url": server.URL}
	_ = calltest.Fail(t, create(t, "s3_get", config), object{"key": "a"}, runtime.MarkPermanent, "is not trusted")
	config["verify"] = false
	if got := calltest.Call[content](t, create(t, "s3_get", config), object{"key": "a"}); got.Content != "[]" {
		t.Errorf("the request had the authorization %s", got.Content)
	}
}

func TestConfiguration(t *testing.T) {
	create(t, "s3_get", object{"bucket": "notes"})
	calltest.Refused(t, "s3_get", object{"bucket": "s3://notes"}, "name alone")
	calltest.Refused(t, "s3_get", object{"bucket": "notes", "access_key_id": "a"}, "or neither")
	calltest.Refused(t, "s3_get", object{"bucket": "notes", "endpoint_url": "store.test:9000"}, "endpoint_url must be a URL")
	calltest.Refused(t, "s3_get", object{"bucket": "notes", "endpoint_url": "http://store.test/notes"}, "without a path")
}
