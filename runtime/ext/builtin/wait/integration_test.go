//go:build integration

package wait_test

import (
	"context"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestIntegrationRedisKey(t *testing.T) {
	url := "redis://" + servertest.Valkey(t, "--requirepass", "hunter2")
	config := object{"url": url, "password": "hunter2"}
	tool, redis := calltest.Create(t, registry.Env{}, "wait_for", config), calltest.Create(t, registry.Env{}, "redis", config)
	setOnProgress := func(ctx context.Context) context.Context {
		return runtime.WithProgress(ctx, func(runtime.Progress) {
			if _, err := redis.Invoke(ctx, []byte(`{"action": "set", "key": "done", "value": ""}`)); err != nil {
				t.Error(err)
			}
		})
	}
	got := tooltest.Call[outcome](t, tool, `{"condition": "redis_key", "target": "done", "poll_interval": "10ms"}`, setOnProgress)
	if got.Checks != 2 || got.State != "the key exists" {
		t.Errorf("got %+v", got)
	}

	stranger := calltest.Create(t, registry.Env{}, "wait_for", object{"url": url})
	_ = calltest.Fail(t, stranger, object{"condition": "redis_key", "target": "done"}, runtime.MarkPermanent, "refused the login")
}
