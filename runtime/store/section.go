package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// A Section records the batches and turns of one part of a run, such as an agent's node. If that part is cut off and
// done again in a section of the same name, it reads them back. They last until a [Checkpoint] forgets them.
type Section struct {
	job    *Job
	ctx    context.Context
	name   string
	prefix string // of its keys

	failures bool // are recorded

	// These need the job's mu.
	passes  map[string]int
	halted  error
	decided time.Time
}

func sectionPrefix(name string) string { return digest(name)[:16] + "-" }

// Section begins a try at one part of a run, which ends with ctx.
func (j *Job) Section(ctx context.Context, name string) *Section {
	return &Section{job: j, ctx: ctx, name: name, prefix: sectionPrefix(name), passes: map[string]int{}, decided: now()}
}

// Recording returns the context in which batches and agents are recorded.
//
// An error that is read back has lost its type. For a caller who goes by that, leave out failures: a call that has failed then stays in doubt.
func (s *Section) Recording(failures bool) context.Context {
	s.failures = failures
	return s.place("")
}

// Call returns the context for one call that the run records itself. The store only learns how to mask its requests.
func (s *Section) Call() context.Context { return s.place(s.prefix) }

func (s *Section) place(key string) context.Context {
	return journal.With(s.ctx, &journal.Place{Journal: sectionRecorder{recorder{s.job}, s}, Path: s.name, Key: key})
}

// Err returns why the try has been halted, or nil. What it has returned is then not the last word.
func (s *Section) Err() error {
	s.job.mu.Lock()
	defer s.job.mu.Unlock()
	return cmp.Or(s.halted, s.job.halted)
}

// Doubts returns an inquiry about each call that an earlier try has started and not ended, and that may not be repeated.
// Their ids begin with the section's name. Nothing may be run in the section while there are any.
func (s *Section) Doubts() (inquiries []runtime.Request) {
	j := s.job
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, step := range j.stepsUnder(callPrefix + s.prefix) {
		s.decided = time.Time{} // the earlier try was in time
		call := j.callAt(step)
		if !call.isOpen() {
			continue
		}
		if call.Inquiry == 0 {
			if call.Problem == "" {
				j.logUnknown(call)
			}
			if call.Started.Repeatable {
				j.forget(step)
				continue
			}
			j.record.Run.Doubts++
			call.Inquiry, j.changed = j.record.Run.Doubts, true
			j.put(step, encode(call))
		}
		inquiries = append(inquiries, s.inquiry(call))
	}
	return inquiries
}

func (s *Section) inquiry(call callStep) runtime.Request {
	inquiry := runtime.Inquiry(runtime.Call{ID: s.name + "/" + call.Started.ID, Name: call.Started.Tool, Args: validJSON(call.Started.Args)}, call.Inquiry)
	inquiry.Problem = call.Problem
	return inquiry
}

// Settle acts on those of the decisions that answer one of the section's Doubts.
func (s *Section) Settle(decisions []runtime.Decision) {
	j := s.job
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, step := range j.stepsUnder(callPrefix + s.prefix) {
		call := j.callAt(step)
		i := slices.IndexFunc(decisions, func(d runtime.Decision) bool { return call.isOpen() && d.ID == s.inquiry(call).ID })
		if i < 0 {
			continue
		}
		if _, _, err := decisions[i].Verdict(); err != nil {
			call.Problem = err.Error()
			j.put(step, encode(call))
		} else {
			j.resolve(wait{Step: step}, decisions[i])
		}
	}
}

// stepsUnder returns the sorted keys that begin with prefix.
func (j *Job) stepsUnder(prefix string) (steps []string) {
	for step := range j.steps {
		if strings.HasPrefix(step, prefix) {
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	return steps
}

// forgetSection drops the records whose keys begin with prefix.
func (j *Job) forgetSection(prefix string) {
	for _, step := range j.stepsUnder(callPrefix + prefix) {
		if call := j.callAt(step); call.isOpen() && call.Inquiry == 0 && call.Problem == "" {
			j.logUnknown(call)
		}
		j.forget(step)
	}
	for _, step := range j.stepsUnder("note-" + prefix) {
		j.forget(step)
	}
}

// A sectionRecorder is a section as batches and agents see it. What halts it leaves the rest of the run going.
type sectionRecorder struct {
	recorder
	section *Section
}

func (r sectionRecorder) Next(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.section.passes[path]++
	return r.section.prefix + digest(path+"#"+strconv.Itoa(r.section.passes[path]))
}

func (r sectionRecorder) Start(key string, call journal.Call) error {
	if err := r.Halted(); err != nil {
		return err
	}
	return r.recorder.Start(key, call)
}

func (r sectionRecorder) End(key string, call journal.Call, outcome journal.Outcome) {
	if r.section.failures || outcome.Kind == "" || outcome.Kind == string(runtime.Pending) {
		r.recorder.End(key, call, outcome)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if started := r.callAt(callPrefix + key).Started; started != nil {
		r.put(callPrefix+key, encode(callStep{Started: started, Problem: "it has failed"}))
	}
	r.logOutcome(call, outcome)
}

// Reject keeps the number of the inquiry, as it is the same question.
func (r sectionRecorder) Reject(key string, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	call := r.callAt(callPrefix + key)
	call.Ending, call.Problem = journal.Ending{}, problem.Error()
	r.put(callPrefix+key, encode(call))
	r.section.halted = cmp.Or(r.section.halted, errRejected)
}

func (r sectionRecorder) Decided() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.section.decided
}

func (r sectionRecorder) Halt(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.section.halted = cmp.Or(r.section.halted, cause)
}

func (r sectionRecorder) Halted() error { return cmp.Or(r.section.Err(), r.section.ctx.Err()) }

// Rejected reports whether the try has halted because a person's result for a call does not fit. Doubts has it again.
func (s *Section) Rejected() bool { return errors.Is(s.Err(), errRejected) }
