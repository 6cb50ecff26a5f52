package flow

import (
	"cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// inquire pauses at a call whose outcome is unknown. Each inquiry has an id of its own, so an answer that is sent twice counts once.
func (c *call) inquire(v *visit, task driver.Task, result driver.Result) {
	if result.Problem == "" {
		v.step.Inquiries++
		v.step.Error = "its outcome is unknown: " + result.Error
	}
	v.keepOnlyApproval()
	request := runtime.Inquiry(c.callee.describe(task), v.step.Inquiries)
	request.Problem = result.Problem
	v.pause(request)
}

// resolve acts on the answer to an inquiry.
func (c *call) resolve(v *visit, d runtime.Decision) {
	request := v.step.Requests[0]
	switch again, result, err := d.Verdict(); {
	case err != nil:
		request.Problem = err.Error()
		v.pause(request)
	case again:
		v.step.Unknown = false
		v.restart()
	case result != nil:
		v.supplied = driver.JSON(result)
		v.restart()
	default:
		v.denied = true
		v.fail(v.step.Error + "; the user failed it: " + cmp.Or(d.Reason, "no reason given"))
	}
}
