//go:build integration

package redis_test

import (
	"net"
	"strconv"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, addr string) *goredis.Client {
	db := goredis.NewClient(&goredis.Options{Addr: addr})
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestIntegrationActions(t *testing.T) {
	addr := servertest.Valkey(t)
	tool, db := toolAt(t, addr), connect(t, addr)
	must(t, db.MSet(t.Context(), "binary", "\xff\x00", "toolgen:lock:a", "hidden").Err())
	for _, step := range [][2]string{
		{`"ping"`, `{"ok":true}`},
		{`"get", "key": "s"`, `{"found":false}`},
		{`"set", "key": "s", "value": ""`, `{"ok":true}`},
		{`"get", "key": "s"`, `{"found":true,"value":""}`},
		{`"set", "key": "s", "value": "é\r\nDEL s"`, `{"ok":true}`},
		{`"get", "key": "s"`, `{"found":true,"value":"é\r\nDEL s"}`},
		{`"get", "key": "binary"`, `{"found":true,"escaped":true,"value":"\"\\xff\\x00\""}`},
		{`"ttl", "key": "s"`, `{"found":true}`},
		{`"ttl", "key": "none"`, `{"found":false}`},
		{`"expire", "key": "none", "ttl": "1h"`, `{"found":false}`},
		{`"exists", "key": "s"`, `{"found":true}`},
		{`"delete", "key": "s"`, `{"found":true}`},
		{`"delete", "key": "s"`, `{"found":false}`},
		{`"exists", "key": "s"`, `{"found":false}`},
		{`"incr", "key": "n"`, `{"count":1}`},
		{`"incr", "key": "n", "value": "-1"`, `{"count":0}`},
		{`"lrange", "key": "l"`, `{"count":0,"items":[]}`},
		{`"rpush", "key": "l", "value": "c"`, `{"count":1}`},
		{`"rpush", "key": "l", "value": "b"`, `{"count":2}`},
		{`"rpush", "key": "l", "value": "a"`, `{"count":3}`},
		{`"lrange", "key": "l"`, `{"count":3,"items":["c","b","a"]}`},
		{`"lrange", "key": "l", "stop": 0`, `{"count":3,"items":["c"]}`},
		{`"lrange", "key": "l", "start": -2, "stop": 99`, `{"count":3,"items":["b","a"]}`},
		{`"lrange", "key": "l", "stop": -4`, `{"count":3,"items":[]}`},
		{`"sadd", "key": "m", "member": "y"`, `{"count":1}`},
		{`"sadd", "key": "m", "member": "x"`, `{"count":1}`},
		{`"sadd", "key": "m", "member": "x"`, `{"count":0}`},
		{`"smembers", "key": "m"`, `{"items":["x","y"]}`},
		{`"hset", "key": "h", "field": "f", "value": "v"`, `{"count":1}`},
		{`"hget", "key": "h", "field": "f"`, `{"found":true,"value":"v"}`},
		{`"hget", "key": "h", "field": "g"`, `{"found":false}`},
		{`"hgetall", "key": "h"`, `{"fields":{"f":"v"}}`},
		{`"list"`, `{"items":["binary","h","l","m","n"]}`},
		{`"list", "pattern": "toolgen:*"`, `{"items":[]}`},
	} {
		if got := tooltest.Call[runtime.Result](t, tool, `{"action": `+step[0]+`}`).Text(); got != step[1] {
			t.Errorf("%s: got %s, want %s", step[0], got, step[1])
		}
	}

	for _, action := range []string{"set", "expire"} {
		calltest.Call[object](t, tool, object{"action": action, "key": "n", "value": "x", "ttl": "90m30s"})
		if got := calltest.Call[struct{ TTL string }](t, tool, object{"action": "ttl", "key": "n"}); !strings.HasPrefix(got.TTL, "1h30m") {
			t.Errorf("after %s, the ttl is %q", action, got.TTL)
		}
		must(t, db.Persist(t.Context(), "n").Err())
	}
	_ = calltest.Fail(t, tool, object{"action": "get", "key": "h"}, runtime.MarkHint, "read it with hgetall")
	_ = calltest.Fail(t, tool, object{"action": "smembers", "key": "l"}, runtime.MarkHint, "read it with lrange")
	_ = calltest.Fail(t, tool, object{"action": "incr", "key": "n"}, runtime.MarkHint, "does not hold a whole number")
}

func TestIntegrationPublish(t *testing.T) {
	addr := servertest.Valkey(t)
	subscription := connect(t, addr).Subscribe(t.Context(), "news")
	defer subscription.Close()
	_, err := subscription.Receive(t.Context())
	must(t, err)
	if got := calltest.Call[struct{ Count int }](t, toolAt(t, addr), object{"action": "publish", "channel": "news", "message": "hello"}); got.Count != 1 {
		t.Fatalf("%d subscribers got it", got.Count)
	}
	if got := <-subscription.Channel(); got.Payload != "hello" {
		t.Errorf("got %v", got)
	}
}

func TestIntegrationResultsAreBounded(t *testing.T) {
	addr := servertest.Valkey(t)
	tool, ctx, huge := toolAt(t, addr), t.Context(), strings.Repeat("日", 100_000)
	_, err := connect(t, addr).Pipelined(ctx, func(p goredis.Pipeliner) error {
		for i := range 2500 {
			n := strconv.Itoa(i)
			p.Set(ctx, "key"+n, n, 0)
			p.RPush(ctx, "lrange", n)
			p.SAdd(ctx, "smembers", n)
			p.HSet(ctx, "hgetall", n, n)
		}
		p.Set(ctx, "huge", huge, 0)
		return p.RPush(ctx, "huge items", huge, huge).Err()
	})
	must(t, err)
	type reply struct {
		Truncated bool
		Value     string
		Items     []string
		Fields    map[string]string
	}
	for _, action := range []string{"list", "lrange", "smembers", "hgetall"} {
		if got := calltest.Call[reply](t, tool, object{"action": action, "key": action}); !got.Truncated || len(got.Items)+len(got.Fields) != 1000 {
			t.Errorf("%s: %d items, %d fields, truncated: %t", action, len(got.Items), len(got.Fields), got.Truncated)
		}
	}
	if got := calltest.Call[reply](t, tool, object{"action": "list", "pattern": "key1???"}); got.Truncated || len(got.Items) != 1000 {
		t.Errorf("a scan of several pages: %d items, truncated: %t", len(got.Items), got.Truncated)
	}
	for action, key := range map[string]string{"get": "huge", "lrange": "huge items"} {
		got := calltest.Call[reply](t, tool, object{"action": action, "key": key})
		if text := got.Value + strings.Join(got.Items, ""); !got.Truncated || text != huge[:64<<10-1] {
			t.Errorf("%s: %d bytes, truncated: %t", action, len(text), got.Truncated)
		}
	}
}

func TestIntegrationLogin(t *testing.T) {
	addr := servertest.Valkey(t, "--requirepass", "hunter2", "--user", "reader", "on", ">books", "~*", "+@read", "+@connection")
	host, port, _ := net.SplitHostPort(addr)
	create := func(config object) *runtime.Tool { return calltest.Create(t, registry.Env{}, "redis", config) }
	set, get := object{"action": "set", "key": "a", "value": "1"}, object{"action": "get", "key": "a"}

	calltest.Call[object](t, create(object{"host": host, "port": port, "password": "hunter2", "db": 2}), set)
	reader := create(object{"url": "redis://reader:books@" + addr + "/2"})
	if got := calltest.Call[object](t, reader, get); got["value"] != "1" {
		t.Errorf("database 2 gave %v", got)
	}
	if got := calltest.Call[object](t, create(object{"url": "redis://" + addr, "password": "hunter2"}), get); got["found"] != false {
		t.Errorf("database 0 gave %v", got)
	}
	_ = calltest.Fail(t, reader, set, runtime.MarkPermanent, "NOPERM")
	for _, password := range []string{"", "hunter3"} {
		err := calltest.Fail(t, create(object{"url": "redis://" + addr, "password": password}), get, runtime.MarkPermanent, "refused the login")
		if strings.Contains(err.Error(), "hunter") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestIntegrationAFlowGetsAllOrFails(t *testing.T) {
	addr := servertest.Valkey(t)
	tool, db := toolAt(t, addr), connect(t, addr)
	tool.Config.WholeResult = true
	must(t, db.MSet(t.Context(), "long", strings.Repeat("x", 100_000), "huge", strings.Repeat("x", 16<<20+1), "binary", "\xff").Err())
	must(t, db.RPush(t.Context(), "list", strings.Split(strings.Repeat("x", 2500), "")).Err())
	for args, want := range map[string]int{`{"action":"get","key":"long"}`: 100_000, `{"action":"lrange","key":"list"}`: 2500} {
		if got := strings.Count(tooltest.Call[runtime.Result](t, tool, args).Text(), "x"); got != want {
			t.Errorf("%s: got %d", args, got)
		}
	}
	_ = calltest.Fail(t, tool, calltest.Object{"action": "get", "key": "huge"}, runtime.MarkPermanent, "16 MiB")
	_ = calltest.Fail(t, tool, calltest.Object{"action": "get", "key": "binary"}, runtime.MarkPermanent, "binary")
}
