package flow

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// maxRefusals keeps an approver that gives the same useless answer from being asked for ever.
const maxRefusals = 3

// An asker puts a run's requests to the context's approver.
type asker struct {
	run      driver.Header
	last     []runtime.Decision
	refusals int
	err      error // why it stopped asking
}

func (a *asker) answer(ctx context.Context, requests []runtime.Request) []runtime.Decision {
	if a.refusals = refusals(a.refusals, a.last, requests); a.refusals == maxRefusals {
		return nil
	}
	a.last, a.err = ask(ctx, a.run, requests)
	return a.last
}

// refusals counts how often in a row decisions have been of no use, given the requests that followed the last.
func refusals(before int, decisions []runtime.Decision, requests []runtime.Request) int {
	for _, request := range requests {
		if request.Problem != "" && slices.ContainsFunc(decisions, func(d runtime.Decision) bool { return d.ID == request.ID }) {
			return before + 1
		}
	}
	return 0
}

// ask returns the answers of the context's approver, if any, to a run's requests. It sees their ids after the run's.
// Only a call can reach the approver, so one is made that does nothing else.
func ask(ctx context.Context, run driver.Header, requests []runtime.Request) (decisions []runtime.Decision, err error) {
	relay := runtime.NewTool(runtime.Tool{Name: run.Flow, Config: runtime.Config{Timeout: new(time.Duration(0))}}, nil,
		func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			state, answers := runtime.ContextOf(ctx).Resumed()
			if state == nil {
				return runtime.Result{}, runtime.Suspend(nil, requests...)
			}
			data, err := json.Marshal(answers)
			return runtime.Result{JSON: data}, err
		})
	set, err := runtime.NewToolset([]*runtime.Tool{relay})
	if err != nil {
		return nil, err
	}
	batch, err := set.Run(ctx, []runtime.Call{{ID: run.ID, Name: run.Flow}})
	if err != nil || batch.Paused() {
		return nil, err
	}
	outcome := batch.Outcomes()[0]
	if outcome.Err != nil {
		return nil, cause(outcome.Err)
	}
	err = json.Unmarshal(outcome.Result.JSON, &decisions)
	return decisions, err
}
