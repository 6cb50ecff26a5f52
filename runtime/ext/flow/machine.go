package flow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

// soon is how near its deadline a timer keeps a run with open requests from resting.
const soon = 5 * time.Second

// A machine is the interpreter that all engines share. It always begins at the start of the flow,
// and passes over the nodes that stored steps say have ended.
//
// Temporal replays it, so nothing that it asks of its world may depend on the order of a map.
type machine struct {
	flow   *Flow
	run    driver.Header
	input  any
	world  driver.World
	stored map[string]driver.Step

	queue    []func() // keeps the stack flat, however many nodes end at once
	working  int
	sleeping map[*visit]bool
	open     map[string]*visit // by the id of a request
	end      *driver.End
}

func newMachine(f *Flow, run driver.Header, steps []driver.Step, world driver.World) *machine {
	m := &machine{flow: f, run: run, input: decode(run.Input), world: world, stored: map[string]driver.Step{}, sleeping: map[*visit]bool{}, open: map[string]*visit{}}
	for _, step := range steps {
		m.stored[step.Path] = step
	}
	return m
}

// decode reads JSON that has been validated before.
func decode(data driver.JSON) any {
	value, _ := expression.Decode([]byte(data))
	return value
}

// do runs work, and all that follows from it without the world's help.
func (m *machine) do(work func()) {
	for m.later(work); len(m.queue) > 0 && m.end == nil; {
		work, m.queue = m.queue[0], m.queue[1:]
		work()
	}
}

func (m *machine) later(work func()) { m.queue = append(m.queue, work) }

func (m *machine) Start() {
	if len(m.stored) == 0 {
		m.announce(event{kind: FlowStart, message: "the run has started"})
	}
	m.do(func() { m.enter(&frame{graph: m.flow.root, then: m.conclude}) })
}

func (m *machine) enter(f *frame) {
	f.input, f.states, f.left = m.input, make(map[*node]*nodeState, len(f.graph.nodes)), len(f.graph.nodes)
	m.follow(f, f.graph.start, func(*edge) bool { return true })
}

// leave goes on from a node that has ended.
func (m *machine) leave(f *frame, n *node, taken func(*edge) bool) {
	m.follow(f, n, taken)
	if f.left--; f.left == 0 {
		m.later(func() { f.then(f) })
	}
}

func (m *machine) follow(f *frame, n *node, taken func(*edge) bool) {
	for _, e := range n.out {
		state := f.state(e.to)
		state.entered = state.entered || taken(e)
		if state.arrived++; state.arrived == len(e.to.in) && e.to != f.graph.finish {
			m.later(m.newVisit(f, e.to).begin)
		}
	}
}

func (m *machine) conclude(root *frame) {
	value, err := root.output()
	var output driver.JSON
	if err == nil {
		output, err = m.flow.output.encode("output", value)
	}
	if err != nil {
		m.fail(err.Error())
		return
	}
	m.end = &driver.End{State: driver.Done, Output: output}
	m.announce(event{kind: FlowEnd, message: "the run has ended", output: value})
}

// encode returns a value as JSON, if it fits.
func (c contract) encode(what string, value any) (driver.JSON, error) {
	data, err := expression.Encode(value)
	if err == nil {
		err = c.schema.Validate(data)
	}
	if err != nil {
		return "", fmt.Errorf("invalid %s: %w", what, err)
	}
	return driver.JSON(data), nil
}

func (m *machine) fail(why string) {
	m.end = &driver.End{State: driver.Failed, Error: why}
	m.announce(event{kind: FlowError, message: why})
}

func (m *machine) Abort() {
	if m.end == nil {
		m.end = &driver.End{State: driver.Aborted, Error: "the run was aborted"}
		m.announce(event{kind: FlowAbort, message: m.end.Error})
	}
}

func (m *machine) End() *driver.End { return m.end }

func (m *machine) Resting() bool {
	if m.end != nil || m.working > 0 || len(m.open) == 0 {
		return m.end != nil
	}
	horizon := m.world.Now().Add(soon)
	for v := range m.sleeping {
		if v.step.Until.Before(horizon) {
			return false
		}
	}
	return true
}

func (m *machine) Check(decisions []runtime.Decision) error {
	seen := map[string]bool{}
	for _, d := range decisions {
		switch {
		case m.end != nil:
			return driver.ErrEnded
		case m.open[d.ID] == nil:
			return fmt.Errorf("no open request has the id %q; %s", d.ID, shape.Advice(d.ID, slices.Sorted(maps.Keys(m.open))))
		case seen[d.ID]:
			return fmt.Errorf("there are two decisions for %q", d.ID)
		}
		seen[d.ID] = true
	}
	return nil
}

func (m *machine) Decide(decisions []runtime.Decision) {
	var visits []*visit
	own := map[*visit][]runtime.Decision{}
	for _, d := range decisions {
		if d = withoutNulls(d); isEmpty(d) {
			continue
		}
		v := m.open[d.ID]
		if own[v] == nil {
			visits = append(visits, v)
		}
		own[v] = append(own[v], d)
	}
	m.do(func() {
		for _, v := range visits {
			m.later(func() { v.wake(own[v]) })
		}
	})
}

// withoutNulls takes null as not given, as the runtime does.
func withoutNulls(d runtime.Decision) runtime.Decision {
	for _, value := range []*json.RawMessage{&d.Args, &d.Input} {
		if text := bytes.TrimSpace(*value); len(text) == 0 || string(text) == "null" {
			*value = nil
		}
	}
	return d
}

// isEmpty reports whether d leaves its request open.
func isEmpty(d runtime.Decision) bool {
	return !d.Approve && !d.Deny && d.Args == nil && d.Input == nil && d.Result == nil && d.Failure == ""
}

func (m *machine) announce(e event) {
	m.flow.announce(m.run, m.input, e, m.world.Announce)
}

func (m *machine) newVisit(f *frame, n *node) *visit {
	path := f.prefix + n.name
	step := m.stored[path]
	delete(m.stored, path)
	step.Path, step.Title, step.State = path, n.title, cmp.Or(step.State, string(Running))
	return &visit{machine: m, view: view{f, n.earlier}, node: n, step: step}
}
