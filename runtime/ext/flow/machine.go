package flow

import (
	"cmp"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
)

// A machine is the interpreter that all engines share. It always begins at the start of the flow,
// and passes over the nodes that stored steps say have ended.
//
// Temporal replays it, so nothing that it asks of its executor may depend on the order of a map.
type machine struct {
	flow     *Flow
	run      driver.Header
	input    any
	executor driver.Executor
	stored   map[string]driver.Step

	queue    []func() // keeps the stack flat, however many nodes end at once
	working  int
	sleeping map[*visit]bool
	open     map[string]*visit // by the id of a request
	pauses   int
	end      *driver.End
}

func newMachine(f *Flow, run driver.Header, steps []driver.Step, executor driver.Executor) *machine {
	m := &machine{flow: f, run: run, input: decode(run.Input), executor: executor, stored: map[string]driver.Step{}, sleeping: map[*visit]bool{}, open: map[string]*visit{}}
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

// do runs work, and all that follows from it without the executor's help.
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
	if err == nil {
		if err = m.executor.Fits(output); err != nil {
			err = fmt.Errorf("the output is too large: %w", err)
		}
	}
	if err != nil {
		m.fail(err.Error())
		return
	}
	m.end = &driver.End{State: driver.Done, Output: output}
	m.announce(event{kind: FlowEnd, message: "the run has ended", output: value})
}

func (m *machine) fail(why string) {
	why = runtime.MaskCredentials(why)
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
	horizon := m.executor.Now().Add(driver.Soon)
	for v := range m.sleeping {
		if v.step.Until.Before(horizon) {
			return false
		}
	}
	return true
}

func (m *machine) announce(e event) {
	m.flow.announce(m.run, m.input, e, m.executor.Announce)
}

func (m *machine) newVisit(f *frame, n *node) *visit {
	path := f.prefix + n.name
	step := m.stored[path]
	delete(m.stored, path)
	step.Path, step.Title, step.State = path, n.title, cmp.Or(step.State, string(Running))
	return &visit{machine: m, view: view{f, n}, node: n, step: step, settled: len(step.Answers)}
}
