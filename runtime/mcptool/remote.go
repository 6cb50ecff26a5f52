package mcptool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// A remote is one tool of an imported server.
type remote struct {
	source  *source
	name    string // the server's
	tool    *runtime.Tool
	send    sender
	convert converter
	output  func(json.RawMessage) error // nil if the result has no fixed shape
	// secrets returns the output schema if that marks any value as secret.
	secrets func() *jsontree.Value
}

// A converter makes a call's result of the server's answer.
type converter func(mcp.Result, *exchange) (runtime.Result, error)

func newRemote(s *source, d definition) *remote {
	r := &remote{source: s, name: d.Name}
	r.send = r.callTool
	r.convert = func(answer mcp.Result, x *exchange) (runtime.Result, error) {
		return r.result(answer.(*mcp.CallToolResult), x)
	}
	tool := runtime.Tool{
		Name: s.ID + "__" + d.Name, Title: cmp.Or(d.Title, d.Annotations.Title), Description: d.Description, Account: s.account,
		// This is the one hint that can only make a host more careful.
		Config: runtime.Config{Destructive: d.Annotations.DestructiveHint},
	}
	var validate func(json.RawMessage) error
	if isObject(d.InputSchema) {
		tool.InputSchema, validate = d.InputSchema, schema.Validator(d.InputSchema, schema.Lenient)
	}
	if isObject(d.OutputSchema) {
		tool.OutputSchema, r.output = d.OutputSchema, schema.Validator(d.OutputSchema, schema.Lenient, schema.NoFormats)
	}
	r.secrets = sync.OnceValue(func() *jsontree.Value { return outputOf(r.tool).secrets })
	r.tool = runtime.NewTool(tool, validate, r.run)
	return r
}

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }

func (r *remote) run(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
	return r.converse(runtime.ContextOf(ctx), args)
}

func (r *remote) callTool(ctx context.Context, session *mcp.ClientSession, in input) (mcp.Result, error) {
	params := &mcp.CallToolParams{Name: r.name, Arguments: in.args, InputResponses: in.responses, RequestState: in.state}
	params.SetProgressToken(in.token)
	return session.CallTool(ctx, params)
}

// conclude returns the outcome of a call whose last request has ended.
func (r *remote) conclude(call *runtime.Context, f *flight) (runtime.Result, error) {
	if f.err != nil {
		return runtime.Result{}, r.failure(call, f.exchange, f.err)
	}
	return r.convert(f.result, f.exchange)
}

// failure marks the error of a call that got no result, so that no policy of retries repeats what may have run.
func (r *remote) failure(call *runtime.Context, x *exchange, err error) error {
	if call.Err() != nil {
		return call.Err()
	}
	if response := x.response.Load(); response != nil {
		if refusal, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
			if refusal.Code == jsonrpc.CodeInvalidParams {
				r.source.stale.Store(true) // the tool may have changed or gone
			}
			return r.source.wrapError(fmt.Errorf("%s (error %d)", refusal.Message, refusal.Code))
		}
		return runtime.InDoubt(r.source.wrapError(fmt.Errorf("the call may have run, but its answer cannot be used: %w", err)))
	}
	switch config := call.Tool.Config; {
	case errors.Is(err, errClosed), errors.Is(err, ErrLoginNeeded):
		return runtime.Permanent(r.source.wrapError(err))
	case !x.delivered.Load() && errors.Is(err, statusError(http.StatusTooManyRequests)):
		return runtime.Transient(r.source.wrapError(err))
	case !x.delivered.Load():
		return r.source.wrapError(err)
	case config.ReadOnly || config.Idempotent:
		return runtime.Transient(r.source.wrapError(err))
	}
	return runtime.InDoubt(r.source.wrapError(fmt.Errorf("%w; the call may have run", err)))
}
