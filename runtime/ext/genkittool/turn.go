package genkittool

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"reflect"
	goruntime "runtime"
	"slices"
	"sync"
	"weak"

	"github.com/firebase/genkit/go/ai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// maxTries is how often in a row the model may call a tool that does not exist.
const maxTries = 3

// Middleware is an [ai.ModelMiddleware] that does two things which Genkit leaves out.
// Give it first. A middleware before it must keep the context, and may change the reply only in place:
// a call that it takes out of a copy would still run.
//
// It runs the calls of one turn as one batch, so that sequential tools keep the model's order, also across a pause.
// Without it, a sequential tool does not run, and fails Generate.
//
// And if the model calls a tool that the request lacks, it tells the model so and asks again, twice at most.
// No call of that turn runs. Without it, Genkit fails Generate.
//
// It also fails Generate if Genkit would run a tool of its own in place of the toolset's, as they have one name.
func (t *Tools) Middleware(next ai.ModelFunc) ai.ModelFunc {
	return func(ctx context.Context, request *ai.ModelRequest, cb ai.ModelStreamCallback) (*ai.ModelResponse, error) {
		if i := slices.IndexFunc(request.Tools, t.isShadowedBy); i >= 0 {
			return nil, fmt.Errorf("another tool named %s would run in place of the toolset's; remove it, or hide the toolset's with runtime.Filter", request.Tools[i].Name)
		}
		for try := 1; ; try++ {
			reply, err := next(ctx, request, cb)
			if err != nil {
				return reply, err
			}
			calls := reply.ToolRequests()
			for i, call := range calls {
				// On resuming, Genkit would give calls with one ref the same response.
				if call.Ref == "" || slices.ContainsFunc(calls[:i], func(c *ai.ToolRequest) bool { return c.Ref == call.Ref }) {
					call.Ref = rand.Text()
				}
			}
			correction, unknown := correct(calls, request.Tools)
			if correction == nil {
				return reply, t.expect(ctx, reply)
			}
			if try == maxTries {
				return nil, fmt.Errorf("the model goes on calling tools that do not exist, such as %.100q", unknown)
			}
			request.Messages = slices.Concat(request.Messages, []*ai.Message{reply.Message, correction})
		}
	}
}

// isShadowedBy reports whether a tool has the name of one of these, and is not an [action].
// Genkit prefers a tool in its registry to the one that Generate is given.
func (t *Tools) isShadowedBy(tool *ai.ToolDefinition) bool {
	return t.listed.Has(tool.Name) && (tool.Metadata["multipart"] != true || len(tool.OutputSchema) > 0)
}

// correct returns the answer to a turn that calls an unknown tool, and that tool's name. It returns nil for any other turn.
func correct(calls []*ai.ToolRequest, tools []*ai.ToolDefinition) (_ *ai.Message, unknown string) {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	if !slices.ContainsFunc(calls, func(call *ai.ToolRequest) bool { return !slices.Contains(names, call.Name) }) {
		return nil, ""
	}
	slices.Sort(names)
	correction := &ai.Message{Role: ai.RoleTool}
	for _, call := range calls {
		text := "the call did not run, as another call of this turn names no tool; make it again"
		if !slices.Contains(names, call.Name) {
			advice := nearest.Hint(call.Name, names)
			if advice == "" {
				advice = "the tools are " + nearest.List(names)
			}
			unknown, text = call.Name, fmt.Sprintf("there is no tool named %.100q; %s", call.Name, advice)
		}
		correction.Content = append(correction.Content, ai.NewToolResponsePart(&ai.ToolResponse{Name: call.Name, Ref: call.Ref, Output: text}))
	}
	return correction, unknown
}

// A turn is the calls that one reply makes of the toolset. Genkit starts each on
// a goroutine of its own. The first to arrive runs them all, and the others wait for it.
type turn struct {
	reply *ai.ModelResponse

	mu    sync.Mutex
	calls []runtime.Call // read from reply when the first arrives, as an outer middleware may change them until then
	taken []bool

	once   sync.Once
	batch  *runtime.Batch
	sealed string // the batch, if it is paused
	err    error
}

func (u *turn) run(ctx context.Context, t *Tools) error {
	u.once.Do(func() {
		if u.batch, u.err = t.set.Run(ctx, u.calls); u.err == nil && u.batch.Paused() {
			u.sealed, u.err = u.batch.Seal(t.key, sealLifetime)
		}
	})
	return u.err
}

// callsOf returns the calls that a reply makes of the toolset.
func (t *Tools) callsOf(reply *ai.ModelResponse) ([]runtime.Call, error) {
	var calls []runtime.Call
	for _, request := range reply.ToolRequests() {
		if !t.listed.Has(request.Name) {
			continue
		}
		input, err := asDelivered(request.Input)
		if err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", request.Name, err)
		}
		calls = append(calls, t.call(request.Ref, request.Name, input))
	}
	return calls, nil
}

// expect notes the reply whose calls Genkit is about to start.
func (t *Tools) expect(ctx context.Context, reply *ai.ModelResponse) error {
	calls, err := t.callsOf(reply)
	if address := addressOf(ctx); address != nil && calls != nil {
		key := weak.Make(address)
		t.turns.Store(key, &turn{reply: reply})
		// Genkit starts no calls at its limit of turns, or if it is told to return them.
		goruntime.AddCleanup(address, func(key weak.Pointer[byte]) { t.turns.Delete(key) }, key)
	}
	return err
}

// asDelivered returns the JSON that a tool gets for input, which Genkit copies through JSON first.
func asDelivered(input any) (json.RawMessage, error) {
	data, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	var copied any
	if err := json.Unmarshal(data, &copied); err != nil {
		return nil, err
	}
	return json.Marshal(copied)
}

// take returns the turn that expects call, and the call's place in it. Genkit does not tell a tool the id of its call.
func (t *Tools) take(ctx context.Context, call runtime.Call) (*turn, int) {
	key := weak.Make(addressOf(ctx))
	stored, ok := t.turns.Load(key)
	if !ok {
		return nil, 0
	}
	u := stored.(*turn)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.calls == nil {
		u.calls, _ = t.callsOf(u.reply) // Genkit has encoded the same inputs
		u.taken = make([]bool, len(u.calls))
	}
	for i, expected := range u.calls {
		if !u.taken[i] && expected.Name == call.Name && bytes.Equal(expected.Args, call.Args) {
			if u.taken[i] = true; !slices.Contains(u.taken, false) {
				t.turns.Delete(key)
			}
			return u, i
		}
	}
	return nil, 0
}

// addressOf tells one context from all others. Genkit makes one for each turn, and gives it to the model and to the tools.
func addressOf(ctx context.Context) *byte {
	if value := reflect.ValueOf(ctx); value.Kind() == reflect.Pointer {
		return (*byte)(value.UnsafePointer())
	}
	return nil
}
