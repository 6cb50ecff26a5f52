package mcptool

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// These tests are inside the package, as filling a limit through requests would take hundreds of megabytes.

func TestTasksInMemoryAreBoundedUntilTheyExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set, err := runtime.NewToolset(nil)
		if err != nil {
			t.Fatal(err)
		}
		ts := newTasks(set, 0)
		// want ends a new task with a result of a MiB, and counts it as 32 of those.
		want := func(scope string, admitted bool) {
			t.Helper()
			ctx, made := runtime.WithScope(t.Context(), scope), &task{}
			if err := ts.create(ctx, made); (err == nil) != admitted || err != nil && !strings.Contains(err.Error(), "MiB") {
				t.Fatalf("a task of %s: got %v, want admitted to be %v", scope, err, admitted)
			} else if err != nil {
				return
			}
			ended, err := ts.update(ctx, made.ID, func(t *task) {
				t.Result = &store.WholeResult{CallResult: store.CallResult{Text: strings.Repeat("x", 1<<20)}}
			})
			if bytes := ts.room.places[made.ID].bytes; err != nil || bytes < 1<<20 {
				t.Fatalf("a MiB counts as %d bytes, with the error %v", bytes, err)
			}
			ts.room.resize(ended, 32<<20)
		}
		for _, scope := range []string{"a", "b", "c", "d"} {
			want(scope, true)
			want(scope, true)
			want(scope, false)
		}
		want("e", false)
		time.Sleep(time.Hour)
		if want("a", true); len(ts.room.places) != 1 {
			t.Errorf("%d tasks have a place, want 1", len(ts.room.places))
		}
	})
}

func TestTheRateLimiterIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &limiter{perMinute: 1}
		l.allowanceOf("busy").Allow()
		for i := range 2*maxCounted + 1000 {
			if l.allowanceOf(fmt.Sprint(i)); i%1000 == 0 && l.allowanceOf("busy").Allow() {
				t.Fatalf("%d other callers have renewed the allowance of one who keeps trying", i)
			}
		}
		if len(l.recent) > maxCounted || len(l.older) > maxCounted {
			t.Errorf("it counts %d and %d callers", len(l.recent), len(l.older))
		}
		for range 2 {
			time.Sleep(time.Minute)
			if !l.allowanceOf("busy").Allow() {
				t.Error("a minute has not renewed the allowance")
			}
		}
		if n := len(l.recent) + len(l.older); n != 2 {
			t.Errorf("it has %d entries for one caller", n)
		}
	})
}
