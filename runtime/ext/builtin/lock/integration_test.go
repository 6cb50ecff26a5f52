//go:build integration

package lock_test

import (
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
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
	_ = calltest.Fail(t, redis, object{"action": "delete", "key": "toolgen:lock:deploy"}, runtime.MarkHint, "reserved")
}

func TestIntegrationStoredLease(t *testing.T) {
	addr := servertest.Valkey(t)
	servertest.LoadValkey(t, addr, "testdata/v1.redis")
	tool := calltest.Create(t, registry.Env{}, "lock", object{"url": "redis://" + addr})
	checkSample(t, tool)

	db := goredis.NewClient(&goredis.Options{Addr: addr})
	defer db.Close()
	must(t, db.Set(t.Context(), "toolgen:lock:deploy", "2:another form", 0).Err())
	for _, action := range []string{"acquire", "renew", "release", "status"} {
		_ = calltest.Fail(t, tool, args(action, "SAMPLE", "1h"), "", `a later release wrote the lock "deploy", in version 2`)
	}
}
