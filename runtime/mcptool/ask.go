package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const (
	// answerTimeout is how long the user has to answer.
	answerTimeout = 15 * time.Minute
	// maxRefusals ends a call whose user keeps giving answers that cannot be used, as the runtime does.
	maxRefusals = 3
)

// A round is a batch with what it waits for, and how often in a row the user's answers have been of no use.
type round struct {
	batch    *runtime.Batch
	requests []runtime.Request
	refusals int
}

// conclude returns the call's result, after putting to the user whatever the batch waits for. A client with a
// session is asked here and now. A stateless one gets the questions and the sealed batch, and calls again.
// With a store, whatever cannot be asked in that stateless way becomes a task.
func (c *call) conclude(ctx context.Context, r round, err error) (*mcp.CallToolResult, error) {
	for err == nil && r.batch.Paused() {
		if c.work != "" && (!c.stateless || c.needsOthers(ctx)) {
			return c.detach(ctx, false)
		}
		questions, unfit := c.questions(ctx, r.requests)
		if work := r.batch.Work(); unfit != nil && work != "" {
			return c.refuse(fmt.Errorf("%w; it is kept as work %s, and runs if the server's operator lets it, so do not make it again", unfit, work)), nil
		} else if unfit != nil {
			return c.refuse(unfit), nil
		}
		if c.stateless {
			return c.askStateless(ctx, r.batch, questions)
		}
		answers, unasked := c.elicit(ctx, questions)
		if unasked != nil {
			return c.refuse(fmt.Errorf("%w: %w", errNotAsked, unasked)), nil
		}
		r, err = c.apply(ctx, r, answers)
	}
	_, unusable := errors.AsType[stateError](err)
	switch {
	case err == nil:
		return c.result(ctx, r.batch.Outcomes()[0]), nil
	case c.work != "" && goesOnElsewhere(err):
		return c.detach(ctx, errors.Is(err, store.ErrNotAllowed))
	case unusable && c.req.Params.RequestState != "":
		return nil, invalidParams(fmt.Errorf("the requestState cannot be used, and nothing ran: %w", err))
	}
	return c.refuse(err), nil
}

// needsOthers reports whether the call's stored work waits for more than the client's user, or may have gone on without them.
func (c *call) needsOthers(ctx context.Context) bool {
	work, err := c.tasks.kept.Work(ctx, c.work)
	return err != nil || len(work.Requests) == 0 ||
		slices.ContainsFunc(work.Requests, func(r store.Request) bool { return c.waitsFor(ctx, r, false) != "" })
}

func (c *call) refuse(why error) *mcp.CallToolResult { return failed(c.refusal(why)) }

func (c *call) refusal(why error) string {
	return fmt.Sprintf("%s: the call was not carried out: %v", c.tool.Name, masked(why))
}

// keyOf names a request in the exchange with the client. Those of a suspended function keep the function's own ids.
func keyOf(r runtime.Request) string {
	steps := strings.Split(r.ID, "/")
	callID := steps[0] // which comes again for each process that relays the call
	return cmp.Or(strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == callID }), "/"), "user")
}

func (c *call) questions(ctx context.Context, requests []runtime.Request) (mcp.InputRequestMap, error) {
	questions := mcp.InputRequestMap{}
	for _, r := range requests {
		question, err := c.question(ctx, r)
		if err != nil {
			return nil, err
		}
		questions[keyOf(r)] = question
	}
	return questions, nil
}

func (c *call) question(ctx context.Context, r runtime.Request) (*mcp.ElicitParams, error) {
	switch {
	case r.External:
		return nil, errors.New("its result must come from the host, which needs a store for that; toolgen serve has none, so use toolcli with a toolset that has one")
	case !c.canAsk() && r.Approval:
		return nil, errors.New("it needs the user's approval, and this client cannot ask for that (it lacks form elicitation)")
	case !c.canAsk():
		return nil, errors.New("it needs the user's input, and this client cannot ask for that (it lacks form elicitation)")
	}
	f, err := newForm(r.InputSchema)
	if err != nil {
		return nil, err
	}
	return &mcp.ElicitParams{Message: c.message(ctx, r), RequestedSchema: f.schema()}, nil
}

