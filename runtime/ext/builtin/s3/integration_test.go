//go:build integration

package s3_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func TestIntegrationS3(t *testing.T) {
	addr := servertest.SeaweedFS(t, accessKey, secretKey)
	admin, err := minio.New(addr, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, "")})
	if err != nil {
		t.Fatal(err)
	}
	if err := admin.MakeBucket(t.Context(), "notes", minio.MakeBucketOptions{}); err != nil {
		t.Fatal(err)
	}
	with := func(name, key, value string) *runtime.Tool {
		config := configFor("http://" + addr)
		config[key] = value
		return create(t, name, config)
	}
	list, get, put := with("s3_list", "region", ""), with("s3_get", "region", ""), with("s3_put", "region", "")

	t.Run("round trip", func(t *testing.T) {
		for key, text := range map[string]string{"a/plan.json": `{"a": 1}`, "a/b/café +%20?#&.txt": "日本\r\n", "a/empty": ""} {
			calltest.Call[object](t, put, object{"key": key, "content": "to be replaced"})
			calltest.Call[object](t, put, object{"key": key, "content": text})
			got := calltest.Call[content](t, get, object{"key": key})
			if got.Content != text || got.Size != len(text) || got.Truncated || strings.HasSuffix(key, ".json") != (got.ContentType == "application/json") {
				t.Errorf("%s: got %+v", key, got)
			}
			if found := calltest.Call[listing](t, list, object{"prefix": key}).Objects; len(found) != 1 || found[0].Key != key {
				t.Errorf("%s is listed as %+v", key, found)
			}
		}
	})
	t.Run("large object", func(t *testing.T) {
		calltest.Call[object](t, put, object{"key": "large", "content": strings.Repeat("x", 1<<20)})
		if got := calltest.Call[content](t, get, object{"key": "large"}); !got.Truncated || got.Size != 1<<20 || len(got.Content) != 256<<10 {
			t.Errorf("got %d bytes of %d, truncated: %t", len(got.Content), got.Size, got.Truncated)
		}
	})
	t.Run("more than a page", func(t *testing.T) {
		for i := range 1001 {
			calltest.Call[object](t, put, object{"key": fmt.Sprintf("many/%04d", i), "content": ""})
		}
		if got := calltest.Call[listing](t, list, object{"prefix": "many/", "limit": 1000}); len(got.Objects) != 1000 || !got.Truncated {
			t.Errorf("got %d objects, truncated: %t", len(got.Objects), got.Truncated)
		}
		if got := calltest.Call[listing](t, list, object{"prefix": "many/0", "limit": 1000}); len(got.Objects) != 1000 || got.Truncated {
			t.Errorf("got %d objects, truncated: %t", len(got.Objects), got.Truncated)
		}
	})
	t.Run("refusals", func(t *testing.T) {
		_ = calltest.Fail(t, get, object{"key": "missing"}, runtime.MarkHint, "no object")
		_ = calltest.Fail(t, with("s3_list", "bucket", "missing"), nil, "", "no bucket")
		_ = calltest.Fail(t, with("s3_list", "secret_access_key", "wrong"), nil, "", "refused the login")
		_ = calltest.Fail(t, with("s3_get", "access_key_id", "wrong"), object{"key": "large"}, "", "refused the login")
	})
}
