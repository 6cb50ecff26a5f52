package mcptool

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store"
)

// The limits on the tasks of one process. Those on bytes hold only for tasks in memory.
const (
	maxRunning          = 10_000
	maxRunningPerCaller = 100
	maxBytes            = 256 << 20
	maxBytesPerCaller   = 64 << 20
	minTaskBytes        = 16 << 10 // which bounds their number
)

// A room bounds the tasks that a process runs, and those that it has in memory. No task is dropped to make room for another.
type room struct {
	memory *store.Store // nil if tasks are in the toolset's store

	mu     sync.Mutex
	places map[string]place // by the task's id
}

type taskOwner struct{ scope, subject string }

type place struct {
	owner   taskOwner
	bytes   int
	running bool
	expires time.Time
}

func newRoom() *room { return &room{places: map[string]place{}} }

func (r *room) admit(ctx context.Context, owner taskOwner, t *task) error {
	if r.memory == nil && !t.isRunning() {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var all, own struct{ running, bytes int }
	before, now := len(r.places), time.Now()
	for id, p := range r.places {
		if !now.Before(p.expires) {
			delete(r.places, id)
			continue
		}
		running := 0
		if p.running {
			running = 1
		}
		all.running, all.bytes = all.running+running, all.bytes+p.bytes
		if p.owner == owner {
			own.running, own.bytes = own.running+running, own.bytes+p.bytes
		}
	}
	if r.memory != nil && len(r.places) < before {
		if _, err := r.memory.Prune(context.WithoutCancel(ctx), 0); err != nil {
			return err
		}
	}
	switch {
	case own.running >= maxRunningPerCaller || all.running >= maxRunning:
		return fmt.Errorf("a caller may have %d tasks running, and the server %d; wait for one to end", maxRunningPerCaller, maxRunning)
	case own.bytes >= maxBytesPerCaller || all.bytes >= maxBytes:
		return fmt.Errorf("a caller's tasks may take %d MiB, and all tasks %d MiB; wait for some to expire", maxBytesPerCaller>>20, maxBytes>>20)
	}
	r.set(t, owner, 0)
	return nil
}

// resize notes what has become of a task, if it has a place.
func (r *room) resize(t *task, bytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p, ok := r.places[t.ID]; ok {
		r.set(t, p.owner, bytes)
	}
}

func (r *room) set(t *task, owner taskOwner, bytes int) {
	switch running := t.isRunning() && !t.hasEnded(); {
	case r.memory != nil:
		r.places[t.ID] = place{owner, max(bytes, minTaskBytes), running, t.Expires}
	case running:
		r.places[t.ID] = place{owner, 0, true, t.Lease}
	default:
		delete(r.places, t.ID)
	}
}

func (r *room) free(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.places, id)
}
