package runtime

import (
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// A Batch is the calls of one model turn, and how far each has come. It never changes:
// [Toolset.Resume] returns a new one. Store it with encoding/json, or with [Batch.Seal]
// if it passes through hands that you do not trust.
type Batch struct {
	id      string // set if it is paused
	scope   string
	expires time.Time
	process string // set if only the memory of this process can claim it
	entries []entry
}

type entry struct {
	Outcome
	requestID string
	schema    string      // the digest of the tool's schemas, while the call is unfinished
	pause     *pause      // nil for an unfinished call that waits behind a sequential one
	caller    valuePrints // who made the call, while it is unfinished
	finished  bool
	tool      *Tool // says which arguments are secret, if the call ended in this process
}

// An Outcome is how one call of a batch ended.
type Outcome struct {
	Call   Call
	Result Result
	// Err is nil or a [*CallError]. Its kind is [Pending] until the call has ended.
	Err error
	// Text is what the model reads, of the result or the error. It is empty only while the call is pending.
	Text string
	// ShowResult says to show Result to the user, and Stop to end the run, as the tool's policies ask after a success.
	ShowResult, Stop bool
}

// Outcomes returns one outcome for each call, in call order.
func (b *Batch) Outcomes() []Outcome {
	outcomes := make([]Outcome, len(b.entries))
	for i := range b.entries {
		outcomes[i] = b.entries[i].Outcome
	}
	return outcomes
}

// Paused reports whether any call waits for a decision.
func (b *Batch) Paused() bool { return b.id != "" }

// Requests returns what the paused calls wait for, in call order.
func (b *Batch) Requests() []Request {
	var requests []Request
	for i := range b.entries {
		if p := b.entries[i].pause; p != nil {
			requests = append(requests, p.requests...)
		}
	}
	return requests
}

// finish records the end of a call.
func (r *runner) finish(i int, result Result, err error) {
	e, tool := &r.entries[i], r.jobs[i].tool
	e.Result, e.Err, e.pause, e.caller, e.finished = result, err, nil, nil, true
	e.tool = tool
	if err != nil {
		e.Text = r.cut(tool, err.Error(), r.set.textLimit)
	} else {
		e.ShowResult, e.Stop = on(tool.Config.ShowResult), on(tool.Config.Stop)
		e.Text = r.successText(tool, result)
		if result.Partial != "" {
			e.Text += clip.PartNote(result.Partial)
		}
	}
	if e.Text == "" { // providers refuse an empty answer
		e.Text = "(empty)"
	}
}

func (r *runner) successText(tool *Tool, result Result) string {
	switch {
	case on(tool.Config.ShowResult):
		return "Done. The result was shown to the user."
	case tool.OutputSchema == nil && string(result.JSON) == "null":
		return r.cutResult(tool, "Done.", result.Media)
	}
	return r.cutResult(tool, tool.forModel(result).Text(), result.Media)
}
