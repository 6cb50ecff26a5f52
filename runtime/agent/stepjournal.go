package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// This file makes a step a [journal.Journal] and a [journal.Scheduler].

// records are by their keys in the journal.
type records map[string]record

// A record is a note, or what is known of a call.
type record struct {
	Note json.RawMessage `json:"note,omitempty"`

	Started *journal.Call `json:"started,omitempty"`
	Ending  ending        `json:"ending,omitzero"`
	// Problem says why a person's result for the call was of no use.
	Problem string `json:"problem,omitempty"`
	// Index and Report are set for a call that has had a step of its own.
	Index  int     `json:"index,omitempty"`
	Report *report `json:"report,omitempty"`
}

// An ending is a [journal.Ending] whose data takes no more room than it must.
type ending struct {
	Data    json.RawMessage `json:"data,omitempty"`
	Result  string          `json:"result,omitempty"`
	Failure string          `json:"failure,omitempty"`
}

func (e ending) isKnown() bool { return e.Data != nil || e.Result != "" || e.Failure != "" }

// inDoubt returns the keys of the calls that have started, have not ended, and may not start again.
func (all records) inDoubt() (keys []string) {
	for key, r := range all {
		if r.Started != nil && !r.Started.Repeatable && !r.Ending.isKnown() {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (s *step) read(key string) record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Records[key]
}

func (s *step) write(key string, change func(*record)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.state.Records[key]
	change(&r)
	s.state.Records[key], s.own[key], s.dirty = r, r, true
}

func (s *step) Admits(slot journal.Slot) bool {
	switch {
	case strings.Count(slot.Batch, "/") > 1: // it is an inner agent's
		return true
	case slot.Key == s.Call:
		s.write(slot.Key, func(r *record) { r.Index = slot.Index })
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due = append(s.due, slot)
	return false
}

func (s *step) Work() string { return s.state.Work }

func (s *step) Next(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passes[path]++
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%s#%d", path, s.passes[path])))
}

func (s *step) Recall(key string) []byte { return s.read(key).Note }

func (s *step) Note(key string, data []byte) {
	if s.Recall(key) == nil {
		s.write(key, func(r *record) { r.Note = data })
	}
}

// Commit holds the lock throughout, so that no save overtakes another.
func (s *step) Commit() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.dirty {
		return nil
	}
	progress, err := json.Marshal(s.own)
	if err == nil {
		err = s.Save(progress)
	}
	s.dirty, s.halted = err != nil, cmp.Or(s.halted, err)
	return err
}

func (s *step) Start(key string, call journal.Call) error {
	if err := s.Halted(); err != nil || call.Repeatable {
		return err
	}
	s.write(key, func(r *record) { r.Started = &call })
	err := s.Commit()
	if err != nil { // the function does not run, which a later save may yet get to say
		s.write(key, func(r *record) { r.Started = nil })
	}
	return err
}

func (s *step) Delegate(key string) error {
	s.write(key, func(r *record) { r.Started = nil })
	return s.Commit()
}

// End does not save the end of the step's own call, which is the step's result.
func (s *step) End(key string, _ journal.Call, outcome journal.Outcome) {
	started := s.read(key).Started != nil
	s.write(key, func(r *record) { r.Started, r.Ending = nil, ending{Data: outcome.Data} })
	if started && key != s.Call {
		_ = s.Commit() // a failure halts the step, which the batch sees
	}
}

func (s *step) Ending(key string) journal.Ending {
	e := s.read(key).Ending
	if s.Abort != "" && e.Data == nil && e.Result == "" {
		e.Failure = cmp.Or(e.Failure, "the run ended with no outcome for the call, which may have taken effect: "+s.Abort)
	}
	return journal.Ending{Data: e.Data, Result: e.Result, Failure: e.Failure}
}

var errUnfit = fmt.Errorf("%w: the result does not fit its tool", runtime.ErrBadDecision)

func (s *step) Reject(key string, problem error) {
	s.write(key, func(r *record) { r.Ending, r.Problem = ending{}, problem.Error() })
	s.Halt(fmt.Errorf("%w: %w", errUnfit, problem))
}

// Show does nothing, as a stage's requests have the real arguments, like those of a [Run].
func (*step) Show(string, []byte, []byte) {}

func (s *step) Decided() time.Time { return s.state.Decided }

func (*step) Adopts(string) bool { return false }

func (s *step) Cache() journal.Cache {
	if s.agent.config.Store == nil {
		return nil
	}
	return s.agent.config.Store.Cache()
}

func (s *step) Halt(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halted = cmp.Or(s.halted, cause)
}

func (s *step) Halted() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.halted, s.ctx.Err())
}
