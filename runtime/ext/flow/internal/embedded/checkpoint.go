package embedded

import (
	"encoding/json"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A ledger turns the steps of a run into the store's checkpoints.
type ledger struct {
	log driver.Log
	// paused has the whole steps that hold a pause, by path.
	paused map[string]driver.Step
	// attempts has the calls that are being recorded, by path.
	attempts map[string]*attempt

	changed []driver.Step
	next    store.Checkpoint
}

func newLedger() ledger {
	return ledger{paused: map[string]driver.Step{}, attempts: map[string]*attempt{}, next: store.Checkpoint{Entries: map[string][]byte{}}}
}

// restore takes in a run's entries, and returns its steps.
func (l *ledger) restore(entries map[string][]byte) ([]driver.Step, error) {
	steps, err := stepsOf(entries)
	for i, step := range steps {
		l.note(step)
		if data := entries[entryKey(attemptPrefix, i)]; data != nil {
			l.attempts[step.Path] = new(attempt)
			if err := decode(data, l.attempts[step.Path]); err != nil {
				return nil, err
			}
		}
	}
	return steps, err
}

func (l *ledger) note(step driver.Step) {
	if l.log.Add(step); hasPause(step) {
		l.paused[step.Path] = step
	} else {
		delete(l.paused, step.Path)
	}
}

// add takes a step that has changed. While one is running, those of its requests that were not answered stay open, as it may well ask again.
func (l *ledger) add(step driver.Step) {
	_, waited := l.paused[step.Path]
	if l.note(step); step.State == driver.Paused || waited && (step.State != driver.Running || !hasPause(step)) {
		l.await(step)
	}
	l.changed = append(l.changed, step)
}

func (l *ledger) await(step driver.Step) {
	waiting := store.Waiting{Part: step.Path}
	if step.State == driver.Paused {
		waiting.Requests = step.Requests
	}
	l.next.Waiting = append(l.next.Waiting, waiting)
}

// awaitAll has the store check all of the run's requests.
func (l *ledger) awaitAll() {
	for _, step := range l.log.Steps {
		if step.State == driver.Paused {
			l.await(step)
		}
	}
}

func (l *ledger) put(prefix, path string, data []byte) {
	l.next.Entries[entryKey(prefix, l.log.Position(path))] = data
}

// record notes that a step's call is being recorded, and forget that it has had its result.
func (l *ledger) record(path string, a *attempt) {
	l.attempts[path] = a
	l.put(attemptPrefix, path, encode(a))
}

func (l *ledger) forget(path string) {
	if l.attempts[path] != nil {
		delete(l.attempts, path)
		l.put(attemptPrefix, path, nil)
	}
	l.next.Forget = append(l.next.Forget, path)
}

// checkpoint returns what has changed since the last. With halting, no call starts after it, so nobody need be asked about one.
func (l *ledger) checkpoint(end *driver.End, halting bool, mask func(driver.Step, runtime.Request) json.RawMessage) store.Checkpoint {
	for _, step := range l.changed {
		step.Started = step.Started && (!halting || step.State != driver.Running || step.Paused != "")
		if l.put(stepPrefix, step.Path, encode(step)); hasPause(step) && l.paused[step.Path].Path != "" {
			l.paused[step.Path] = step
		}
	}
	if end != nil {
		for path, step := range l.paused {
			l.put(stepPrefix, path, encode(withoutPause(step)))
		}
		for path := range l.attempts {
			l.forget(path)
		}
		conclude(&l.next, l.log.Steps, end)
	}
	c := l.next
	c.Waiting = lastOfEachPart(c.Waiting)
	c.Mask = func(path string, r runtime.Request) json.RawMessage { return mask(l.paused[path], r) }
	l.changed, l.next = nil, store.Checkpoint{Entries: map[string][]byte{}}
	return c
}

func lastOfEachPart(all []store.Waiting) (last []store.Waiting) {
	positions := map[string]int{}
	for _, waiting := range all {
		if i, seen := positions[waiting.Part]; seen {
			last[i] = waiting
		} else {
			positions[waiting.Part], last = len(last), append(last, waiting)
		}
	}
	return last
}
