package redis_test

import (
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

func toolAt(t *testing.T, addr string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, "redis", object{"url": "redis://" + addr})
}

func TestMistakesAreCaughtBeforeSending(t *testing.T) {
	tool := toolAt(t, servertest.HangUp(t))
	for want, args := range map[string]object{
		"get needs key":              {"action": "get"},
		"set needs value":            {"action": "set", "key": "a"},
		"hset needs field and value": {"action": "hset", "key": "a"},
		"expire needs ttl":           {"action": "expire", "key": "a"},
		"publish needs message":      {"action": "publish", "channel": "a"},
		"only set and expire":        {"action": "incr", "key": "a", "ttl": "1m"},
		"must be a whole number":     {"action": "incr", "key": "a", "value": "1.5"},
		"reserved":                   {"action": "delete", "key": "toolgen:claim:a"},
	} {
		_ = calltest.Fail(t, tool, args, runtime.MarkHint, want)
	}
}

func TestALostReplyIsRetriedOnlyWhenSafe(t *testing.T) {
	tool := toolAt(t, servertest.HangUp(t))
	_ = calltest.Fail(t, tool, object{"action": "get", "key": "a"}, runtime.MarkTransient, "did not answer")
	for _, action := range []string{"incr", "rpush", "publish"} {
		_ = calltest.Fail(t, tool, object{"action": action, "key": "a", "value": "1", "channel": "c", "message": "m"}, runtime.MarkPermanent, "may have run")
	}
}

func TestConfiguration(t *testing.T) {
	calltest.Create(t, registry.Env{}, "redis", nil)
	calltest.Refused(t, "redis", object{"url": "redis://db.test", "port": 1}, "not both")
	calltest.Refused(t, "redis", object{"host": "db.test:6379"}, "set port too")
	for _, url := range []string{"db.test:6379", "http://:hunter2@db.test", "redis://:hunter2%@db.test", "redis://:hunter2/x@db.test", "redis://:1#hunter2@db.test"} {
		if text := calltest.Refused(t, "redis", object{"url": url}, "url must look like"); strings.Contains(text, "hunter2") {
			t.Errorf("the password is in %q", text)
		}
	}
}
