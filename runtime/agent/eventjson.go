package agent

import (
	"encoding/json"
	"math"

	"github.com/toolgen-dev/toolgen/runtime"
)

type (
	eventJSON struct {
		Type     EventType         `json:"type"`
		Agent    string            `json:"agent"`
		Parent   string            `json:"parent,omitempty"`
		Step     int               `json:"step"`
		Text     string            `json:"text,omitempty"`
		Usage    *runtime.Usage    `json:"usage,omitempty"`
		Call     *callJSON         `json:"call,omitempty"`
		Progress *progressJSON     `json:"progress,omitempty"`
		Outcome  *outcomeJSON      `json:"outcome,omitempty"`
		Requests []runtime.Request `json:"requests,omitempty"`
		Work     string            `json:"work,omitempty"`
	}
	callJSON struct {
		ID   string          `json:"id"`
		Tool string          `json:"tool"`
		Args json.RawMessage `json:"args"`
	}
	progressJSON struct {
		Done    float64 `json:"done"`
		Total   float64 `json:"total,omitempty"`
		Message string  `json:"message,omitempty"`
	}
	outcomeJSON struct {
		Text   string          `json:"text"`
		Error  runtime.Kind    `json:"error,omitempty"`
		Result *runtime.Result `json:"result,omitempty"`
	}
)

// MarshalJSON returns the event as one line, such as
//
//	{"type":"outcome","agent":"shop","step":1,"call":{"id":"c1","tool":"refund","args":{"order":7}},"outcome":{"text":"Done."}}
//
// Later releases may add types and keys, and change none. An outcome has its result only if that is for the user,
// by the policy show_result or stop, as any other may be large and have secret fields.
//
// Every event has type, agent and step. That of an agent which was called as a tool also has parent, such as
// "c1/c4". The other keys are:
//
//   - text, for the type text.
//   - usage, for the type usage, with input_tokens, cached_tokens and output_tokens.
//   - call, for the types call, start, progress and outcome, with id, tool and args. If the arguments are not JSON,
//     args is a string.
//   - progress, for the type progress, with done and perhaps total and message.
//   - outcome, for the type outcome, with the text that the model reads, the kind of any error in error, and
//     perhaps result.
//   - requests, for the type pause, with the ids that Resume takes. A stored run also has work.
func (e Event) MarshalJSON() ([]byte, error) {
	out := eventJSON{Type: e.Type, Agent: e.Agent, Parent: e.Parent, Step: e.Step, Text: e.Text, Usage: e.Usage, Requests: e.Requests, Work: e.Work}
	if o := e.Outcome; o != nil {
		e.Call, out.Outcome = &o.Call, &outcomeJSON{Text: o.Text, Error: runtime.KindOf(o.Err)}
		if o.ShowResult || o.Stop {
			out.Outcome.Result = &o.Result
		}
	}
	if call := e.Call; call != nil {
		out.Call = &callJSON{call.ID, call.Name, call.Args}
		if len(call.Args) == 0 {
			out.Call.Args = json.RawMessage(noArguments)
		} else if !json.Valid(call.Args) {
			out.Call.Args = runtime.TextResult(string(call.Args)).JSON
		}
	}
	if p := e.Progress; p != nil {
		out.Progress = &progressJSON{finite(p.Done), finite(p.Total), p.Message}
	}
	return json.Marshal(out)
}

// finite returns zero for a number that JSON lacks, such as a tool's share of nothing.
func finite(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}
