package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// This file has the methods of a Job that are for the worker of one of [Runs].

// A Checkpoint is a change to a run, which is stored whole or not at all.
type Checkpoint struct {
	// Entries replace those of their keys, which are short and ASCII. A nil one is removed.
	Entries map[string][]byte
	// Waiting has all that some parts of the run wait for. A request that its part had before keeps its id.
	Waiting []Waiting
	// Mask returns the arguments of a request that no call has masked, or nil to hide them. It may be nil.
	Mask func(part string, r runtime.Request) json.RawMessage
	// Forget names the sections whose records are of no more use.
	Forget []string
	End    *Ending
}

// Waiting is the open requests of one part of a run.
type Waiting struct {
	Part     string
	Requests []runtime.Request
}

// An Ending is how a run has ended.
type Ending struct {
	// These become those of the [Work].
	Output, Error string
	Denied        bool
	// Retryable keeps the run's entries, for [Runs.Reopen]. Without it, only those of the last checkpoint stay.
	Retryable bool
}

const entryPrefix = "entry-"

// Entries hands over what the run had saved when this job began. A second call returns nothing.
func (j *Job) Entries() map[string][]byte {
	j.mu.Lock()
	defer j.mu.Unlock()
	entries, rest := map[string][]byte{}, map[string][]byte{}
	for step, data := range j.steps {
		if key, isEntry := strings.CutPrefix(step, entryPrefix); isEntry {
			entries[key] = data
		} else {
			rest[step] = data
		}
	}
	j.steps = rest
	return entries
}

// Save adds a checkpoint to the next commit. One with an End is committed at once, and ends the job's context.
func (j *Job) Save(c Checkpoint) error {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.mu.Lock()
	j.stage(c)
	j.mu.Unlock()
	if c.End == nil {
		return nil
	}
	return j.letGo(ended, now().UnixMicro())
}

func (j *Job) stage(c Checkpoint) {
	if j.record.Run.Resting {
		j.record.Run.Resting, j.changed = false, true
	}
	for i := range j.record.Waits {
		if w := &j.record.Waits[i]; j.delivered[w.Request.ID] { // the checkpoint has what follows from it
			w.Taken, w.Decision, w.SecretInput, w.Args, j.changed = true, &runtime.Decision{}, false, "", true
		}
	}
	clear(j.delivered)
	for _, name := range c.Forget {
		j.forgetSection(sectionPrefix(name))
	}
	if c.End != nil {
		j.endRun(*c.End)
	} else if len(c.Waiting) > 0 {
		j.await(c)
	}
	for key, data := range c.Entries {
		if key = j.id + "/" + entryPrefix + key; data == nil {
			j.add(remove(table.Steps, key))
		} else {
			j.add(table.Write{Table: table.Steps, Row: table.Row{Key: key, Data: data}})
		}
	}
}

func (j *Job) endRun(e Ending) {
	if e.Retryable {
		j.forgetSection("")
		for _, w := range j.record.Waits {
			j.withdraw(w)
		}
		j.ended, j.record.Waits = true, nil
	} else {
		j.end(Withdrawn, nil)
	}
	j.record.Output, j.record.Error, j.record.Denied, j.record.Run.Retryable = e.Output, e.Error, e.Denied, e.Retryable
}

func (j *Job) withdraw(w wait) {
	if w.isPending() && !w.Unlisted {
		j.dismiss(w.Request, Withdrawn)
	}
}

// await makes the waits of some parts those that the checkpoint gives them.
func (j *Job) await(c Checkpoint) {
	old := map[string][]wait{}
	for _, waiting := range c.Waiting {
		old[waiting.Part] = nil
	}
	j.record.Waits = slices.DeleteFunc(j.record.Waits, func(w wait) bool {
		_, changes := old[w.Part]
		if changes {
			old[w.Part], j.changed = append(old[w.Part], w), true
		}
		return changes
	})
	unlisted := j.record.Run.Within != ""
	for _, waiting := range c.Waiting {
		before := old[waiting.Part]
		for _, inner := range waiting.Requests {
			w, shown := wait{Part: waiting.Part, Digest: requestDigest(inner), Unlisted: unlisted}, j.masked(c, waiting.Part, inner, before)
			i := slices.IndexFunc(before, func(b wait) bool {
				return b.Digest == w.Digest && !b.Taken && (b.Unlisted == unlisted || !b.isPending())
			})
			if i >= 0 {
				w, before = j.refreshed(before[i], inner.Problem, shown), slices.Delete(before, i, i+1)
			} else if w.Request = j.newRequest(inner, shown); !unlisted {
				if lifetime := j.record.Run.Lifetime; lifetime > 0 && !inner.IsInquiry() {
					w.Request.Expires = w.Request.Time.Add(lifetime)
				}
				j.open(w.Request)
			}
			if w.Args = ""; string(inner.Args) != string(w.Request.Args) {
				w.Args = string(inner.Args)
			}
			j.record.Waits = append(j.record.Waits, w)
		}
		for _, w := range before {
			j.withdraw(w)
		}
	}
}

