// Package bridgetest is the suite that every framework adapter must pass, in its framework's own agent loop.
package bridgetest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Framework runs an agent that has the tools of a toolset. Each function builds all anew, as another process would.
type Framework struct {
	// Run returns nil if the agent has answered.
	Run func(ctx context.Context, set *runtime.Toolset, model *Model) (*Pause, error)
	// Resume is nil if the framework has no interrupts.
	Resume func(ctx context.Context, set *runtime.Toolset, model *Model, stored []byte, decisions ...runtime.Decision) (*Pause, error)
}

// A Pause is an interrupted run.
type Pause struct {
	Stored   []byte
	Requests []runtime.Request
}

// A Model makes the calls of its script, a turn at a time, and then answers. It keeps what it was last sent.
type Model struct {
	Turns [][]runtime.Call

	Schemas map[string]string // by the tool's name
	Results map[string]Result // by the call's id
}

// A Result is what the model read of one call.
type Result struct {
	Text   string
	Images []string // in base64
}

// Script returns a model whose calls have the ids c1, c2 and so on. Each call is a tool's name, a space and the arguments.
func Script(turns ...[]string) *Model {
	model, count := &Model{}, 0
	for _, turn := range turns {
		var calls []runtime.Call
		for _, call := range turn {
			count++
			name, args, _ := strings.Cut(call, " ")
			calls = append(calls, runtime.Call{ID: fmt.Sprint("c", count), Name: name, Args: []byte(args)})
		}
		model.Turns = append(model.Turns, calls)
	}
	return model
}

// Calls returns the model of one turn.
func Calls(calls ...string) *Model { return Script(calls) }

// Reply notes a request, and returns the calls of the first turn that has no results in it. With none, the model answers.
func (m *Model) Reply(schemas map[string]any, results map[string]Result) []runtime.Call {
	m.Schemas, m.Results = map[string]string{}, results
	for name, schema := range schemas {
		m.Schemas[name] = string(Must(json.Marshal(schema)))
	}
	for _, turn := range m.Turns {
		if _, answered := results[turn[0].ID]; !answered {
			return turn
		}
	}
	return nil
}

// Must panics if err is set.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Run runs the suite.
func Run(t *testing.T, framework Framework) {
	t.Helper()
	suites := []map[string]func(*Rig){callCases}
	if framework.Resume != nil {
		suites = append(suites, pauseCases)
	}
	for _, cases := range suites {
		for name, run := range cases {
			t.Run(name, func(t *testing.T) { run(NewRig(t, framework)) })
		}
	}
}

// A Rig is one test's agent. Its requests come from the user ann, and the clerk is bob.
type Rig struct {
	*testing.T
	Framework
	Desk Desk
	Ctx  context.Context
	// Options are those of the toolset.
	Options []runtime.Option
	// Sequential adds the tool step to the toolset.
	Sequential bool
}

// NewRig returns a rig whose toolset has the default options.
func NewRig(t *testing.T, framework Framework) *Rig {
	return &Rig{T: t, Framework: framework, Ctx: runtime.Provide(runtime.WithScope(t.Context(), "ann"), Clerk("bob"))}
}

// Set returns a new toolset.
func (r *Rig) Set() *runtime.Toolset {
	tools := slices.Concat(Tools(), r.Desk.Tools())
	tools = slices.DeleteFunc(tools, func(tool *runtime.Tool) bool { return tool.Name == "step" && !r.Sequential })
	for _, tool := range tools {
		tool.MaySuspend = tool.Name == "move"
	}
	return Must(runtime.NewToolset(tools, r.Options...))
}

// Answers runs an agent that must come to its answer.
func (r *Rig) Answers(model *Model) *Model {
	r.Helper()
	if pause, err := r.Framework.Run(r.Ctx, r.Set(), model); pause != nil || err != nil {
		r.Fatalf("the run did not end: %v, %v", pause.waitsFor(), err)
	}
	return model
}

// Pauses runs an agent that must stop with this many requests.
func (r *Rig) Pauses(model *Model, requests int) *Pause {
	r.Helper()
	pause, err := r.Framework.Run(r.Ctx, r.Set(), model)
	if err != nil || len(pause.waitsFor()) != requests {
		r.Fatalf("want %d requests, got %v, %v", requests, pause.waitsFor(), err)
	}
	return pause
}

// Resumes goes on with a run, which must then have this many requests.
func (r *Rig) Resumes(model *Model, from *Pause, requests int, decisions ...runtime.Decision) *Pause {
	r.Helper()
	pause, err := r.Resume(r.Ctx, r.Set(), model, from.Stored, decisions...)
	if err != nil || len(pause.waitsFor()) != requests || requests == 0 && pause != nil {
		r.Fatalf("want %d requests, got %v, %v", requests, pause.waitsFor(), err)
	}
	return pause
}

func (p *Pause) waitsFor() []runtime.Request {
	if p == nil {
		return nil
	}
	return p.Requests
}

// Read checks that the result of a call had each of the texts.
func (r *Rig) Read(model *Model, id string, texts ...string) {
	r.Helper()
	for _, text := range texts {
		if got := model.Results[id].Text; !strings.Contains(got, text) {
			r.Errorf("for %s the model read %q, want %q in it", id, got, text)
		}
	}
}

// Wrote checks all that the tools have written, in order.
func (r *Rig) Wrote(want ...string) {
	r.Helper()
	if got := r.Desk.Writes(); !slices.Equal(got, want) {
		r.Errorf("the tools wrote %q, want %q", got, want)
	}
}
