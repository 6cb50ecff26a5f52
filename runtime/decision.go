package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// A Request is what a paused call waits for: approval, the user's input, or an external result.
//
// Approval and input are asked for in one request. An external call that needs approval asks for the approval
// first.
type Request struct {
	// ID is the call's id, made unique if the model repeated it. A [Decision] carries it back.
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Args are the validated arguments, defaults included. Exactly these run. Secrets in them are not masked.
	Args json.RawMessage `json:"args"`

	// Approval says that the call needs a person's consent.
	Approval bool `json:"approval,omitempty"`
	// InputSchema, if set, describes the values that the user must supply.
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	// External says that the host must do the work and supply the result.
	External bool `json:"external,omitempty"`

	// Problem says what was wrong with the last answer to this request.
	Problem string `json:"problem,omitempty"`
}

// A Decision answers a [Request]. One with nothing set but its ID leaves the call paused.
type Decision struct {
	ID string `json:"id"`
	// By names who decided. A store logs it, and takes the context's [Caller] if it is empty.
	By string `json:"by,omitempty"`

	// Approve lets the call run, with Args in place of the model's arguments if they are set. Edited arguments are
	// validated and guarded again. The model is not told of the edit.
	Approve bool            `json:"approve,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	// Input holds the values that the request's InputSchema describes.
	Input json.RawMessage `json:"input,omitempty"`

	// Deny refuses any request. The model reads Reason.
	Deny   bool   `json:"deny,omitempty"`
	Reason string `json:"reason,omitempty"`

	// Result is the outcome of an external call, or Failure says why there is none.
	Result  *Result `json:"result,omitempty"`
	Failure string  `json:"failure,omitempty"`
}

// Approve returns the decision that lets a call run as it is.
func Approve(id string) Decision { return Decision{ID: id, Approve: true} }

// Deny returns the decision that refuses a call, with a reason for the model.
func Deny(id, reason string) Decision { return Decision{ID: id, Deny: true, Reason: reason} }

// An Approver answers a request while the call waits, under [Tool.Invoke] or in a toolset. It need not set the
// decision's ID. An empty decision leaves the call paused, and an error fails the call.
//
// It is asked about one call of a batch at a time. Its time does not count towards a timeout, so it should return
// when its context ends. After an answer that cannot be used it is asked again, twice at most, with the request's
// Problem set.
type Approver func(context.Context, Request) (Decision, error)

// WithApprover returns a context whose calls are answered by approver. With nil, they pause.
func WithApprover(ctx context.Context, approver Approver) context.Context {
	return context.WithValue(ctx, approverKey{}, approver)
}

// ApproverOf returns what was given to [WithApprover], or nil.
func ApproverOf(ctx context.Context) Approver {
	approver, _ := ctx.Value(approverKey{}).(Approver)
	return approver
}

// WithoutNulls takes null and blank values as not given. A form that sends "args": null
// means no edit, and must not replace the approved arguments with none.
func (d Decision) WithoutNulls() Decision {
	for _, value := range []*json.RawMessage{&d.Args, &d.Input} {
		if text := bytes.TrimSpace(*value); len(text) == 0 || string(text) == "null" {
			*value = nil
		}
	}
	return d
}

// IsEmpty reports whether the decision leaves its call paused.
func (d Decision) IsEmpty() bool {
	d = d.WithoutNulls()
	return !d.Approve && !d.Deny && d.Args == nil && d.Input == nil && !d.isOutcome()
}

func (d Decision) isOutcome() bool { return d.Result != nil || d.Failure != "" }

// Answers checks that d is the kind of answer that r waits for. It does not check values against their schemas.
func (d Decision) Answers(r Request) error {
	switch d = d.WithoutNulls(); {
	case d.IsEmpty():
		return errors.New("it says nothing")
	case d.Deny && (d.Approve || d.isOutcome()):
		return errors.New("it both denies and allows the call")
	case d.Deny:
		return nil
	case r.External && (d.Result != nil) == (d.Failure != ""):
		return errors.New("an external call needs either a Result or a Failure")
	case !r.External && d.isOutcome():
		return errors.New("only an external call takes a Result or a Failure")
	case (r.Approval || d.Args != nil) && !d.Approve:
		return errors.New("it neither approves nor denies the call")
	case r.External && d.Args != nil:
		return errors.New("the arguments of an external call cannot be changed")
	case r.InputSchema == nil && d.Input != nil:
		return errors.New("the call asks for no input")
	}
	return nil
}

// accept checks a decision on one of the tool's own requests, and returns it in the form to act on.
func (t *Tool) accept(r Request, d Decision) (accepted Decision, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a type's own decoding
			err = panicked(cause)
		}
	}()
	if err := d.Answers(r); err != nil || d.Deny || d.Failure != "" {
		return d, err
	}
	if r.External {
		d.Result, err = t.supplied(*d.Result)
		return d, err
	}
	if r.InputSchema != nil && d.Input == nil {
		d.Input = json.RawMessage("{}")
	}
	args := r.Args
	if d.Args != nil {
		args = d.Args
	}
	_, err = t.decode(args, d.Input)
	return d, err
}

func (t *Tool) supplied(result Result) (*Result, error) {
	if len(result.JSON) == 0 {
		result.JSON = json.RawMessage("null")
	}
	var err error
	if t.binding.supply != nil {
		result.JSON, err = t.binding.supply(result.JSON)
	} else if !json.Valid(result.JSON) {
		err = errors.New("it is not JSON")
	}
	if err != nil {
		return nil, fmt.Errorf("invalid result: %w", err)
	}
	return &result, nil
}

func denial(d Decision) error {
	text := "the user denied the call"
	if d.Reason != "" {
		text += ": " + d.Reason
	}
	return &CallError{Kind: Denied, Err: errors.New(text)}
}
