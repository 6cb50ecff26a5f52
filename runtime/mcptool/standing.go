package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// The statuses of a task. Only the wire has failedStatus, as the generations differ on which results it stands for.
const (
	working       = "working"
	inputRequired = "input_required"
	completed     = "completed"
	cancelled     = "cancelled"
	failedStatus  = "failed"
)

// A standing is how far a task has come.
type standing struct {
	*task
	status string
	// waitsFor is what the call needs from someone other than the client's user, if it needs nothing from them.
	waitsFor string

	batch    *runtime.Batch
	requests map[string]runtime.Request // those for the client's user, by their keys
}

// look returns how a task stands, after starting whatever it can go on with.
func (c *call) look(ctx context.Context, t *task) (*standing, error) {
	s, err := c.standingOf(ctx, t)
	if err != nil || s.status != inputRequired || len(t.Answers) == 0 {
		return s, err
	}
	if err := c.takeAnswers(ctx, s); err != nil {
		return nil, err
	}
	if t, err = c.tasks.get(ctx, t.ID); err != nil {
		return nil, err
	}
	return c.standingOf(ctx, t)
}

func (c *call) standingOf(ctx context.Context, t *task) (*standing, error) {
	s := &standing{task: t, status: working, requests: map[string]runtime.Request{}}
	switch {
	case t.Cancelled:
		s.status = cancelled
	case t.Result != nil:
		s.status = completed
	case t.isRunning():
	case t.Work != "":
		return c.standingOfWork(ctx, s)
	case t.Batch != nil:
		if _, err := c.questions(ctx, t.Batch.Requests()); err != nil {
			return c.end(ctx, t, func(t *task) { t.fail(c.refusal(err)) })
		}
		s.batch = t.Batch
		for _, r := range t.Batch.Requests() {
			s.ask(digest(fmt.Sprintf("%q %q %q %q", r.ID, r.Tool, r.Args, r.InputSchema)), r)
		}
	}
	return s, nil
}

// ask adds a request under a key that no other request has, nor this one once it has been answered.
func (s *standing) ask(name string, r runtime.Request) {
	r.Problem = cmp.Or(r.Problem, s.Problem)
	s.status, s.requests[fmt.Sprintf("%s.%d", name, s.Answered[name])] = inputRequired, r
}

func (c *call) end(ctx context.Context, t *task, change func(*task)) (*standing, error) {
	t, err := c.tasks.update(ctx, t.ID, func(t *task) {
		if !t.isRunning() { // or its runner has more to say
			change(t)
		}
	})
	if err != nil {
		return nil, err
	}
	return c.standingOf(ctx, t)
}

func (c *call) standingOfWork(ctx context.Context, s *standing) (*standing, error) {
	st := c.tasks.kept
	// The batch is read first. If it is then an earlier pause than that of the requests, Resume refuses it.
	batch, err := st.PausedBatch(ctx, s.Work)
	if err != nil {
		return nil, err
	}
	work, err := st.Work(ctx, s.Work)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return c.endAs(ctx, s.task, &store.Work{})
	case err != nil:
		return nil, err
	case work.State == store.Done || work.State == store.Failed:
		return c.endAs(ctx, s.task, work)
	case len(work.Requests) == 0: // it was cut off, decided in a process that lacks the tool, or has expired
		c.continueWork(ctx, work.ID)
		return s, nil
	}
	s.batch = batch
	for _, r := range work.Requests {
		if waitsFor := c.waitsFor(ctx, r, s.NotAllowed); waitsFor != "" {
			s.waitsFor = fmt.Sprintf("%s (request %s)", waitsFor, r.ID)
		} else if batch != nil {
			inner := r.Request
			inner.ID = r.Call
			s.ask(r.ID, inner)
		}
	}
	if s.status == inputRequired {
		s.waitsFor = ""
	}
	return s, nil
}

// continueWork does for one piece of work what [store.Store.Serve] does, which the host may not run.
func (c *call) continueWork(ctx context.Context, id string) {
	if _, busy := c.continuing.LoadOrStore(id, true); busy {
		return
	}
	c.inBackground(ctx, func(ctx context.Context) {
		defer c.continuing.Delete(id)
		if _, err := c.tasks.kept.Continue(ctx, id); err != nil && !errors.Is(err, store.ErrHeld) && ctx.Err() == nil {
			c.logger.WarnContext(ctx, "a task could not go on", "tool", c.tool.Name, "error", masked(err))
		}
	})
}

