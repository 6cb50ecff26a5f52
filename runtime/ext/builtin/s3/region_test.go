package s3_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
)

var calls = map[string]object{"s3_list": {}, "s3_get": {"key": "a"}, "s3_put": {"key": "a", "content": "x"}}

func TestABucketIsFollowedToItsRegion(t *testing.T) {
	for code, status := range map[string]int{"PermanentRedirect": 301, "TemporaryRedirect": 307, "AuthorizationHeaderMalformed": 400} {
		var refused atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if !strings.Contains(r.Header.Get("Authorization"), "/eu-west-2/s3/") {
				refused.Add(1)
				w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(status)
				fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
				return
			}
			if !strings.HasPrefix(r.URL.Path, "/notes/") || r.Method == http.MethodPut && string(body) != "x" {
				t.Errorf("got %s %s with %q", r.Method, r.URL, body)
			}
			_ = sendObject(w, "<ListBucketResult></ListBucketResult>")
		}))
		defer server.Close()
		for name, args := range calls {
			for _, region := range []string{"", "us-east-1"} {
				config := configFor(server.URL)
				config["region"] = region
				tool := create(t, name, config)
				calltest.Call[object](t, tool, args)
				refused.Store(0)
				if calltest.Call[object](t, tool, args); refused.Load() != 0 {
					t.Errorf("%s after %s: the region was not remembered", name, code)
				}
			}
		}
	}
}

func TestSessionToken(t *testing.T) {
	const token = "session-31337"
	for code, want := range map[string]string{"AccessDenied": "Not for ***", "ExpiredToken": "renew session_token"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Amz-Security-Token") != token || !strings.Contains(r.Header.Get("Authorization"), "x-amz-security-token") {
				t.Errorf("the token is missing or not signed: %v", r.Header)
			}
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Error><Code>%s</Code><Message>Not for %s</Message></Error>", code, token)
		}))
		defer server.Close()
		config := configFor(server.URL)
		config["session_token"] = token
		for name, args := range calls {
			_ = calltest.Fail(t, create(t, name, config), args, "", want)
		}
	}
	calltest.Refused(t, "s3_get", object{"bucket": "notes", "session_token": token}, "needs the access_key_id")
}
