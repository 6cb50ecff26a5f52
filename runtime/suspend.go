package runtime

import (
	"errors"
	"strings"
)

// Suspend returns the error by which a function pauses its own call, as an agent or a
// flow does when a call inside it waits. The requests reach the host like any others.
// Once some are answered, the function runs again and finds state and the decisions
// in [Context.Resumed]. Set the tool's MaySuspend, so that a host which cannot pause refuses it beforehand.
//
// The state is stored with the batch, so it must hold nothing that may not be.
//
// The host sees each request's id with this call's id and a slash before it. If the inner work refuses the
// decisions, [AskAgain] gives the requests to suspend with next.
func Suspend(state []byte, requests ...Request) error {
	if len(requests) == 0 {
		return Permanent(errors.New("the function suspended its call with no request to wait for"))
	}
	return &suspension{state: append([]byte{}, state...), requests: requests}
}

// Resumed returns what the function gave to [Suspend], and the decisions made since.
// On a call's first run, state is nil.
func (c *Context) Resumed() (state []byte, decisions []Decision) {
	if c.state == nil || c.state.resumed == nil {
		return nil, nil
	}
	return c.state.resumed.state, c.state.resumed.decisions
}

type suspension struct {
	state    []byte
	requests []Request
}

func (*suspension) Error() string { return "the call is suspended" }

type resumption struct {
	state     []byte
	decisions []Decision
}

// execute does the call's work: by the host, or by the function, as often as it suspends and is answered.
func (c *call) execute() error {
	var waiting *pause
	if c.prior != nil && c.prior.state != nil {
		waiting = c.prior
	} else if on(c.tool.Config.External) || c.prior != nil && c.prior.admitted {
		return c.external()
	}
	for refusals := 0; ; {
		resumed, err := c.wake(waiting)
		if err != nil {
			return err
		}
		if err := c.recordStart(); err != nil {
			return err
		}
		if c.inv.starting != nil {
			c.inv.starting()
		}
		if err = c.run(resumed); err == nil {
			c.maskResult()
			return nil
		}
		suspended, ok := errors.AsType[*suspension](err)
		if !ok {
			return err
		}
		if waiting, err = c.suspended(suspended); err != nil {
			return err
		}
		// An approver that always gives the answer which the function refuses would be asked for ever.
		if resumed == nil {
			continue
		}
		if refusals = Refusals(refusals, resumed.decisions, suspended.requests); refusals == maxTries {
			return c.pause(waiting)
		}
	}
}

// suspended puts the call's id before those of the function's requests, to keep them unique in the batch.
func (c *call) suspended(s *suspension) (*pause, error) {
	if c.input != nil {
		return nil, errors.New("a tool with ask parameters cannot suspend, as their values are never stored")
	}
	p := &pause{admitted: true, state: s.state}
	for _, request := range s.requests {
		request.ID = c.inv.requestID + "/" + request.ID
		p.requests = append(p.requests, request)
	}
	_, err := c.plain()
	return p, err
}

// wake returns what a function that is suspended at p goes on with, or pauses if none of its requests is answered.
func (c *call) wake(p *pause) (*resumption, error) {
	if p == nil {
		return nil, nil
	}
	resumed := &resumption{state: p.state}
	for _, request := range p.requests {
		decision, err := c.ask(request, acceptKind)
		if err != nil {
			return nil, err
		}
		if !decision.IsEmpty() {
			decision.ID = strings.TrimPrefix(decision.ID, c.inv.requestID+"/")
			resumed.decisions = append(resumed.decisions, decision)
		}
	}
	if resumed.decisions == nil {
		return nil, c.pause(&pause{requests: p.requests, admitted: true, state: p.state})
	}
	return resumed, nil
}

// acceptKind checks what can be checked of a decision whose values only the suspended function understands.
func acceptKind(r Request, d Decision) (Decision, error) { return d, d.Answers(r) }