// waitsFor returns what a request needs from someone else, or "" if the client's user can and may answer it.
func (c *call) waitsFor(ctx context.Context, r store.Request, notAllowed bool) string {
	_, noForm := newForm(r.InputSchema)
	switch {
	case r.IsInquiry():
		return "someone to check whether it took effect, as the server stopped while it ran"
	case r.External:
		return "its result, which comes from outside the server"
	case !notAllowed && noForm == nil && c.canAsk() &&
		c.tasks.kept.MayDecide(ctx, r, runtime.Decision{ID: r.ID, By: callerName(ctx), Approve: r.Approval}) == nil:
		return ""
	case r.Approval && !c.canAsk():
		return "someone's approval, as this client has no form elicitation"
	case r.Approval:
		return "someone's approval"
	case !c.canAsk():
		return "someone's input, as this client has no form elicitation"
	}
	return "input that this client cannot give"
}

// endAs gives a task the outcome of its work, which has ended or is not in the store.
func (c *call) endAs(ctx context.Context, t *task, work *store.Work) (*standing, error) {
	whole, err := c.tasks.kept.WholeResults(ctx, runtime.ScopeOf(ctx), t.Work)
	if err != nil {
		return nil, err
	}
	return c.end(ctx, t, func(t *task) {
		switch {
		case len(whole) == 1:
			t.Result = &whole[0]
		case len(work.Results) == 1 && work.Results[0].Kind != "":
			t.fail(work.Results[0].Text)
		case len(work.Results) == 1:
			t.fail(t.Tool + ": the call succeeded, so do not make it again, but the server has only this text of its result: " + work.Output)
		case work.Error != "":
			t.fail(t.Tool + ": the call has no result: " + work.Error)
		default:
			t.fail(t.Tool + ": the server has no record of the call: it stopped before the call began, or the record has been pruned")
		}
	})
}

// answer stores the answers to a task's open questions, and returns how it then stands. It ignores any others.
func (c *call) answer(ctx context.Context, t *task, answers map[string]*mcp.ElicitResult) (*standing, error) {
	s, err := c.standingOf(ctx, t)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(answers, func(key string, _ *mcp.ElicitResult) bool {
		_, asked := s.requests[key]
		return !asked && !slices.Contains(s.Open, key)
	})
	if len(answers) == 0 {
		return s, nil
	}
	t, err = c.tasks.update(ctx, t.ID, func(t *task) {
		earlier := t.Answers
		t.Answers = maps.Clone(answers)
		maps.Copy(t.Answers, earlier)
	})
	if err != nil {
		return nil, err
	}
	return c.look(ctx, t)
}

// takeAnswers goes on with a task's stored answers, unless another request has just done so. It waits only for a quick step.
func (c *call) takeAnswers(ctx context.Context, s *standing) error {
	var answers mcp.InputResponseMap
	t, err := c.tasks.update(ctx, s.ID, func(t *task) {
		if answers = (mcp.InputResponseMap{}); t.isRunning() || !maps.Equal(t.Answered, s.Answered) {
			return
		}
		t.Open, t.Answered = nil, map[string]int{}
		maps.Copy(t.Answered, s.Answered)
		for key, r := range s.requests {
			if answer := t.Answers[key]; answer == nil {
				t.Open = append(t.Open, key)
			} else {
				name, _, _ := strings.Cut(key, ".")
				answers[keyOf(r)], t.Lease = answer, time.Now().Add(taskLease)
				t.Answered[name]++
			}
		}
		t.Answers = nil
	})
	if err != nil || len(answers) == 0 || t.hasEnded() {
		return err
	}
	last := round{batch: s.batch, requests: slices.Collect(maps.Values(s.requests)), refusals: t.Refusals}
	select {
	case <-c.attend(ctx, t.ID, c.start(ctx, func(ctx context.Context) (round, error) { return c.apply(ctx, last, answers) })):
	case <-time.After(slowCall):
	}
	return nil
}

// questionsOf returns the questions that a task has for the client's user, by their keys.
func (c *call) questionsOf(ctx context.Context, s *standing) (mcp.InputRequestMap, error) {
	questions := mcp.InputRequestMap{}
	for key, r := range s.requests {
		question, err := c.question(ctx, r)
		if err != nil {
			return nil, err
		}
		questions[key] = question
	}
	return questions, nil
}

// resultOf returns the answer to the call of a task that has ended.
func (c *call) resultOf(t *task) *mcp.CallToolResult {
	switch {
	case t.Cancelled:
		return failed(t.Tool + ": the call was cancelled; if it had started, it may have taken effect")
	case t.Result.Kind != "":
		return failed(t.Result.Text)
	}
	return c.success(runtime.Result{JSON: []byte(t.Result.JSON), Media: t.Result.Media, Partial: t.Result.Partial}, t.Result.Text)
}
