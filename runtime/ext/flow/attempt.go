package flow

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// attempt has the executor do a call's task. One that may write is first recorded as started.
func (c *call) attempt(v *visit, task driver.Task) {
	task.Unknown, task.Inquiries = v.step.Unknown, v.step.Inquiries
	task.Path = v.step.Path
	_, task.Agent = c.callee.(agentCallee)
	task.Supplied, v.supplied = v.supplied, ""
	if task.Idempotent = c.callee.idempotent(); !task.Idempotent {
		v.step.Started = true
		v.checkpoint(Running)
	}
	v.perform(task, func(result driver.Result) {
		v.step.Started, v.step.Unknown = false, result.Unknown
		switch {
		case result.Inquire:
			c.inquire(v, task, result)
		case result.Requests != nil:
			v.wait(result.Paused, result.Requests...)
		case result.Output != "":
			v.succeed(result.Output)
		default:
			c.failed(v, result)
		}
	})
}

// failed retries the call, if its result says so, or fails the visit.
func (c *call) failed(v *visit, result driver.Result) {
	if result.RetryIn == nil {
		v.denied = result.Denied
		v.fail(result.Error)
		return
	}
	v.machine.announce(event{kind: TaskError, path: v.step.Path, message: result.Error})
	v.keepOnlyApproval()
	v.step.Retries, v.step.Error = v.step.Retries+1, result.Error
	v.sleep(*result.RetryIn)
}

// keepOnlyApproval readies a call for another attempt. Its own approval covers that, as it does a tool's retries. Any other pause is over.
func (v *visit) keepOnlyApproval() {
	if d := v.step.Decisions; len(d) != 1 || d[0].ID != v.step.Path || d[0].Result != nil || d[0].Failure != "" {
		v.step.Paused, v.step.Decisions = "", nil
	}
	v.step.Requests = nil
}
