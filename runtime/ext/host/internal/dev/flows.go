package dev

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/playground"
)

// mostRuns is how many runs the page lists.
const mostRuns = 100

// A startedRun is one that the page has started, or has found unfinished. The desk's lock guards it.
type startedRun struct {
	id, flow string
	busy     bool   // the engine has not returned
	refusal  string // why it did not begin, or go on
}

type (
	flowView struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Schema      string             `json:"schema"`
		Nodes       []flow.OutlineNode `json:"nodes"`
		Runs        []string           `json:"runs"` // the newest first
	}
	runView struct {
		ID     string      `json:"id"`
		State  flow.State  `json:"state"` // empty if it never began
		Steps  []flow.Step `json:"steps"`
		Output string      `json:"output,omitempty"`
		Error  string      `json:"error,omitempty"`
	}
)

func (d *desk) flowAPI(*playground.Server) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /all", route(d, d.viewFlows))
	mux.Handle("POST /runs", route(d, func(v *version, _ *http.Request, in struct{ Flow, Input string }) (string, error) {
		draft, err := v.Draft(in.Flow)
		if err != nil {
			return "", err
		}
		run := d.remember(newID(), in.Flow)
		d.drive(v, run, func() (*flow.Run, error) { return v.Engine().Run(d.life, draft, run.id, json.RawMessage(in.Input)) })
		return run.id, nil
	}))
	mux.Handle("GET /runs/{id}", route(d, d.viewRun))
	mux.Handle("POST /runs/{id}/retry", route(d, func(v *version, r *http.Request, _ none) (none, error) {
		run, draft, err := v.FindRun(d.life, r.PathValue("id"))
		if err == nil {
			d.drive(v, d.remember(run.ID, run.Flow), func() (*flow.Run, error) { return v.Engine().Retry(d.life, draft, run.ID) })
		}
		return none{}, err
	}))
	mux.Handle("POST /runs/{id}/abort", route(d, func(v *version, r *http.Request, _ none) (none, error) {
		_, draft, _ := v.FindRun(d.life, r.PathValue("id")) // a run can be aborted without its flow
		return none{}, v.Engine().Abort(d.life, draft, r.PathValue("id"))
	}))
	return mux
}

// remember returns the record of a run, which it adds if there is none.
func (d *desk) remember(id, flowName string) *startedRun {
	d.mu.Lock()
	defer d.mu.Unlock()
	if run := d.findRun(id); run != nil {
		return run
	}
	run := &startedRun{id: id, flow: flowName}
	d.runs = append(d.runs[max(0, len(d.runs)+1-mostRuns):], run)
	return run
}

func (d *desk) findRun(id string) *startedRun {
	if i := slices.IndexFunc(d.runs, func(run *startedRun) bool { return run.id == id }); i >= 0 {
		return d.runs[i]
	}
	return nil
}

func (d *desk) drive(v *version, run *startedRun, advance func() (*flow.Run, error)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	run.busy, run.refusal = true, ""
	d.background(v, func() {
		ended, err := advance()
		d.mu.Lock()
		defer d.mu.Unlock()
		if run.busy = false; ended == nil && !errors.Is(err, context.Canceled) {
			run.refusal = v.explain(err)
		}
	})
}

func (d *desk) viewFlows(v *version, _ *http.Request, _ none) ([]flowView, error) {
	unfinished, err := v.Engine().AllUnfinished(d.life)
	if err != nil {
		return nil, err
	}
	for _, listing := range unfinished {
		if listing.Scope == runtime.ScopeOf(d.life) {
			d.remember(listing.ID, listing.Flow)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	views := []flowView{}
	for _, name := range v.FlowNames() {
		draft, err := v.Draft(name)
		if err != nil {
			return nil, err
		}
		tool := draft.Tool(v.Engine())
		view := flowView{name, tool.Description, string(tool.InputSchema), draft.Outline(), []string{}}
		for _, run := range slices.Backward(d.runs) {
			if run.flow == name {
				view.Runs = append(view.Runs, run.id)
			}
		}
		views = append(views, view)
	}
	return views, nil
}

func (d *desk) viewRun(v *version, r *http.Request, _ none) (runView, error) {
	var started startedRun
	d.mu.Lock()
	if run := d.findRun(r.PathValue("id")); run != nil {
		started = *run
	}
	d.mu.Unlock()
	view := runView{ID: r.PathValue("id"), Steps: []flow.Step{}, Error: started.refusal}
	switch run, err := v.Engine().Status(d.life, view.ID); {
	case err == nil:
		view.State, view.Output = run.State, string(run.Output)
		if view.Error == "" {
			view.Error = runtime.MaskCredentials(run.Error)
		}
		for _, step := range run.Steps {
			step.Error = runtime.MaskCredentials(step.Error)
			view.Steps = append(view.Steps, step)
		}
	case !errors.Is(err, flow.ErrNoRun) || started.id == "":
		return view, err
	}
	if started.busy { // the store may not have heard yet
		view.State, view.Error = flow.Running, ""
	}
	return view, nil
}
