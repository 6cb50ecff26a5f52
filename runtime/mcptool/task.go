package mcptool

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A task is a call that outlives its request. With a store, the call is a piece of work there, which anyone may decide
// and any replica may finish, so the task has only what its client needs. Without one, it has the paused batch too.
type task struct {
	Version int    `json:"version"`
	ID      string `json:"-"`
	Tool    string `json:"tool"`
	// Owner is the caller's subject, as a scope may be a whole tenant's.
	Owner   string    `json:"owner,omitempty"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Expires time.Time `json:"expires"`

	Work  string         `json:"work,omitempty"`
	Batch *runtime.Batch `json:"batch,omitempty"`
	// Repeat is the key under which the same call finds this task, if its model has been told to wait.
	Repeat string `json:"repeat,omitempty"`

	// Lease is until when a process has promised to run the call and record how it stops.
	Lease    time.Time         `json:"lease,omitzero"`
	Progress *runtime.Progress `json:"progress,omitempty"`

	// Answers wait to be applied, by the keys of their questions. Open has the keys that a running call has left unanswered.
	Answers map[string]*mcp.ElicitResult `json:"answers,omitempty"`
	Open    []string                     `json:"open,omitempty"`
	// Answered counts the answers to each request, so that asking again takes a new key.
	Answered map[string]int `json:"answered,omitempty"`
	Problem  string         `json:"problem,omitempty"`
	Refusals int            `json:"refusals,omitempty"`
	// NotAllowed says that the store's rule has refused the answer of the client's user.
	NotAllowed bool `json:"not_allowed,omitempty"`

	Cancelled bool               `json:"cancelled,omitempty"`
	Result    *store.WholeResult `json:"result,omitempty"`
}

// recordVersion is that of the tasks and sessions in a store.
const recordVersion = 1

func (t *task) hasEnded() bool  { return t.Cancelled || t.Result != nil }
func (t *task) isRunning() bool { return time.Now().Before(t.Lease) }

// fail ends the task with an error that its model reads.
func (t *task) fail(text string) {
	t.Result = &store.WholeResult{CallResult: store.CallResult{Kind: runtime.Failed, Text: text}}
}

var errNoTask = errors.New("this caller has no such task; it may have expired")

// tasks keeps a service's tasks, each in the scope of the context that it is given.
type tasks struct {
	kept     *store.Store // the toolset's, or nil
	values   store.Values
	repeats  store.Values // the ids of tasks, by their Repeat
	lifetime time.Duration
	room     *room
}

func newTasks(set *runtime.Toolset, lifetime time.Duration) *tasks {
	st, name := store.Of(set)
	ts := &tasks{kept: st, lifetime: cmp.Or(lifetime, 7*24*time.Hour), room: newRoom()}
	if st == nil {
		st, ts.lifetime = store.InMemory(store.Config{}), cmp.Or(lifetime, time.Hour)
		ts.room.memory = st
	}
	ts.values, ts.repeats = st.Values("mcp task "+name), st.Values("mcp repeat "+name)
	return ts
}

// create stores t as a new task of the caller's.
func (ts *tasks) create(ctx context.Context, t *task) error {
	scope := runtime.ScopeOf(ctx)
	t.Version, t.ID, t.Owner, t.Created = recordVersion, joinState(scope, rand.Text()), runtime.CallerOf(ctx).Subject, time.Now().UTC()
	value, err := ts.encode(t)
	if err == nil {
		err = ts.room.admit(ctx, taskOwner{scope, t.Owner}, t)
	}
	if err != nil {
		return err
	}
	if err = ts.values.Put(ctx, scope, digest(t.ID), *value); err != nil {
		ts.room.free(t.ID)
	}
	return err
}

// encode gives the task its whole lifetime again.
func (ts *tasks) encode(t *task) (*store.Value, error) {
	t.Updated = time.Now().UTC()
	t.Expires = t.Updated.Add(ts.lifetime)
	if t.hasEnded() {
		t.Batch, t.Answers, t.Progress = nil, nil, nil
	}
	data, err := json.Marshal(t)
	return &store.Value{Data: data, Expires: t.Expires}, err
}

func decodeTask(ctx context.Context, id string, value *store.Value) (*task, error) {
	if value == nil {
		return nil, errNoTask
	}
	t := &task{ID: id}
	switch err := json.Unmarshal(value.Data, t); {
	case err != nil:
		return nil, fmt.Errorf("the task is damaged: %w", err)
	case t.Owner != runtime.CallerOf(ctx).Subject:
		return nil, errNoTask
	case t.Version > recordVersion:
		return nil, errors.New("a later release of the server has stored the task")
	}
	return t, nil
}

func (ts *tasks) get(ctx context.Context, id string) (*task, error) {
	value, err := ts.values.Get(ctx, runtime.ScopeOf(ctx), digest(id))
	if err != nil {
		return nil, err
	}
	return decodeTask(ctx, id, value)
}

// update returns the task as change leaves it. That may be called several times, and never for a task that has ended.
func (ts *tasks) update(ctx context.Context, id string, change func(*task)) (t *task, _ error) {
	var stored *store.Value
	err := ts.values.Update(ctx, runtime.ScopeOf(ctx), digest(id), func(old *store.Value) (_ *store.Value, err error) {
		stored = nil
		if t, err = decodeTask(ctx, id, old); err != nil || t.hasEnded() {
			return nil, err
		}
		change(t)
		stored, err = ts.encode(t)
		return stored, err
	})
	if err != nil {
		return nil, err
	}
	if stored != nil {
		ts.room.resize(t, len(stored.Data))
		if t.hasEnded() {
			logTaskEnd(ctx, t)
		}
	}
	return t, nil
}

// cancel ends a task that has not ended, and withdraws its requests. Whichever process runs its call sees that within seconds.
func (ts *tasks) cancel(ctx context.Context, id string) (*task, error) {
	t, err := ts.update(ctx, id, func(t *task) { t.Cancelled = true })
	if err != nil || !t.Cancelled || t.Work == "" {
		return t, err
	}
	if _, err := ts.kept.Cancel(ctx, t.Work); err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	return t, nil
}
