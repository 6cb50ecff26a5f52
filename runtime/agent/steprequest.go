package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// This file names the requests of a run that is taken in steps, and takes their decisions. A model may give
// the calls of two turns one id, so each request gets a number: a decision that comes twice cannot answer a later one.

// An openRequest is a request, and what it is about: a request of the paused batch, or the record of a call in doubt.
type openRequest struct {
	runtime.Request
	inner, record string
}

func (s *step) open() (open []openRequest) {
	for _, key := range s.state.Records.inDoubt() {
		r := s.state.Records[key]
		call := runtime.Call{ID: fmt.Sprintf("%d:%s", s.number(key), r.Started.ID), Name: r.Started.Tool, Args: json.RawMessage(r.Started.Args)}
		if !json.Valid(call.Args) {
			call.Args = json.RawMessage(noArguments)
		}
		inquiry := runtime.Inquiry(call, 1)
		inquiry.Problem = r.Problem
		open = append(open, openRequest{Request: inquiry, record: key})
	}
	if s.isPaused() {
		for _, request := range s.state.Run.Requests() {
			inner := request.ID
			request.ID = fmt.Sprintf("%d:%s", s.number(inner), inner)
			open = append(open, openRequest{Request: request, inner: inner})
		}
	}
	return open
}

// number stays the same until the request has been decided.
func (s *step) number(name string) int {
	if s.state.Numbers[name] == 0 {
		s.state.Asked++
		s.state.Numbers[name] = s.state.Asked
	}
	return s.state.Numbers[name]
}

func (s *step) requests() (requests []runtime.Request) {
	if s.state.Run != nil && !s.state.Run.Paused() && len(s.state.Records.inDoubt()) == 0 {
		clear(s.state.Numbers) // any that are left were withdrawn
	}
	for _, open := range s.open() {
		requests = append(requests, open.Request)
	}
	return requests
}

// decide puts the step's decisions in its state. Their values are checked as the loop goes on with them.
func (s *step) decide() error {
	open := s.open()
	for _, d := range s.Decisions {
		i := slices.IndexFunc(open, func(r openRequest) bool { return r.ID == d.ID })
		if i < 0 {
			return fmt.Errorf("no open request of the run has the id %q", d.ID)
		}
		request := open[i]
		open = slices.Delete(open, i, i+1)
		if err := s.answerWith(request, d); err != nil {
			return fmt.Errorf("%w: %w", runtime.ErrBadDecision, err)
		}
	}
	return nil
}

func (s *step) answerWith(request openRequest, d runtime.Decision) error {
	if request.record == "" {
		delete(s.state.Numbers, request.inner)
		d.ID = request.inner
		s.state.Decisions, s.state.Decided = append(s.state.Decisions, d), time.Now().UTC()
		return d.Answers(request.Request)
	}
	delete(s.state.Numbers, request.record)
	again, result, err := d.Verdict()
	r := record{Started: s.state.Records[request.record].Started}
	switch {
	case again:
		r.Started = nil
	case result != nil:
		r.Ending.Result = string(result)
	case d.Reason != "":
		r.Ending.Failure = givenUp + ": " + d.Reason
	default:
		r.Ending.Failure = givenUp
	}
	s.state.Records[request.record] = r
	return err
}

const givenUp = "the call was cut off and may have taken effect, and a person chose not to run it again"
