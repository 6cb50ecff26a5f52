//go:build integration

package lock_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func TestIntegrationRedisLocks(t *testing.T) {
	config := object{"url": "redis://" + servertest.Valkey(t)}
	a, b := calltest.Create(t, registry.Env{}, "lock", config), calltest.Create(t, registry.Env{}, "lock", config)
	checkHolding(t, a, b)
	checkOneWinner(t, a, b)

	redis := calltest.Create(t, registry.Env{}, "redis", config)
	if got := calltest.Call[struct{ Items []string }](t, redis, object{"action": "list"}); len(got.Items) != 0 {
		t.Errorf("the redis tool sees the locks %q", got.Items)
	}
	_ = calltest.Fail(t, redis, object{"action": "delete", "key": "toolgen:lock:1:deploy"}, runtime.MarkHint, "reserved")
}
