package embedded

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A run is a piece of the store's work. Its head is its header without the input and the caller, and the header's version is that of its entries too.
const (
	workPrefix = "flow "

	callerEntry   = "caller"
	inputEntry    = "input"
	stepPrefix    = "step/"    // and the step's position
	attemptPrefix = "attempt/" // and the position of the step whose call is being recorded
	// summaryEntry is all that a run keeps once it is done or aborted: its steps in brief.
	summaryEntry = stepPrefix + "all"
)

func workID(key string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(workPrefix+key))) }

func entryKey(prefix string, position int) string { return fmt.Sprintf("%s%08x", prefix, position) }

// encode is for values whose raw JSON has been checked on its way in.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func decode(data []byte, value any) error {
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("the stored run is damaged: %w", err)
	}
	return nil
}

func plan(run driver.Header) store.Plan {
	entries := map[string][]byte{inputEntry: []byte(run.Input), callerEntry: []byte(run.Caller)}
	run.Input, run.Caller = "", ""
	return store.Plan{Work: workID(run.Key()), Name: workPrefix + run.Flow, Run: run.ID, Head: encode(run), First: store.Checkpoint{Entries: entries}}
}

// Create implements part of [driver.Backend].
func (b *Backend) Create(ctx context.Context, run driver.Header) (stored driver.Header, err error) {
	p := plan(run)
	p.Within, p.Lifetime = within(ctx), b.lifetime
	work, err := b.runs.Create(ctx, p)
	if err == nil {
		err = decode(work.Head, &stored)
	}
	return stored, err
}

// Find implements part of [driver.Backend].
func (b *Backend) Find(ctx context.Context, key string) (driver.Header, error) {
	return b.header(ctx, workID(key))
}

func (b *Backend) header(ctx context.Context, id string) (run driver.Header, err error) {
	work, err := b.store.Work(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return run, driver.ErrNoRun
	} else if err == nil {
		err = decode(work.Head, &run)
	}
	return run, err
}

// Unfinished implements part of [driver.Backend].
func (b *Backend) Unfinished(ctx context.Context) (keys []string, _ error) {
	all, err := b.store.Unfinished(ctx, store.Query{AllScopes: true})
	for _, work := range all {
		if !strings.HasPrefix(work.Name, workPrefix) {
			continue
		}
		var run driver.Header
		if err := decode(work.Head, &run); err != nil {
			return nil, err
		}
		keys = append(keys, run.Key())
	}
	return keys, err
}

// Report implements part of [driver.Backend].
func (b *Backend) Report(ctx context.Context, run driver.Header) (report driver.Report, err error) {
	// The end is read first, so that a run which has one has all its steps.
	work, err := b.store.Work(ctx, workID(run.Key()))
	if err != nil {
		return report, err
	}
	switch {
	case work.State == store.Done:
		report.End = &driver.End{State: driver.Done, Output: driver.JSON(work.Output)}
	case work.Retryable:
		report.End = &driver.End{State: driver.Failed, Error: work.Error, Denied: work.Denied}
	case work.State == store.Failed:
		report.End = &driver.End{State: driver.Aborted, Error: work.Error}
	}
	entries, err := b.runs.Entries(ctx, work.ID, stepPrefix)
	if err == nil {
		report.Steps, err = stepsOf(entries)
	}
	return report, err
}

func stepsOf(entries map[string][]byte) (steps []driver.Step, err error) {
	if summary := entries[summaryEntry]; summary != nil {
		err = decode(summary, &steps)
		return steps, err
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if strings.HasPrefix(key, stepPrefix) {
			var step driver.Step
			if err := decode(entries[key], &step); err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// withoutPause returns a step without its paused calls, whose arguments may be secret. A run that has ended keeps none.
func withoutPause(step driver.Step) driver.Step {
	step.Paused, step.Requests, step.Decisions = "", nil, nil
	return step
}

func hasPause(step driver.Step) bool {
	return step.Paused != "" || step.Requests != nil || step.Decisions != nil
}

// conclude makes c the last checkpoint of a run. Unless that can be retried, it forgets its input and its nodes' outputs.
func conclude(c *store.Checkpoint, steps []driver.Step, end *driver.End) {
	c.End = &store.Ending{Output: string(end.Output), Error: end.Error, Denied: end.Denied, Retryable: end.State == driver.Failed}
	if c.End.Retryable {
		return
	}
	brief := make([]driver.Step, len(steps))
	for i, step := range steps {
		brief[i] = withoutPause(step.Brief())
	}
	c.Entries = map[string][]byte{summaryEntry: encode(brief)}
}
