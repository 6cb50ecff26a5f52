//go:build integration

package redis_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/redis"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func client(t *testing.T, addr string) *redis.Client {
	c, err := redis.New(redis.Config{URL: "redis://" + addr})
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// host returns a toolset with a connection of its own, whose one tool counts its runs.
func host(t *testing.T, addr string, runs *atomic.Int32, config runtime.Config) *runtime.Toolset {
	c := client(t, addr)
	config.CacheStore, config.CacheID = c.Cache(), "worker"
	tool := runtime.NewTool(runtime.Tool{Name: "work", Description: "Works.", InputSchema: []byte(`{"type": "object"}`), Config: config}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) {
			runs.Add(1)
			return runtime.TextResult("done"), nil
		})
	set, err := runtime.NewToolset([]*runtime.Tool{tool}, runtime.Claims(c.Claims()), runtime.PauseLifetime(time.Hour))
	must(t, err)
	return set
}

var work = []runtime.Call{{ID: "1", Name: "work"}}

func TestIntegrationHostsShareResults(t *testing.T) {
	addr, config := servertest.Valkey(t), runtime.Config{Cache: new(true), CacheTTL: new(time.Minute)}
	var runs atomic.Int32
	first, second, db := host(t, addr, &runs, config), host(t, addr, &runs, config), connect(t, addr)
	run := func(set *runtime.Toolset, scope string, wantRuns int32) {
		t.Helper()
		batch, err := set.Run(runtime.WithScope(t.Context(), scope), work)
		must(t, err)
		if text := batch.Outcomes()[0].Text; text != "done" || runs.Load() != wantRuns {
			t.Fatalf("got %q after %d runs, want %d", text, runs.Load(), wantRuns)
		}
	}
	run(first, "a", 1)
	run(second, "a", 1)
	keys := db.Keys(t.Context(), "toolgen:cache:1:*").Val()
	if len(keys) != 1 || db.PTTL(t.Context(), keys[0]).Val() <= 0 {
		t.Fatalf("want one entry that expires, got %q", keys)
	}
	run(second, "b", 2)
	must(t, db.Set(t.Context(), keys[0], "damaged", 0).Err())
	run(second, "a", 3)
	run(host(t, servertest.HangUp(t), &runs, config), "a", 4)
}

func TestIntegrationOneHostResumesABatch(t *testing.T) {
	addr, config := servertest.Valkey(t), runtime.Config{Approval: new(true)}
	var runs, refused atomic.Int32
	hosts := []*runtime.Toolset{host(t, addr, &runs, config), host(t, addr, &runs, config)}
	paused, err := hosts[0].Run(t.Context(), work)
	must(t, err)
	stored, err := json.Marshal(paused)
	must(t, err)
	resume := func(set *runtime.Toolset) error {
		var batch runtime.Batch
		if err := json.Unmarshal(stored, &batch); err != nil {
			return err
		}
		_, err := set.Resume(t.Context(), &batch, runtime.Approve("1"))
		return err
	}

	if err := resume(host(t, servertest.HangUp(t), &runs, config)); err == nil || runs.Load() != 0 {
		t.Fatalf("without its store, a host ran the call %d times: %v", runs.Load(), err)
	}
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if errors.Is(resume(hosts[i%2]), runtime.ErrBatchResumed) {
				refused.Add(1)
			}
		})
	}
	wg.Wait()
	if runs.Load() != 1 || refused.Load() != 7 {
		t.Errorf("%d runs and %d refusals, want 1 and 7", runs.Load(), refused.Load())
	}
	db := connect(t, addr)
	if keys := db.Keys(t.Context(), "toolgen:claim:*").Val(); len(keys) != 1 || db.PTTL(t.Context(), keys[0]).Val() <= time.Hour {
		t.Errorf("want one claim that outlives its batch, got %q", keys)
	}
}

func TestIntegrationStoredLayout(t *testing.T) {
	addr, ctx := servertest.Valkey(t), t.Context()
	c, db := client(t, addr), connect(t, addr)
	servertest.LoadValkey(t, addr, "testdata/v1.redis")
	must(t, db.MSet(ctx, "toolgen:cache:2:later", "entry", "toolgen:claim:later", "2").Err())
	if entry, err := c.Cache().Get(ctx, "old"); string(entry) != "an entry\nof any bytes: \xff\x00" || err != nil {
		t.Errorf("got %q, %v", entry, err)
	}
	if entry, err := c.Cache().Get(ctx, "later"); entry != nil || err != nil {
		t.Errorf("a miss gave %q, %v", entry, err)
	}
	for id, expires := range map[string]time.Time{"old": {}, "later": {}, "lasting": {}, "late": time.Now().Add(-48 * time.Hour)} {
		first, err := c.Claims().Claim(ctx, id, expires)
		must(t, err)
		if ttl := db.PTTL(ctx, "toolgen:claim:"+id).Val(); first != (id != "old" && id != "later") || (ttl > 0) == expires.IsZero() {
			t.Errorf("%s: first is %t, ttl is %s", id, first, ttl)
		}
	}
	if got := db.Get(ctx, "toolgen:claim:lasting").Val(); got != "1" {
		t.Errorf("a new claim has the version %q", got)
	}
}
