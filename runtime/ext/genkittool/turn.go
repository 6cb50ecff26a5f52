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
// Put it before any middleware that changes the context.
//
// It runs the calls of one turn as one batch, so that sequential tools keep the model's order, also across a pause.
// Without it, a sequential tool does not run, and fails Generate.
//
// And if the model calls a tool that the request lacks, it tells the model so and asks again, twice at most.
// No call of that turn runs. Without it, Genkit fails Generate.
func (t *Tools) Middleware(next ai.ModelFunc) ai.ModelFunc {
	return func(ctx context.Context, request *ai.ModelRequest, cb ai.ModelStreamCallback) (*ai.ModelResponse, error) {
		for try := 1; ; try++ {
			reply, err := next(ctx, request, cb)
			if err != nil {
				return reply, err
			}
			calls := reply.ToolRequests()
			for _, call := range calls {
				if call.Ref == "" {
					call.Ref = rand.Text()
				}
			}
			correction, unknown := correct(calls, request.Tools)
			if correction == nil {
				return reply, t.expect(ctx, calls)
			}
			if try == maxTries {
				return nil, fmt.Errorf("the model goes on calling tools that do not exist, such as %.100q", unknown)
			}
			request.Messages = slices.Concat(request.Messages, []*ai.Message{reply.Message, correction})
		}
	}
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
	calls []runtime.Call

	mu    sync.Mutex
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

// expect notes the calls that Genkit is about to start.
func (t *Tools) expect(ctx context.Context, requests []*ai.ToolRequest) error {
	u := new(turn)
	for _, request := range requests {
		if !t.listed.Has(request.Name) {
			continue
		}
		input, err := asDelivered(request.Input)
		if err != nil {
			return fmt.Errorf("the arguments of %s: %w", request.Name, err)
		}
		u.calls, u.taken = append(u.calls, t.call(request.Ref, request.Name, input)), append(u.taken, false)
	}
	if address := addressOf(ctx); address != nil && u.calls != nil {
		key := weak.Make(address)
		t.turns.Store(key, u)
		// Genkit starts no calls at its limit of turns, or if it is told to return them.
		goruntime.AddCleanup(address, func(key weak.Pointer[byte]) { t.turns.Delete(key) }, key)
	}
	return nil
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
