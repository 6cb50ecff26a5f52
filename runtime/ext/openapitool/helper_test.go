package openapitool_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// inline returns an API of one 3.1 document with these paths, and a key that goes in the query.
func inline(baseURL, paths string) openapitool.Config {
	doc := fmt.Sprintf("openapi: 3.1.0\ninfo: {title: t, version: '1'}\ncomponents: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}\npaths: %s\n", paths)
	return openapitool.Config{ID: "t", Spec: "api.yaml", FS: fstest.MapFS{"api.yaml": {Data: []byte(doc)}}, BaseURL: baseURL}
}

func toolsOf(t *testing.T, api openapitool.Config) map[string]*runtime.Tool {
	t.Helper()
	tools, err := openapitool.Import(api)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*runtime.Tool{}
	for _, tool := range tools {
		byName[strings.TrimPrefix(tool.Name, api.ID+"__")] = tool
	}
	return byName
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v\nwant one with %s", err, part)
		}
	}
}
