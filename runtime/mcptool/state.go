package mcptool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// askStateless gives a stateless client the questions and the sealed batch. If the request
// that brings them back would be too large, it refuses the call before anyone is asked.
func (c *call) askStateless(ctx context.Context, batch *runtime.Batch, questions mcp.InputRequestMap) (*mcp.CallToolResult, error) {
	key, err := c.key(ctx)
	if err != nil {
		return nil, internalError(err)
	}
	sealed, err := batch.Seal(key, answerTimeout)
	if err != nil {
		return nil, err
	}
	state := joinState(runtime.ScopeOf(ctx), sealed)
	meta, err := json.Marshal(c.req.Params.Meta)
	if err != nil {
		return nil, err
	}
	if limit := c.requestLimit(ctx); limit > 0 {
		forAnswers := min(limit/8, 64<<10)
		if size := int64(len(c.req.Params.Arguments)+len(meta)+len(state)) + forAnswers; size > limit {
			return c.refuse(fmt.Errorf("it must wait for the user, and the request that brings their answer would have about %d bytes, "+
				"where this server takes %d; send smaller arguments", size, limit)), nil
		}
	}
	return &mcp.CallToolResult{InputRequests: questions, RequestState: state}, nil
}

type requestLimitKey struct{}

func withRequestLimit(ctx context.Context, limit int64) context.Context {
	return context.WithValue(ctx, requestLimitKey{}, limit)
}

// requestLimit returns how many bytes the client may send at once. It is not positive if no limit is known.
func (c *call) requestLimit(ctx context.Context) int64 {
	limit, known := ctx.Value(requestLimitKey{}).(int64)
	if !known && c.req.Extra != nil { // a handler of the SDK's own
		return mcp.DefaultMaxRequestBodyBytes
	}
	return limit
}

// A stateError says why a paused call cannot go on, whatever the answers.
type stateError struct{ error }

// resume goes on with the call whose state a stateless client has brought back.
func (c *call) resume(ctx context.Context) (*mcp.CallToolResult, error) {
	if id, ok := taskIn(c.req.Params.RequestState); ok && c.tasks.kept != nil {
		t, err := c.open(ctx, id)
		if err != nil {
			return nil, internalError(err)
		}
		if t.Tool != c.req.Params.Name {
			return c.conclude(ctx, round{}, errOtherCall)
		}
		return c.resumeTask(ctx, t), nil
	}
	batch, err := c.unseal(ctx)
	if err != nil {
		return c.conclude(ctx, round{}, err)
	}
	if c.tasks.kept != nil {
		c.work = batch.Work()
	}
	return c.proceed(ctx, func(ctx context.Context) (round, error) {
		return c.apply(ctx, round{batch: batch, requests: batch.Requests()}, c.req.Params.InputResponses)
	})
}

var errOtherCall = stateError{fmt.Errorf("%w: it is that of another call", runtime.ErrBatchForeign)}

func (c *call) unseal(ctx context.Context) (*runtime.Batch, error) {
	key, err := c.key(ctx)
	if err != nil {
		return nil, err
	}
	_, sealed := splitState(c.req.Params.RequestState)
	batch, err := runtime.Unseal(key, sealed)
	if err != nil {
		return nil, stateError{err}
	}
	if !c.began(batch) {
		return nil, errOtherCall
	}
	return batch, nil
}

// began reports whether the batch began with the same call as this request's, in any order of keys.
func (c *call) began(batch *runtime.Batch) bool {
	outcomes := batch.Outcomes()
	return len(outcomes) == 1 && outcomes[0].Call.Name == c.tool.Name &&
		reflect.DeepEqual(untyped(outcomes[0].Call.Args), untyped(c.req.Params.Arguments))
}

func untyped(args json.RawMessage) (value any) {
	in := json.NewDecoder(bytes.NewReader(args))
	in.UseNumber()
	if in.Decode(&value) != nil || value == nil { // no arguments
		return map[string]any{}
	}
	return value
}