func (c *call) canAsk() bool {
	client := c.req.ClientCapabilities()
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// message shows the arguments that will run.
func (c *call) message(ctx context.Context, r runtime.Request) string {
	// The request may come from a tool inside the one that was called, which the toolset does not know.
	if tool, err := c.set.Lookup(ctx, r.Tool); err == nil {
		r.Args = tool.Mask(r.Args)
	}
	message := r.Tool + " needs your input."
	if r.Approval {
		message = "Allow " + r.Tool + " to run?"
	}
	var args bytes.Buffer
	if json.Indent(&args, r.Args, "", "  ") == nil && args.String() != "{}" {
		message += "\n\n" + args.String()
	}
	if question := parse(r.InputSchema); question.Get("x-elicitation") != nil {
		message += "\n\nIts server asks: " + textOf(question.Get("description"))
	}
	if r.Problem != "" {
		message += "\n\nThe last answer could not be used: " + runtime.MaskCredentials(r.Problem)
	}
	return escapeInvisible(message)
}

// escapeInvisible spells out the characters by which a model's arguments could look like others, such as a change of direction.
func escapeInvisible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func (c *call) elicit(ctx context.Context, questions mcp.InputRequestMap) (mcp.InputResponseMap, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	answers := mcp.InputResponseMap{}
	for _, key := range slices.Sorted(maps.Keys(questions)) {
		answer, err := c.req.Session.Elicit(ctx, questions[key].(*mcp.ElicitParams))
		if err != nil {
			return nil, err
		}
		answers[key] = answer
	}
	return answers, nil
}

// apply resumes the batch with the user's answers, and returns the next round. A request with no answer stays open.
func (c *call) apply(ctx context.Context, last round, answers mcp.InputResponseMap) (round, error) {
	var decisions []runtime.Decision
	var problem error
	for _, r := range last.requests {
		if answer, ok := answers[keyOf(r)].(*mcp.ElicitResult); ok {
			decision, err := decide(r, answer)
			decision.By = callerName(ctx)
			decisions, problem = append(decisions, decision), cmp.Or(problem, err)
		}
	}
	var next round
	if problem == nil {
		next.batch, problem = c.resumeBatch(ctx, last.batch, decisions)
	}
	if c.work != "" && goesOnElsewhere(problem) {
		return round{}, problem
	}
	if next.batch != nil { // its outcome has any error too
		next.requests = next.batch.Requests()
	} else {
		next = round{batch: last.batch, requests: runtime.AskAgain(ctx, last.requests, decisions, problem)}
		if next.requests == nil || errors.Is(problem, runtime.ErrBatchForeign) { // here no other caller can take it over
			return round{}, stateError{problem}
		}
		if !slices.ContainsFunc(next.requests, func(r runtime.Request) bool { return r.InputSchema != nil }) {
			return round{}, problem // with no form, the user has nothing to correct
		}
	}
	if next.refusals = runtime.Refusals(last.refusals, decisions, next.requests); next.refusals == maxRefusals {
		i := slices.IndexFunc(next.requests, func(r runtime.Request) bool { return r.Problem != "" })
		return round{}, errors.New(next.requests[i].Problem)
	}
	return next, nil
}

func (c *call) resumeBatch(ctx context.Context, batch *runtime.Batch, decisions []runtime.Decision) (*runtime.Batch, error) {
	release, err := c.sequential.lock(ctx, c.tool)
	if err != nil {
		return nil, err
	}
	defer release()
	return c.set.Resume(ctx, batch, decisions...)
}

func decide(r runtime.Request, answer *mcp.ElicitResult) (runtime.Decision, error) {
	switch answer.Action {
	case "accept":
	case "decline":
		return runtime.Deny(r.ID, ""), nil
	default:
		return runtime.Deny(r.ID, "the question was dismissed"), nil
	}
	decision := runtime.Decision{ID: r.ID, Approve: r.Approval || r.InputSchema == nil}
	f, err := newForm(r.InputSchema)
	if err == nil && r.InputSchema != nil {
		decision.Input, err = f.read(answer.Content)
	}
	return decision, err
}
