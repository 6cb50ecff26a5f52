package storetest

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{"claims": claims, "cache": cache, "cached tool": cachedTool})
}

var oddKeys = []string{"", "a", "A", "a/b", "a%2Fb", "'; --", "\x00\xff", strings.Repeat("k", 10_000), strings.Repeat("k", 10_001)}

func claims(t *testing.T, st *store.Store) {
	for _, id := range oddKeys {
		var (
			rivals sync.WaitGroup
			firsts atomic.Int32
		)
		for range 4 {
			rivals.Go(func() {
				if must(st.Claims().Claim(t.Context(), id, time.Time{})) {
					firsts.Add(1)
				}
			})
		}
		rivals.Wait()
		equal(t, firsts.Load(), 1)
	}

	var s shop
	set := must(runtime.NewToolset(s.tools(), runtime.Claims(st.Claims())))
	paused := must(set.Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	must(set.Resume(as(t, "ann"), paused, runtime.Approve("c1")))
	for _, other := range []*runtime.Toolset{set, s.set(st, runtime.Claims(st.Claims()))} {
		_, err := other.Resume(as(t, "ann"), paused, runtime.Approve("c1"))
		is(t, err, runtime.ErrBatchResumed)
	}
	equal(t, s.did(), []string{"refund 1"})
}

func cache(t *testing.T, st *store.Store) {
	cache := st.Cache()
	for _, key := range oddKeys {
		equal(t, must(cache.Get(t.Context(), key)), nil)
		is(t, cache.Set(t.Context(), key, []byte("first"), 0), nil)
		is(t, cache.Set(t.Context(), key, []byte("\x00\xff"+key), time.Hour), nil)
	}
	for _, key := range oddKeys {
		equal(t, must(cache.Get(t.Context(), key)), []byte("\x00\xff"+key))
	}
	is(t, cache.Set(t.Context(), "a", []byte("expired"), time.Nanosecond), nil)
	equal(t, must(cache.Get(t.Context(), "a")), nil)
}

func cachedTool(t *testing.T, st *store.Store) {
	var s shop
	for _, user := range []string{"ann", "ann", "bob"} {
		tools := []*runtime.Tool{s.tool("find", runtime.Config{Cache: new(true), CacheID: "find", ReadOnly: true})}
		set := must(runtime.NewToolset(tools, st.With(store.Config{}).Keep("shop")))
		equal(t, must(set.Run(as(t, user), []runtime.Call{call("find", 1)})).Outcomes()[0].Text, "find 1 done")
	}
	equal(t, len(s.did()), 2)
	equal(t, must(st.Erase(t.Context(), "ann")).CacheEntries, 1)
}
