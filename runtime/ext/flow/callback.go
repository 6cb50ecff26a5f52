package flow

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

var eventNames = []string{
	string(FlowStart), string(FlowEnd), string(FlowError), string(FlowAbort), string(TaskWait), string(TaskError), string(TaskMessage),
}

var theEvent = origin{about: "the event"}

// A listener is a [Callback] that has been checked.
type listener struct {
	tool   string
	set    *runtime.Toolset
	inputs *mapping
	whole  bool // the tool names no inputs and takes any, so it gets the event as it is
}

func (c *checker) callback(at string, cb Callback) {
	l := &listener{}
	if len(cb.Events) == 0 {
		c.errorf(at+".events", "want at least one event")
	}
	for i, kind := range cb.Events {
		if !slices.Contains(eventNames, string(kind)) {
			c.errorf(fmt.Sprintf("%s.events[%d]", at, i), "there is no event %q; %s", kind, nearest.Advice(string(kind), eventNames))
		} else if !slices.Contains(c.flow.listeners[kind], l) {
			c.flow.listeners[kind] = append(c.flow.listeners[kind], l)
		}
	}
	tool := c.tool(at, cb.Tool, cb.ToolName)
	if tool == nil {
		return
	}
	if tool.MayPause() {
		c.errorf(at+".tool", "%s may pause for a person or an external result, and nobody waits for a callback", tool.Name)
	}
	set, err := runtime.NewToolset([]*runtime.Tool{tool})
	c.report(at+".tool", err)
	takes, gives := shape.Read(tool.InputSchema), c.eventShape()
	if len(cb.InputMap) == 0 {
		cb.InputMap = bodyFrom(gives, takes)
	}
	l.tool, l.set, l.whole = tool.Name, set, len(cb.InputMap) == 0 && len(takes.Names()) == 0 && (takes == nil || takes.Open)
	l.inputs = c.mapping(at+".input_map", cb.InputMap, contract{shape: takes}, expression.Scope{
		Variables: map[string]*shape.Shape{"event": gives},
		Flow: func(name string) (*shape.Shape, error) {
			if name != "input" {
				return nil, errors.New("a callback sees only event and flow.input")
			}
			return c.flow.input.shape, nil
		},
	})
	c.sources(at, tool.Name, l.inputs, func(yield func(origin, *shape.Shape) bool) {
		_ = yield(theEvent, gives) && yield(flowInput, c.flow.input.shape)
	}, false)
}

// bodyFrom fills the request body of an OpenAPI operation as a tool's own inputs are filled:
// by name, or with the whole event if it names nothing.
func bodyFrom(event, takes *shape.Shape) (assignments []Assignment) {
	body, _ := takes.Property("body")
	if !takes.Lists("body") || !body.Is(shape.Object) {
		return nil
	}
	if len(body.Names()) == 0 && !body.Sealed {
		return []Assignment{{Target: "body", Expression: "event"}}
	}
	for _, name := range body.Names() {
		if event.Lists(name) {
			assignments = append(assignments, Assignment{Target: "body." + name, Expression: "event." + name})
		}
	}
	return assignments
}

func (c *checker) eventShape() *shape.Shape {
	text, output := shape.Of(shape.String), c.flow.output.shape
	if output == nil {
		output = c.flow.root.output
	}
	return shape.Record(map[string]*shape.Shape{
		"event": text, "flow": text, "run_id": text, "node": text, "message": text,
		"input": c.flow.input.shape, "output": output, "request_ids": shape.ListOf(text),
	})
}

type event struct {
	kind          Event
	path, message string
	output        any
	requests      []runtime.Request
}

// eventData is an event as a callback sees it. It is a [source].
type eventData map[string]any

func (e eventData) variables([]string) map[string]any {
	return map[string]any{"event": map[string]any(e), "flow": map[string]any{"input": e["input"]}}
}

func (e eventData) offers(yield func(origin, any) bool) {
	_ = yield(theEvent, map[string]any(e)) && yield(flowInput, e["input"])
}

// announce gives send a notice for each callback that listens for the event.
func (f *Flow) announce(run driver.Header, input any, e event, send func(callback.Notice)) {
	listeners := f.listeners[e.kind]
	if listeners == nil {
		return
	}
	ids := []any{}
	for _, r := range e.requests {
		ids = append(ids, r.ID)
	}
	data := eventData{
		"event": string(e.kind), "flow": f.name, "run_id": run.ID, "node": e.path, "message": e.message,
		"input": input, "output": e.output, "request_ids": ids,
	}
	for _, l := range listeners {
		notice := callback.Notice{Tools: l.set, Scope: run.Scope, Caller: run.Beginner(), Call: runtime.Call{ID: run.Key() + "/" + path.Join(e.path, string(e.kind)), Name: l.tool}}
		object := map[string]any(data)
		if !l.whole {
			object, _, notice.Err = l.inputs.build(data)
		}
		if notice.Err == nil {
			notice.Call.Args, notice.Err = expression.Encode(object)
		}
		send(notice)
	}
}
