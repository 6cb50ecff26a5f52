package mcptool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// This file answers a request for a task's result, which a client with no tasks makes without knowing it.

// taskState ends the request state that names a task, where another holds a sealed batch.
const taskState = ".task"

// detach makes a task of a call that waits in the store, and answers the request as its client can take that.
func (c *call) detach(ctx context.Context, notAllowed bool) (*mcp.CallToolResult, error) {
	t := c.newTask(time.Time{})
	t.NotAllowed, t.Repeat = notAllowed, c.repeatKey(ctx)
	if err := c.tasks.create(ctx, t); err != nil {
		return c.unknown(err), nil
	}
	if c.takesTasks() {
		return c.created(t), nil
	}
	return c.awaitCall(ctx, t, true), nil
}

// unknown answers a call that is in the store, when the store fails.
func (c *call) unknown(why error) *mcp.CallToolResult {
	return failed(fmt.Sprintf("%s: the call is kept as work %s and may yet run or have run, so do not make it again: %v", c.tool.Name, c.work, masked(why)))
}

func (c *call) awaitCall(ctx context.Context, t *task, began bool) *mcp.CallToolResult {
	result, err := c.await(ctx, t, position{Task: t.ID, Plain: true, Began: began})
	if err != nil {
		return c.unknown(err)
	}
	return result
}

// resumeTask goes on with the answers that a stateless client with no tasks has brought back.
func (c *call) resumeTask(ctx context.Context, t *task) *mcp.CallToolResult {
	answers := map[string]*mcp.ElicitResult{}
	for key, response := range c.req.Params.InputResponses {
		if answer, ok := response.(*mcp.ElicitResult); ok {
			answers[key] = answer
		}
	}
	s, err := c.answer(ctx, t, answers)
	if err != nil {
		return c.unknown(err)
	}
	return c.awaitCall(ctx, s.task, false)
}

// await returns a task's result once it has one, and meanwhile puts its questions to the user.
// A plain call does not wait for anyone else.
func (c *call) await(ctx context.Context, t *task, at position) (*mcp.CallToolResult, error) {
	via, asked := streamOf(ctx), time.Now()
	var broken, stopping <-chan struct{}
	if via != nil {
		via.mark(at, c.req)
		broken, stopping = via.life.Done(), backgroundOf(ctx).stopping.Done()
	}
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, slowCall) {
		s, err := c.look(ctx, t)
		switch {
		case err != nil:
		case s.hasEnded():
			return c.deliver(ctx, s.task, at), nil
		case at.Plain && s.waitsFor != "":
			return c.waits(ctx, s)
		case s.status != inputRequired:
			if asked = time.Now(); s.Progress != nil && c.report != nil {
				c.report(*s.Progress)
			}
		case c.stateless:
			questions, err := c.questionsOf(ctx, s)
			return &mcp.CallToolResult{InputRequests: questions, RequestState: t.ID + taskState}, err
		case at.Began && time.Since(asked) > answerTimeout:
			return c.giveUp(ctx, t, context.DeadlineExceeded)
		default:
			if key := slices.Min(slices.Collect(maps.Keys(s.requests))); key != at.Asked {
				at.Asked, asked, pause = key, time.Now(), time.Millisecond
				if err = c.put(ctx, s, at); at.Began && errors.Is(err, errNotAsked) && ctx.Err() == nil {
					return c.giveUp(ctx, t, err)
				}
			}
		}
		if err != nil && ctx.Err() == nil {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		case <-broken:
		case <-stopping:
			via.hangUp() // with no response, so that the client comes back for it
		}
		switch {
		case via != nil && via.life.Err() != nil:
			return nil, via.life.Err()
		case ctx.Err() != nil && at.Began && backgroundOf(ctx).stopping.Err() == nil:
			return c.giveUp(context.WithoutCancel(ctx), t, ctx.Err())
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		if t, err = c.tasks.get(context.WithoutCancel(ctx), t.ID); err != nil {
			return nil, err
		}
	}
}

var errNotAsked = errors.New("the user could not be asked")

// put sends a client with a session the question at.Asked. Through a stream, its answer may come to any replica.
func (c *call) put(ctx context.Context, s *standing, at position) error {
	question, err := c.question(ctx, s.requests[at.Asked])
	if err != nil {
		return err
	}
	if !at.Plain {
		question.Meta = related(s.ID)
	}
	if via := streamOf(ctx); via != nil {
		return via.ask(at, c.req, question)
	}
	answers, err := c.elicit(ctx, mcp.InputRequestMap{at.Asked: question})
	if err != nil {
		return fmt.Errorf("%w: %w", errNotAsked, err)
	}
	t, err := c.tasks.get(ctx, s.ID)
	if err == nil {
		_, err = c.answer(ctx, t, map[string]*mcp.ElicitResult{at.Asked: answers[at.Asked].(*mcp.ElicitResult)})
	}
	return err
}

// giveUp withdraws a plain call that nobody waits for any more, or whose user does not answer.
func (c *call) giveUp(ctx context.Context, t *task, why error) (*mcp.CallToolResult, error) {
	t, err := c.tasks.cancel(ctx, t.ID)
	switch {
	case err != nil:
		return nil, err
	case !t.Cancelled:
		return c.resultOf(t), nil
	case !errors.Is(why, errNotAsked):
		why = fmt.Errorf("%w: %w", errNotAsked, why)
	}
	return c.refuse(why), nil
}

func (c *call) deliver(ctx context.Context, t *task, at position) *mcp.CallToolResult {
	result := c.resultOf(t)
	if !at.Plain {
		result.Meta = related(t.ID)
	}
	c.forgetRepeat(ctx, t)
	return result
}

func related(id string) mcp.Meta { return mcp.Meta{metaRelated: map[string]string{"taskId": id}} }

// taskIn returns the task that a request state names.
func taskIn(state string) (id string, ok bool) { return strings.CutSuffix(state, taskState) }
