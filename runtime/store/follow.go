package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// This file is for a server that answers for a batch after the request that began it is over.

type followKey struct{}

type following struct {
	work string
	keep time.Duration
}

func newWorkID() string { return strings.ToLower(rand.Text()[:16]) }

// Follow returns a context for one Run of a kept toolset, and the id that its work will have.
// If that work ends anywhere but in that Run, [Store.WholeResults] has its results for the time keep.
func Follow(ctx context.Context, keep time.Duration) (_ context.Context, work string) {
	work = newWorkID()
	return context.WithValue(ctx, followKey{}, following{work, keep}), work
}

// A WholeResult is how a call ended, with nothing cut. Values that its tool's output schema marks as secret are masked.
type WholeResult struct {
	CallResult
	JSON    string          `json:"json,omitempty"`
	Media   []runtime.Media `json:"media,omitempty"`
	Partial string          `json:"partial,omitempty"`
}

// WholeResultOf returns what may be stored of an outcome of tool.
func WholeResultOf(tool *runtime.Tool, o runtime.Outcome) WholeResult {
	whole := WholeResult{CallResult: callResult(o)}
	if o.Err != nil {
		return whole
	}
	value := o.Result.JSON
	if schema, err := jsontree.ParseSchema(tool.OutputSchema); err == nil && conform.HasSecrets(schema) {
		value = conform.MaskValue(schema, value)
	}
	whole.JSON, whole.Media, whole.Partial = string(value), o.Result.Media, o.Result.Partial
	return whole
}

const wholeResults = "results"

// keepWhole returns the write that stores an ended batch's results. If one of its tools is gone, there is none.
func (k *keeper) keepWhole(ctx context.Context, job *Job, batch *runtime.Batch, keep time.Duration) []table.Write {
	var results []WholeResult
	for _, o := range batch.Outcomes() {
		tool, err := k.set.Lookup(ctx, o.Call.Name)
		if err != nil && o.Err == nil {
			return nil
		}
		results = append(results, WholeResultOf(tool, o))
	}
	return []table.Write{k.store.Values(wholeResults).write(batch.Scope(), job.id, Value{encode(results), now().Add(keep)})}
}

// WholeResults returns the results that [Follow] has had kept for work of that scope, or nil.
func (s *Store) WholeResults(ctx context.Context, scope, work string) (results []WholeResult, _ error) {
	value, err := s.Values(wholeResults).Get(ctx, scope, work)
	if value == nil {
		return nil, err
	}
	err = decode(value.Data, &results)
	return results, err
}

// PausedBatch returns the last pause of a toolset's unfinished work, for its Resume, or nil if there is none.
func (s *Store) PausedBatch(ctx context.Context, work string) (*runtime.Batch, error) {
	row, err := s.tables.Get(ctx, table.Steps, keyPart(work)+"/"+stateStep)
	if row == nil {
		return nil, err
	}
	var state batchState
	err = decode(row.Data, &state)
	return state.Paused, err
}

// MayDecide returns what the store's rule says of a decision, without making it.
func (s *Store) MayDecide(ctx context.Context, r Request, d runtime.Decision) error {
	if s.config.MayDecide == nil {
		return nil
	}
	return s.config.MayDecide(ctx, r, d)
}

// Cancel is [Store.Abort] that also ends work which is being worked on. That starts no further call, and the context
// of one that it has started ends within a third of the lease, in any process. The log has that call's outcome as unknown.
//
// It reports whether it was this that ended the work.
func (s *Store) Cancel(ctx context.Context, id string) (bool, error) {
	for {
		record, row, err := get[workRecord](ctx, s, table.Work, id)
		if err != nil {
			return false, aboutWork(id, err)
		}
		if row.State == ended {
			return false, nil
		}
		j, err := s.take(ctx, record, row)
		if errors.Is(err, table.ErrConflict) {
			continue
		} else if err != nil {
			return false, aboutWork(id, err)
		}
		j.end(Withdrawn, errors.New("it was cancelled"))
		_, err = j.rest()
		return err == nil, err
	}
}
