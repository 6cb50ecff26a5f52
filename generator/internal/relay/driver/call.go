package driver

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/toolgen-dev/toolgen/runtime"
)

func (d *Driver) handle(ctx context.Context, set *runtime.Toolset, command Command) {
	ctx = runtime.WithProgress(runtime.WithScope(ctx, command.Scope), func(p runtime.Progress) {
		_ = d.out.Reply(Reply{ID: command.ID, Details: &Details{Progress: &p}}) // a report may be lost
	})
	if d.options != nil {
		ctx = context.WithValue(ctx, commandKey{}, command.ID)
	}
	value, details := d.run(ctx, set, command)
	if err := d.out.Reply(Reply{command.ID, value, details}); err != nil {
		_ = d.out.Reply(Reply{ID: command.ID, Details: failed(err)}) // fails only if the parent has gone
	}
}

func (d *Driver) run(ctx context.Context, set *runtime.Toolset, command Command) (value []byte, _ *Details) {
	ctx, err := d.forCaller(ctx, command)
	if err != nil {
		return nil, failed(err)
	}
	resume := command.Control
	if resume == nil {
		batch, _ := set.Run(ctx, []runtime.Call{{ID: command.CallID, Name: command.Tool, Args: command.Args}}) // the outcome has the error too
		return report(batch)
	}
	var paused runtime.Batch
	if err := json.Unmarshal(resume.Paused, &paused); err != nil {
		return nil, failed(err)
	}
	// The batch was inside one of the parent's, which that has claimed. Another child may have paused it, before a restart or on another replica.
	batch, err := set.Resume(runtime.Claimed(ctx, resume.Paused), &paused, resume.Decisions...)
	if batch != nil {
		return report(batch)
	}
	if again := runtime.AskAgain(ctx, paused.Requests(), resume.Decisions, err); again != nil {
		return nil, &Details{Paused: resume.Paused, Requests: again}
	}
	return nil, failed(err)
}

func report(batch *runtime.Batch) (value []byte, _ *Details) {
	if batch.Paused() {
		stored, err := json.Marshal(batch)
		if err != nil {
			return nil, failed(err)
		}
		return nil, &Details{Paused: stored, Requests: batch.Requests()}
	}
	outcome := batch.Outcomes()[0]
	switch result := outcome.Result; {
	case outcome.Err != nil:
		return nil, failed(outcome.Err)
	case result.Media != nil || result.Partial != "":
		return result.JSON, &Details{Media: result.Media, Partial: result.Partial}
	default:
		return result.JSON, nil
	}
}

func failed(err error) *Details {
	f := &Failure{Kind: runtime.KindOf(err), Mark: runtime.MarkOf(err), Text: err.Error()}
	if call, ok := errors.AsType[*runtime.CallError](err); ok && call.Err != nil {
		f.Text, f.Panic, f.Stack = call.Err.Error(), call.PanicText(), call.Stack // the parent adds the tool's name again
	}
	return &Details{Failure: f}
}
