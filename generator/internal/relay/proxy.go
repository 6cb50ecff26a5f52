package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/relay/driver"
	"github.com/toolgen-dev/toolgen/runtime"
)

// proxy returns a tool that has the child run the real one. The child validates, gates, times,
// retries and caches, so the proxy has only the policies that concern a batch or the host.
func proxy(s *source, d driver.Definition) *runtime.Tool {
	code := runtime.Binding[[]byte]{
		Decode: func(args []byte, _ bool) ([]byte, error) { return args, nil },
		Run: func(ctx context.Context, args []byte) (runtime.Result, error) {
			c, err := s.running(ctx)
			if err != nil {
				return runtime.Result{}, err
			}
			return c.relay(runtime.ContextOf(ctx), d.Name, args)
		},
	}
	config := runtime.Config{Timeout: new(time.Duration(0)), Retries: new(0)}
	for _, p := range runtime.Policies() {
		if value := d.Policies[p.Key]; value != "" {
			_ = p.Set(&config, value) // Get spelled it
		}
	}
	return runtime.Bind(runtime.Tool{
		Name: d.Name, Title: d.Title, Description: d.Description,
		InputSchema: d.InputSchema, OutputSchema: d.OutputSchema, Examples: d.Examples,
		TakesContext: d.TakesContext, MaySuspend: d.MayPause,
		Config: config,
	}, code)
}

// A suspension is what a proxy keeps while the real call is paused.
type suspension struct {
	Batch    []byte
	Refusals int // of decisions, in a row
}

// maxRefusals ends a call whose approver keeps giving answers that cannot be used, as the runtime does.
const maxRefusals = 3

func (c *child) relay(ctx *runtime.Context, tool string, args []byte) (runtime.Result, error) {
	command := driver.Command{Scope: runtime.ScopeOf(ctx), CallID: ctx.CallID, Tool: tool, Args: args}
	if caller := runtime.CallerOf(ctx); !caller.IsZero() {
		var err error
		if command.Caller, err = json.Marshal(caller); err != nil {
			return runtime.Result{}, err
		}
	}
	var prior suspension
	state, decisions := ctx.Resumed()
	if state != nil {
		if err := json.Unmarshal(state, &prior); err != nil {
			return runtime.Result{}, err
		}
		command.Args, command.Control = nil, &driver.Control{Paused: prior.Batch, Decisions: decisions}
	}
	reply, err := c.exchange(ctx, command)
	switch d := reply.Details; {
	case err != nil:
		return runtime.Result{}, err
	case d == nil:
		return runtime.Result{JSON: reply.JSON}, nil
	case d.Failure != nil:
		return runtime.Result{}, errorOf(d.Failure)
	case d.Paused != nil:
		return runtime.Result{}, suspend(d, runtime.Refusals(prior.Refusals, decisions, d.Requests))
	default:
		return runtime.Result{JSON: reply.JSON, Media: d.Media, Partial: d.Partial}, nil
	}
}

func suspend(reply *driver.Details, refusals int) error {
	if refusals == maxRefusals {
		i := slices.IndexFunc(reply.Requests, func(r runtime.Request) bool { return r.Problem != "" })
		return fmt.Errorf("the call got no decision that could be used: %s", reply.Requests[i].Problem)
	}
	state, err := json.Marshal(suspension{reply.Paused, refusals})
	if err != nil {
		return err
	}
	return runtime.Suspend(state, reply.Requests...)
}

var marks = map[runtime.Mark]func(error) error{
	runtime.MarkTransient: runtime.Transient,
	runtime.MarkPermanent: runtime.Permanent,
	runtime.MarkHint:      runtime.Hint,
	runtime.MarkFatal:     runtime.Fatal,
}

func errorOf(f *driver.Failure) error {
	err := errors.New(f.Text)
	if mark := marks[f.Mark]; mark != nil {
		err = mark(err)
	}
	failed := &runtime.CallError{Kind: f.Kind, Err: err, Stack: f.Stack}
	if f.Kind == runtime.Panic {
		failed.Value = f.Panic
	}
	return failed
}
