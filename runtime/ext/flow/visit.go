package flow

import (
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// An action is what one kind of node does.
type action interface {
	// start takes a visit on from its step, which has the decisions if there are any.
	// It leads, now or later, to one of the visit's succeed, fail, wait and sleep.
	start(v *visit)
}

// A visit is a node's turn in one frame.
type visit struct {
	machine *machine
	view
	node *node
	step driver.Step
	turn int // counts the machine's pauses, to keep their requests in order
	// settled is how many of the step's answers are past being refused.
	settled int
	// supplied is a result that a person has given, on its way to be checked.
	supplied driver.JSON
	// denied says that the node's failure is a denial.
	denied bool
}

func (v *visit) is(state State) bool { return v.step.State == string(state) }

func (v *visit) begin() {
	switch {
	case v.is(Failed) && v.node.handler.To == "", v.is(Paused) && v.step.Requests == nil:
		// The run ended here, or forgot its requests when it ended elsewhere, and is being retried.
		v.step.Error = ""
		v.restart()
	case v.is(Done) || v.is(Failed) || v.is(Skipped):
		v.leave()
	case !v.state(v.node).entered:
		v.end(driver.Step{State: string(Skipped)})
	case v.is(Paused):
		v.listen()
	case v.is(Sleeping):
		v.setAlarm()
	case v.step.Started:
		v.restart()
	default:
		v.node.action.start(v)
	}
}

// restart takes up a node that did not come to its end.
func (v *visit) restart() {
	v.step.Unknown, v.step.Started = v.step.Unknown || v.step.Started, false
	v.checkpoint(Running)
	v.node.action.start(v)
}

// checkpoint leaves out what a person has typed, which may be secret. After a crash they are asked again.
func (v *visit) checkpoint(state State) {
	v.step.State = string(state)
	step := v.step
	step.Decisions = slices.DeleteFunc(slices.Clone(step.Decisions), func(d runtime.Decision) bool { return d.Input != nil })
	v.machine.executor.Checkpoint(step)
}

func (v *visit) succeed(output driver.JSON) { v.end(driver.Step{State: string(Done), Output: output}) }

// give succeeds with a value that the machine has worked out, or fails.
func (v *visit) give(value any, err error) {
	var output driver.JSON
	if err == nil {
		output, err = contract{}.encode("output", value)
	}
	if err != nil {
		v.fail(err.Error())
		return
	}
	v.succeed(output)
}

func (v *visit) fail(cause string) {
	if message := v.node.handler.Message; message != "" {
		cause = fmt.Sprintf("%s (%s)", message, cause)
	}
	cause = runtime.MaskCredentials(cause)
	v.machine.announce(event{kind: TaskError, path: v.step.Path, message: cause})
	v.end(driver.Step{State: string(Failed), Error: cause, Unknown: v.step.Unknown, Inquiries: v.step.Inquiries})
}

func (v *visit) end(last driver.Step) {
	last.Path, last.Title, last.Retries, last.Answers = v.step.Path, v.step.Title, v.step.Retries, v.step.Answers
	v.step = last
	v.machine.executor.Checkpoint(last)
	v.leave()
}

// leave goes by the step alone, so a node that ended in another process leads the same way.
func (v *visit) leave() {
	state := v.state(v.node)
	taken := func(*edge) bool { return false }
	switch {
	case v.is(Failed) && v.node.handler.To == "":
		v.machine.fail(fmt.Sprintf("node %s: %s", v.step.Path, v.step.Error))
		v.machine.end.Denied = v.denied
		return
	case v.is(Failed):
		state.failure = v.step.Error
		taken = func(e *edge) bool { return e.kind == onFailure }
	case v.is(Done):
		state.done, state.output = true, decode(v.step.Output)
		taken = func(e *edge) bool { return e.kind == onSuccess }
		if chosen, ok := state.output.(string); ok && v.node.kind == "branch" {
			taken = func(e *edge) bool { return e.kind == onCase && e.to.name == chosen }
		}
	}
	v.machine.leave(v.frame, v.node, taken)
}

// wait pauses the visit until one of the requests is answered.
func (v *visit) wait(paused driver.JSON, requests ...runtime.Request) {
	v.step.Paused, v.step.Decisions, v.step.Error = paused, nil, ""
	// A call has begun unless it waits for leave to.
	v.step.Started = requests[0].ID != v.step.Path || requests[0].External
	v.pause(requests...)
}

func (v *visit) pause(requests ...runtime.Request) {
	for _, r := range requests {
		if err := v.machine.executor.Fits(driver.JSON(r.Args)); err != nil {
			v.fail("the request is too large: " + err.Error())
			return
		}
	}
	v.settle(requests)
	v.step.Requests = requests
	v.checkpoint(Paused)
	v.listen()
	v.machine.announce(event{kind: TaskWait, path: v.step.Path, message: v.step.Path + " waits for a decision", requests: requests})
}

func (v *visit) listen() {
	v.machine.pauses++
	v.turn = v.machine.pauses
	for _, r := range v.step.Requests {
		v.machine.open[r.ID] = v
	}
}

func (v *visit) wake(decisions []runtime.Decision) {
	for _, r := range v.step.Requests {
		delete(v.machine.open, r.ID)
	}
	for _, d := range decisions {
		v.step.Answers = append(v.step.Answers, driver.Answer{Request: d.ID, Kind: AnswerOf(d).Kind})
	}
	if c, ok := v.node.action.(*call); ok && v.step.Unknown {
		c.resolve(v, decisions[0])
		return
	}
	v.step.Decisions, v.step.Started = decisions, false
	v.checkpoint(Running)
	v.node.action.start(v)
}

// settle takes the answers that have just been refused out of the record.
func (v *visit) settle(requests []runtime.Request) {
	fresh := slices.DeleteFunc(slices.Clone(v.step.Answers[v.settled:]), func(a driver.Answer) bool {
		return slices.ContainsFunc(requests, func(r runtime.Request) bool { return r.ID == a.Request && r.Problem != "" })
	})
	v.step.Answers = slices.Concat(v.step.Answers[:v.settled], fresh)
	v.settled = len(v.step.Answers)
}

// sleep starts the action again after a while.
func (v *visit) sleep(duration time.Duration) {
	v.step.Until = v.machine.executor.Now().Add(duration).UTC()
	v.checkpoint(Sleeping)
	v.setAlarm()
}

func (v *visit) setAlarm() {
	m := v.machine
	m.sleeping[v] = true
	m.executor.Sleep(v.step.Until, func() {
		delete(m.sleeping, v)
		m.do(func() { v.node.action.start(v) })
	})
}

// perform has the executor do a task, and goes on with its result.
func (v *visit) perform(task driver.Task, then func(driver.Result)) {
	m := v.machine
	task.Run, task.Node, task.Path, task.Retries = m.run, v.node.name, v.step.Path, v.step.Retries
	if task.Input = m.input; m.flow.listeners[TaskMessage] == nil { // the only use that a task has for it
		task.Run.Input = ""
	}
	m.working++
	m.executor.Perform(task, func(result driver.Result) {
		m.working--
		m.do(func() { then(result) })
	})
}

// descend runs the node's body once.
func (v *visit) descend(index int, item any, then func(*frame)) {
	prefix := fmt.Sprintf("%s[%d].", v.step.Path, index)
	v.machine.enter(&frame{graph: v.node.inner, outer: v.frame, prefix: prefix, index: index, item: item, then: then})
}
