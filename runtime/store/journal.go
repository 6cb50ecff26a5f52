package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// A recorder is a job as batches and agents see it. It implements [journal.Journal].
type recorder struct{ *Job }

// recording returns the context in which a worker's batches and agents are recorded.
func (j *Job) recording(ctx context.Context) context.Context {
	clear(j.passes)
	ctx = runtime.WithIdempotencyKey(ctx, "") // that of a flow around it would be gone after a crash
	return journal.With(j.withInlineAnswers(ctx), &journal.Place{Journal: recorder{j}})
}

// jobAt returns the job that records at place, or nil if none of this store's does.
func (s *Store) jobAt(place *journal.Place) *Job {
	if place != nil {
		if r, ok := place.Journal.(recorder); ok && r.store.tables == s.tables {
			return r.Job
		}
	}
	return nil
}

// A callStep is the record of a call. With Started and no Ending, the call is in doubt.
type callStep struct {
	Started *journal.Call  `json:"started,omitempty"`
	Ending  journal.Ending `json:"ending,omitzero"`
	// Problem says why a person's result for it was of no use.
	Problem string `json:"problem,omitempty"`
	// Inquiry is the number of the request that asks about it, in a [Section].
	Inquiry int `json:"inquiry,omitempty"`
}

func (c callStep) isOpen() bool {
	return c.Started != nil && c.Ending.Data == nil && c.Ending.Result == "" && c.Ending.Failure == ""
}

const callPrefix = "call-"

func (j *Job) callAt(step string) (call callStep) {
	if data := j.steps[step]; data != nil {
		if err := decode(data, &call); err != nil {
			j.halted = cmp.Or(j.halted, err)
		}
	}
	return call
}

func (r recorder) Work() string { return r.id }

func (r recorder) Next(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.passes[path]++
	return digest(path + "#" + strconv.Itoa(r.passes[path]))
}

func (r recorder) Recall(key string) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.steps["note-"+key]
}

func (r recorder) Note(key string, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put("note-"+key, data)
}

func (r recorder) Start(key string, call journal.Call) error {
	if err := r.Halted(); err != nil {
		return err
	}
	r.mu.Lock()
	r.put(callPrefix+key, encode(callStep{Started: &call}))
	r.log(Entry{Event: EventStart, Call: call.ID, Tool: call.Tool, Args: validJSON(call.Args), By: call.ApprovedBy})
	r.mu.Unlock()

	err := r.Commit()
	if err != nil { // the function does not run, which a later commit may yet get to say
		r.mu.Lock()
		defer r.mu.Unlock()
		r.forget(callPrefix + key)
		r.log(Entry{Event: EventOutcome, Call: call.ID, Tool: call.Tool, Result: string(runtime.Failed), Reason: "it did not run, as the store failed"})
	}
	return err
}

func (r recorder) Delegate(key string) error {
	r.mu.Lock()
	if call := r.callAt(callPrefix + key); call.Started != nil {
		call.Started.Repeatable = true
		r.put(callPrefix+key, encode(call))
	}
	r.mu.Unlock()
	return r.Commit()
}

// maxReason bounds the text of an error in the log.
const maxReason = 4096

func (r recorder) End(key string, call journal.Call, outcome journal.Outcome) {
	r.mu.Lock()
	started := r.callAt(callPrefix+key).Started != nil
	r.put(callPrefix+key, encode(callStep{Ending: journal.Ending{Data: outcome.Data}}))
	if started || outcome.Kind != string(runtime.Pending) {
		r.logOutcome(call, outcome)
	}
	r.mu.Unlock()
	if started {
		_ = r.Commit() // a failure halts the work, which the batch sees
	}
}

const unknown = "unknown"

func (j *Job) logOutcome(call journal.Call, outcome journal.Outcome) {
	if outcome.Unknown {
		outcome.Kind = unknown
	}
	j.log(Entry{Event: EventOutcome, Call: call.ID, Tool: call.Tool, Result: cmp.Or(outcome.Kind, "ok"), Reason: clip.Text(outcome.Error, maxReason)})
}

func (r recorder) Ending(key string) journal.Ending {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.callAt(callPrefix + key).Ending
}

var errRejected = errors.New("the result that was given for a call does not fit its tool")

func (r recorder) Reject(key string, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put(callPrefix+key, encode(callStep{Started: r.callAt(callPrefix + key).Started, Problem: problem.Error()}))
	r.halted = cmp.Or(r.halted, errRejected)
}

func (r recorder) Show(tool string, args, masked []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if key := argsKey(tool, args); r.shown[key] == nil {
		r.shown[key] = validJSON(string(masked))
	}
}

func argsKey(tool string, args []byte) string { return digest(tool + "\x00" + string(args)) }

// hidden stands for arguments that cannot be shown.
const hidden = `"***"`

func validJSON(text string) json.RawMessage {
	if text != "" && !json.Valid([]byte(text)) {
		text = hidden
	}
	return json.RawMessage(cmp.Or(text, "{}"))
}

func (r recorder) Decided() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record.Decided
}

func (r recorder) Adopts(batch string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return batch == r.adopted
}

func (r recorder) Cache() journal.Cache { return r.store.Cache() }

func (r recorder) Halt(cause error) { r.halt(cause) }

func (r recorder) Halted() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.halted == nil && !r.attended {
		r.halted = r.ctx.Err()
	}
	return r.halted
}