// masked returns a request's arguments as they may be shown.
func (j *Job) masked(c Checkpoint, part string, r runtime.Request, before []wait) json.RawMessage {
	if shown := j.shown[argsKey(r.Tool, r.Args)]; shown != nil {
		return shown
	}
	for _, w := range before {
		if w.Digest == requestDigest(r) && string(w.Request.Args) != hidden {
			return w.Request.Args
		}
	}
	var shown json.RawMessage
	if c.Mask != nil {
		shown = c.Mask(part, r)
	}
	return validJSON(cmp.Or(string(secret.InJSON(shown, secret.Credentials)), hidden))
}

// refreshed returns a standing wait with what has been learnt of its request since.
func (j *Job) refreshed(w wait, problem string, shown json.RawMessage) wait {
	if problem = cmp.Or(problem, w.Request.Problem); w.isPending() && (problem != w.Request.Problem || string(shown) != string(w.Request.Args)) {
		if w.Request.Problem, w.Request.Args = problem, shown; !w.Unlisted {
			j.add(w.Request.write())
		}
	}
	return w
}

// args returns the real arguments.
func (w wait) args() []byte { return []byte(cmp.Or(w.Args, string(w.Request.Args))) }

func (w wait) isDecided() bool { return w.Decision != nil && !w.Taken }

func (r *workRecord) hasDecisions() bool { return slices.ContainsFunc(r.Waits, wait.isDecided) }

// Answer holds decisions, which have the ids that the run gave its requests, to the store's rule, and logs them.
// It takes all or none, and returns them for the run to act on before its next Save. Those of a run within other work have been through that work's rule.
//
// One that is of the wrong kind is returned too, for the run to say so. Its request stays pending.
func (j *Job) Answer(ctx context.Context, decisions ...runtime.Decision) ([]runtime.Decision, error) {
	ctx, waits := j.asHolder(ctx), map[string]wait{}
	j.mu.Lock()
	for _, w := range j.record.Waits {
		waits[w.Request.Call] = w
	}
	j.mu.Unlock()
	var admitted, others []runtime.Decision
	for _, d := range decisions {
		w, known := waits[d.ID]
		switch {
		case d.IsEmpty():
			continue
		case !known || !w.isPending():
			return nil, fmt.Errorf("the decision for %q: %w", d.ID, ErrDecided)
		case w.Request.hasExpired():
			return nil, fmt.Errorf("the decision for %q: %w", d.ID, ErrExpired)
		case w.Unlisted:
			others = append(others, d)
			continue
		}
		d.ID = w.Request.ID
		d, err := j.store.admit(ctx, w.Request, d)
		if err == nil {
			admitted = append(admitted, d)
		} else if errors.Is(err, runtime.ErrBadDecision) {
			err = j.store.allow(ctx, w.Request, d)
			d.ID = w.Request.Call
			others = append(others, d)
		}
		if err != nil {
			return nil, fmt.Errorf("the decision for %q: %w", w.Request.Call, err)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	before, own := j.before, map[string]bool{}
	j.decide(admitted...)
	j.before = before
	for _, d := range admitted {
		own[d.ID] = true
	}
	return append(j.take(func(w wait) bool { return own[w.Request.ID] }), others...), nil
}

// Take returns the stored decisions on the requests that the run is ready for, to act on before its next Save.
func (j *Job) Take(isOpen func(request string) bool) []runtime.Decision {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.take(func(w wait) bool { return isOpen(w.Request.Call) })
}

// take leaves no input in the record, as a run stores none. If it crashes before its next Save, it asks again.
func (j *Job) take(wanted func(wait) bool) (decisions []runtime.Decision) {
	for i := range j.record.Waits {
		w := &j.record.Waits[i]
		if !w.isDecided() || j.delivered[w.Request.ID] || !wanted(*w) {
			continue
		}
		d, stored := *w.Decision, *w.Decision
		if d.ID = w.Request.Call; w.SecretInput {
			d.Input = j.secrets[w.Request.ID]
		}
		stored.Input = nil
		w.Decision, w.SecretInput = &stored, d.Input != nil
		decisions, j.delivered[w.Request.ID] = append(decisions, d), true
	}
	return decisions
}
