package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Work is a batch, an agent's run or a flow's, and how far it has come.
type Work struct {
	ID string `json:"id"`
	// Requester is as in a [Request].
	Requester string `json:"requester"`
	// Name is that of its toolset, agent or flow: "toolset shop", "agent support".
	Name  string    `json:"name"`
	Scope string    `json:"scope"`
	Began time.Time `json:"began"`
	State State     `json:"state"`
	// Run is the id of a flow's run, and Head what its engine keeps there. Retryable says that it has failed and can be retried.
	Run       string          `json:"run,omitempty"`
	Head      json.RawMessage `json:"-"`
	Retryable bool            `json:"retryable,omitempty"`

	// Requests are those that are pending.
	Requests []Request `json:"requests,omitempty"`
	// Output is an agent's answer or a flow's output. For a batch, it is what the model reads of each call, a line each.
	Output string `json:"output,omitempty"`
	// Results are the calls of a batch, as the model reads them, but with their secret arguments masked.
	Results []CallResult `json:"results,omitempty"`
	// Error says why it has failed, or why it could not go on when that was last tried.
	Error string `json:"error,omitempty"`
	// Denied says that it has failed, or that calls of its batch have, and for no other cause than a denial.
	Denied bool `json:"denied,omitempty"`

	// Value is the [*runtime.Batch] or the agent's or flow's *Run, if this call took the work to its end or its pause.
	// It is not stored, as it may hold the secret fields of results.
	Value any `json:"-"`
}

// A CallResult is how one call of a batch ended.
type CallResult struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Kind is empty for a success.
	Kind runtime.Kind `json:"kind,omitempty"`
	Text string       `json:"text"`
}

// A State says how far a piece of work has come.
type State string

// The states of a piece of work.
const (
	Running State = "running" // or due to be continued
	Paused  State = "paused"
	Done    State = "done"
	Failed  State = "failed" // or expired, or aborted
)

// ended is the state of the row of work that is Done or Failed.
//
// A row's time says when something is due: for running work the end of its lease or the next try,
// and for paused work the first expiry. For ended work it is the end.
const ended = "ended"

// A workRecord is the data of a piece of work's row. Only the holder of its lease changes it, or the rows that belong to it.
type workRecord struct {
	Name      string            `json:"name"`
	Requester runtime.Requester `json:"requester"`
	Began     time.Time         `json:"began"`
	// Holder is the process that has the lease, if any has.
	Holder string `json:"holder,omitempty"`

	Run runRecord `json:"run,omitzero"`

	// Pause is the id of its last pause, and Waits are the requests since then that it has not yet gone past.
	Pause string `json:"pause,omitempty"`
	Waits []wait `json:"waits,omitempty"`
	// Active says that it has gone on from its start or its last pause, at the time Decided, and has not reached the next.
	Active  bool      `json:"active,omitempty"`
	Decided time.Time `json:"decided,omitzero"`
	// Inline says that an approver has answered a request since then.
	Inline bool `json:"inline,omitempty"`

	Asked  int   `json:"asked,omitempty"`  // how many requests it has made
	Logged int64 `json:"logged,omitempty"` // the time of its last entry
	// Position is where its messages go in its session's history.
	Position int64 `json:"position,omitempty"`

	Output  string       `json:"output,omitempty"`
	Results []CallResult `json:"results,omitempty"`
	Error   string       `json:"error,omitempty"`
	Denied  bool         `json:"denied,omitempty"`
}

// A wait is a request with what only its work may know.
type wait struct {
	Request Request `json:"request"`
	// Digest tells whether a later pause has the same request.
	Digest string `json:"digest,omitempty"`
	// Args are the real arguments, if they differ from those shown.
	Args string `json:"args,omitempty"`
	// Step is the key of the call in doubt, if the store itself is asking.
	Step string `json:"step,omitempty"`
	// Part is the part of a run that waits. Unlisted says that the request is stored with the work that the run is within.
	Part     string `json:"part,omitempty"`
	Unlisted bool   `json:"unlisted,omitempty"`

	Decision *runtime.Decision `json:"decision,omitempty"`
	// Answer tells whether a later decision is the same, by the same person.
	Answer string `json:"answer,omitempty"`
	// SecretInput says that the decision's Input is not stored.
	SecretInput bool `json:"secret_input,omitempty"`
	// Taken says that the work has gone on with this request's decision.
	Taken bool `json:"taken,omitempty"`
}

func (w wait) isPending() bool { return w.Decision == nil }

// snapshot returns a copy that decisions on r leave as it is.
func (r *workRecord) snapshot() *workRecord {
	before := *r
	before.Waits = slices.Clone(r.Waits)
	return &before
}

func (r *workRecord) find(requestID string) *wait {
	if i := slices.IndexFunc(r.Waits, func(w wait) bool { return w.Request.ID == requestID }); i >= 0 {
		return &r.Waits[i]
	}
	return nil
}

// requester returns the subject of the caller who began the work, or else the user that its scope names.
func (r *workRecord) requester() string {
	if strings.HasPrefix(r.Requester.Scope, runtime.Anonymous) {
		return r.Requester.Caller.Subject
	}
	return cmp.Or(r.Requester.Caller.Subject, r.Requester.Scope)
}

func (r *workRecord) view(row *table.Row) *Work {
	w := &Work{
		ID: row.Key, Name: r.Name, Scope: r.Requester.Scope, Began: r.Began, State: State(row.State), Requester: r.requester(),
		Output: r.Output, Results: r.Results, Error: r.Error, Denied: r.Denied,
	}
	if row.State == ended {
		if w.State = Done; r.Error != "" {
			w.State = Failed
		}
	}
	for _, waiting := range r.Waits {
		if waiting.isPending() && !waiting.Unlisted && !waiting.Request.hasExpired() {
			w.Requests = append(w.Requests, waiting.Request)
		}
	}
	w.Run, w.Head, w.Retryable = r.Run.ID, r.Run.Head, r.Run.Retryable
	if r.isRun() && r.Run.Within == "" && w.State == Paused && !slices.ContainsFunc(r.Waits, wait.isPending) { // it waits for a timer
		w.State = Running
	}
	return w
}

// Work returns the work with that id, or [ErrNotFound].
func (s *Store) Work(ctx context.Context, id string) (*Work, error) {
	record, row, err := get[workRecord](ctx, s, table.Work, id)
	if err != nil {
		return nil, aboutWork(id, err)
	}
	return record.view(row), nil
}

// Unfinished returns the work that is running or paused, of the query's scope or of all. It does not go by pages.
func (s *Store) Unfinished(ctx context.Context, q Query) (all []*Work, _ error) {
	for _, state := range []State{Running, Paused} {
		for row, err := range s.scan(ctx, table.Work, q.rows(table.Query{State: string(state)})) {
			var record workRecord
			if err == nil {
				err = decode(row.Data, &record)
			}
			if err != nil {
				return nil, err
			}
			all = append(all, record.view(&row))
		}
	}
	// Work whose lease is renewed during the scan may come twice.
	slices.SortStableFunc(all, func(a, b *Work) int { return strings.Compare(a.ID, b.ID) })
	all = slices.CompactFunc(all, func(a, b *Work) bool { return a.ID == b.ID })
	slices.SortStableFunc(all, func(a, b *Work) int { return a.Began.Compare(b.Began) })
	return all, nil
}

func aboutWork(id string, err error) error { return fmt.Errorf("work %.100s: %w", id, err) }
