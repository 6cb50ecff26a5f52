package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// This file opens and closes a job's requests. Its methods need mu, unless no worker is running.

// pause makes p the point that the work goes on from. A request that it had before keeps its id, and any decision that is queued.
func (j *Job) pause(p *Pause) {
	j.forgetSteps()
	j.put(stateStep, p.State)
	old, masked := j.record.Waits, map[string]json.RawMessage{}
	standing := map[string]wait{}
	for _, w := range old {
		if masked[w.Request.Call] = w.Request.Args; !w.Taken {
			standing[w.Digest] = w
		}
	}
	j.record.Pause, j.record.Waits = p.Batch.ID(), nil
	j.record.Active, j.record.Inline, j.changed = false, false, true
	for _, inner := range p.Batch.Requests() {
		w, stands := standing[requestDigest(inner)]
		if delete(standing, w.Digest); !stands {
			w = wait{Request: j.newRequest(inner, masked[inner.ID]), Digest: requestDigest(inner)}
			if string(inner.Args) != string(w.Request.Args) {
				w.Args = string(inner.Args)
			}
		}
		if w.isPending() {
			w.Request.Expires = p.Batch.Expires()
		}
		if stands {
			j.add(w.Request.write())
		} else {
			j.open(w.Request)
		}
		j.record.Waits = append(j.record.Waits, w)
	}
	for _, w := range old {
		if _, gone := standing[w.Digest]; gone && w.isPending() {
			j.dismiss(w.Request, Withdrawn)
		}
	}
}

// requestDigest covers what a decision is about.
func requestDigest(r runtime.Request) string {
	return digest(fmt.Sprintf("%q %q %q %q %t %t", r.ID, r.Tool, r.Args, r.InputSchema, r.Approval, r.External))
}

// newRequest shows the arguments as their call has masked them, or else as fallback, or else not at all.
func (j *Job) newRequest(inner runtime.Request, fallback json.RawMessage) Request {
	j.record.Asked++
	j.changed = true
	r := Request{
		Request: inner, Call: inner.ID, Work: j.id, Name: j.record.Name, Run: j.record.Run.ID, Scope: j.record.Requester.Scope,
		Requester: j.record.requester(), Time: now(), Status: Pending,
	}
	r.ID = j.requestID(j.record.Asked)
	r.Args = json.RawMessage(cmp.Or(string(j.shown[argsKey(inner.Tool, inner.Args)]), string(fallback), hidden))
	if r.InputSchema != nil {
		r.InputSchema = validJSON(string(r.InputSchema))
	}
	return r
}

func (j *Job) requestID(n int) string { return j.record.requestID(j.id, n) }

// requestID returns the id of the nth request. A pruned run's id can be used again, and an old link must not decide the new run's requests.
func (r *workRecord) requestID(work string, n int) string {
	if r.isRun() {
		work += "-" + digest(strconv.FormatInt(r.Began.UnixMicro(), 10))[:6]
	}
	return work + "-" + strconv.Itoa(n)
}

// open stores a request, with the notice that stays until OnRequest has been told of it.
func (j *Job) open(r Request) {
	j.logRequest(r)
	j.add(r.write(), j.store.notice(r))
	j.fresh = append(j.fresh, r)
}

func (j *Job) logRequest(r Request) {
	e := r.entry(EventRequest)
	e.Args, e.By, e.Reason = r.Args, r.Requester, r.Problem
	j.log(e)
}

func (j *Job) close(r Request) {
	j.add(r.write(), remove(table.Notices, r.ID))
	j.fresh = slices.DeleteFunc(j.fresh, func(fresh Request) bool { return fresh.ID == r.ID })
}

// dismiss closes a request that nobody has decided.
func (j *Job) dismiss(r Request, status Status) {
	r.Status, r.Closed = status, now()
	j.close(r)
	if status == Expired {
		j.log(r.entry(EventExpiry))
	} else {
		j.log(r.entry(EventWithdrawal))
	}
}

// reopen puts a new request in the place of one whose decision is of no use. The old one stays as it was decided.
func (j *Job) reopen(w *wait, problem string) {
	inner := w.Request.inner()
	inner.Problem = problem
	again := j.newRequest(inner, w.Request.Args)
	if !j.record.Active { // work that has gone on is past its expiry
		again.Expires = w.Request.Expires
	}
	w.Request, w.Decision, w.SecretInput = again, nil, false
	j.open(again)
}

// askAgain reopens the requests whose decisions were stored, and then refused. It reports whether there were any.
func (j *Job) askAgain(problem error) bool {
	refused := func(w wait) bool { return w.Taken && !w.Decision.Deny }
	if !slices.ContainsFunc(j.record.Waits, refused) {
		return false
	}
	j.record.Active = false
	for i := range j.record.Waits {
		w := &j.record.Waits[i]
		if refused(*w) {
			j.reopen(w, runtime.MaskCredentials(problem.Error()))
		}
		w.Taken = false
	}
	return true
}

// askForSecrets reopens the requests whose secret input has died with its process.
func (j *Job) askForSecrets() {
	for i := range j.record.Waits {
		if w := &j.record.Waits[i]; w.SecretInput && j.secrets[w.Request.ID] == nil {
			j.reopen(w, "the work was interrupted, and secret values are not stored; give them again")
		}
	}
}

// openCalls returns the keys of the calls that have started and not ended.
func (j *Job) openCalls() (steps []string) {
	for step := range j.steps {
		if strings.HasPrefix(step, callPrefix) && j.callAt(step).isOpen() {
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	return steps
}

func (j *Job) isAskedAbout(step string) bool {
	return slices.ContainsFunc(j.record.Waits, func(w wait) bool { return w.Step == step })
}

// inquire asks a person about each call that may have taken effect, and may not be repeated.
func (j *Job) inquire() {
	for _, step := range j.openCalls() {
		call := j.callAt(step)
		if j.isAskedAbout(step) {
			continue
		}
		if call.Problem == "" {
			j.logUnknown(call)
		}
		if call.Started.Repeatable {
			j.forget(step)
			continue
		}
		inquiry := runtime.Inquiry(runtime.Call{ID: call.Started.ID, Name: call.Started.Tool}, j.record.Asked+1)
		inquiry.Problem = call.Problem
		request := j.newRequest(inquiry, validJSON(call.Started.Args))
		j.record.Waits = append(j.record.Waits, wait{Request: request, Step: step})
		j.open(request)
	}
}

func (j *Job) logUnknown(call callStep) {
	j.log(Entry{Event: EventOutcome, Call: call.Started.ID, Tool: call.Started.Tool, Result: unknown, Reason: "it was cut off"})
}

// resolve acts on the answer to an inquiry of the store's own.
func (j *Job) resolve(w wait, d runtime.Decision) {
	j.record.Waits = slices.DeleteFunc(j.record.Waits, func(other wait) bool { return other.Step == w.Step })
	call := j.callAt(w.Step)
	switch again, result, _ := d.Verdict(); { // it has been checked
	case again:
		j.forget(w.Step)
		return
	case result != nil:
		call.Ending.Result = string(result)
	default:
		call.Ending.Failure = "the call was cut off and may have taken effect, and the user chose not to run it again: " + cmp.Or(d.Reason, "no reason given")
	}
	j.put(w.Step, encode(call))
}
