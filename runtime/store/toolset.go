package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// Keep returns the option that stores a toolset's batches, pauses and cached results. Give it to the toolset whose Run is called,
// and not to one that is a source of that. The name says which toolset goes on with a stored batch,
// so it must be the same in every process and release, and toolsets that share one must be interchangeable.
func (s *Store) Keep(name string) runtime.Option {
	return runtime.Kept(func(set *runtime.Toolset) runtime.Keeper {
		k := &keeper{store: s, set: set, name: "toolset " + name}
		s.Register(k.name, k.work)
		return k
	})
}

// Of returns the store that keeps a toolset's batches and the name that was given to [Store.Keep], or nil.
func Of(set *runtime.Toolset) (_ *Store, name string) {
	if k, ok := set.Keeper().(*keeper); ok {
		return k.store, strings.TrimPrefix(k.name, "toolset ")
	}
	return nil, ""
}

type keeper struct {
	store *Store
	set   *runtime.Toolset
	name  string
}

// A batchState has the calls that a batch begins with, or else its pause.
type batchState struct {
	Calls  *runtime.Message `json:"calls,omitempty"`
	Paused *runtime.Batch   `json:"paused,omitempty"`
	// Keep is how long its whole results are kept, if it is followed.
	Keep time.Duration `json:"keep,omitempty"`
}

func (k *keeper) Run(ctx context.Context, calls []runtime.Call) (*runtime.Batch, error) {
	var batch *runtime.Batch
	followed, ok := ctx.Value(followKey{}).(following)
	if ok { // the batches that its tools run are not followed
		ctx = context.WithValue(ctx, followKey{}, nil)
	}
	state := encode(batchState{Calls: &runtime.Message{Role: runtime.RoleAssistant, Calls: calls}, Keep: followed.keep})
	_, err := k.store.start(ctx, cmp.Or(followed.work, newWorkID()), k.name, state, func(ctx context.Context, _ *Job) (_ *Stop, err error) {
		batch, err = k.set.Run(ctx, calls)
		return k.stopOf(ctx, batch, followed.keep), err
	})
	return batch, err
}

func (k *keeper) Resume(ctx context.Context, b *runtime.Batch, decisions ...runtime.Decision) (*runtime.Batch, error) {
	work, err := k.store.Resume(ctx, k.name, *k.stopOf(ctx, b, 0).Pause, decisions, k.work)
	if work == nil {
		return nil, err
	}
	return work.Value.(*runtime.Batch), err
}

func (k *keeper) work(ctx context.Context, job *Job) (*Stop, error) {
	var state batchState
	if err := json.Unmarshal(job.State(), &state); err != nil {
		return nil, err
	}
	var (
		batch *runtime.Batch
		err   error
	)
	if state.Calls != nil {
		batch, err = k.set.Run(ctx, state.Calls.Calls)
	} else {
		batch, err = k.set.Resume(ctx, state.Paused, job.Decisions()...)
	}
	stop := k.stopOf(ctx, batch, state.Keep)
	if stop != nil && stop.Pause == nil && state.Keep > 0 {
		stop.atEnd = k.keepWhole(ctx, job, batch, state.Keep)
	}
	return stop, err
}

func callResult(o runtime.Outcome) CallResult {
	return CallResult{o.Call.ID, o.Call.Name, runtime.KindOf(o.Err), o.Text}
}

// lasting returns what stays of an outcome, which is without the secret arguments that its result repeats.
func (k *keeper) lasting(ctx context.Context, o runtime.Outcome) CallResult {
	result := callResult(o)
	if o.Err != nil { // whose text has been masked
		return result
	}
	if tool, _ := k.set.Lookup(ctx, o.Call.Name); tool != nil && !bytes.Equal(tool.Mask(o.Call.Args), o.Call.Args) {
		if schema, err := jsontree.ParseSchema(tool.InputSchema); err == nil {
			_, secrets := conform.Mask(schema, o.Call.Args)
			result.Text = secret.NewMasker(secrets...).Text(result.Text)
		}
	}
	return result
}

func (k *keeper) stopOf(ctx context.Context, batch *runtime.Batch, keep time.Duration) *Stop {
	switch {
	case batch == nil:
		return nil
	case batch.Paused():
		return &Stop{Pause: &Pause{Batch: batch, State: encode(batchState{Paused: batch, Keep: keep})}, Value: batch}
	}
	stop := &Stop{Value: batch}
	var (
		lines  []string
		failed bool // for another cause than a denial
	)
	for _, o := range batch.Outcomes() {
		result := k.lasting(ctx, o)
		stop.Results, lines = append(stop.Results, result), append(lines, result.Text)
		denied := errors.Is(o.Err, runtime.ErrDenied)
		stop.denied, failed = stop.denied || denied, failed || o.Err != nil && !denied
	}
	stop.Output, stop.denied = strings.Join(lines, "\n"), stop.denied && !failed
	return stop
}
