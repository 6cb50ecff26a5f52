package playground

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/edit"
)

// A pause is a request that waits for the person at the page. Its exported fields are what the page gets, with JSON as text.
type pause struct {
	ID           string `json:"id"`
	Request      string `json:"request"` // the same when it is asked again after a bad answer
	Call         string `json:"call,omitempty"`
	Tool         string `json:"tool"`
	Args         string `json:"args"`
	ArgsSchema   string `json:"argsSchema,omitempty"`
	InputSchema  string `json:"inputSchema,omitempty"`
	ResultSchema string `json:"resultSchema,omitempty"`
	Approval     bool   `json:"approval"`
	External     bool   `json:"external"`
	Problem      string `json:"problem,omitempty"`

	request runtime.Request
	call    *call // nil for one that is not recorded
	answer  chan runtime.Decision
}

// ask is the [runtime.Approver] of the page.
func (s *Server) ask(ctx context.Context, r runtime.Request) (runtime.Decision, error) {
	c := callOf(ctx)
	p := &pause{
		ID: rand.Text(), Request: r.ID, Tool: r.Tool, InputSchema: string(r.InputSchema), Approval: r.Approval, External: r.External,
		request: r, call: c, answer: make(chan runtime.Decision, 1),
	}
	s.change(func() {
		var tool *runtime.Tool
		if s.current != nil {
			tool = s.current.byName[r.Tool]
		}
		if c != nil {
			p.Call, c.revision = c.id, s.version
			c.enter(paused)
			if c.name == r.Tool {
				tool = c.tool
			}
		}
		// The request of a tool inside an agent or a flow has no schema here. Its arguments are shown with the secrets masked that are known.
		args := r.Args
		if tool != nil {
			s.secrets.learn(tool.InputSchema, args)
			args, p.ArgsSchema, p.ResultSchema = tool.Mask(args), string(tool.InputSchema), string(tool.OutputSchema)
		}
		p.Args, p.Problem = maskJSON(args, s.secrets.mask()), s.secrets.mask()(r.Problem)
		s.pauses = append(s.pauses, p)
	})
	select {
	case decision := <-p.answer:
		return decision, nil
	case <-ctx.Done():
		s.change(func() { s.dropPause(p) })
		return runtime.Decision{}, ctx.Err()
	}
}

func (s *Server) dropPause(p *pause) {
	s.pauses = slices.DeleteFunc(s.pauses, func(other *pause) bool { return other == p })
}

// An answer is a decision as the page sends it. JSON is in strings, so that no number is rounded on the way.
type answer struct {
	Approve, Deny       bool
	Reason, Failure     string
	Args, Input, Result string
}

var errNoPause = errors.New("the call no longer waits for this")

func (s *Server) decide(id string, a answer) (err error) {
	for _, text := range []string{a.Args, a.Input, a.Result} {
		if text != "" && !json.Valid([]byte(text)) {
			return errors.New("the answer is not valid JSON")
		}
	}
	s.change(func() {
		i := slices.IndexFunc(s.pauses, func(p *pause) bool { return p.ID == id })
		if i < 0 {
			err = errNoPause
			return
		}
		p := s.pauses[i]
		decision := p.decision(a)
		if err = decision.Answers(p.request); err != nil {
			err = fmt.Errorf("the answer does not fit: %w", err)
			return
		}
		s.secrets.learn(p.request.InputSchema, decision.Input)
		s.secrets.learn(json.RawMessage(p.ArgsSchema), decision.Args)
		if c := p.call; c != nil {
			if p.Problem != "" && len(c.decisions) > 0 { // the last one was of no use
				c.decisions = c.decisions[:len(c.decisions)-1]
			}
			c.decisions, c.revision = append(c.decisions, decision), s.version
			c.enter(running)
		}
		s.dropPause(p)
		p.answer <- decision
	})
	return err
}

func (p *pause) decision(a answer) runtime.Decision {
	d := runtime.Decision{Approve: a.Approve, Deny: a.Deny, Reason: a.Reason, Failure: a.Failure, Input: json.RawMessage(cmp.Or(a.Input, "null"))}
	if a.Args != "" {
		d.Args = edit.Unmask(json.RawMessage(a.Args), json.RawMessage(p.Args), p.request.Args)
	}
	if a.Result != "" {
		d.Result = &runtime.Result{JSON: json.RawMessage(a.Result)}
	}
	return d.WithoutNulls()
}
