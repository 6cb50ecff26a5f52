// Package adapter holds what the adapters for the providers' SDKs have in common.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// ErrStreamCut is the error for a stream that closed with no word that the reply was complete.
var ErrStreamCut = errors.New("the stream ended before the reply did")

var errPaused = errors.New("the batch is paused; resume it first, as every call needs its result")

// Tools is one request's tools, each as a P of the provider's SDK.
type Tools[P any] struct {
	*dialect.Set
	Params []P
	source []*runtime.Tool
}

// IsWhole reports whether a reply says something and each of its calls has all its arguments.
// It is for a stream that ends properly, but without saying why.
func (t *Tools[P]) IsWhole(reply runtime.Message) bool {
	for _, call := range reply.Calls {
		takesNone := func(tool *runtime.Tool) bool {
			return tool.Name == call.Name && len(ReadFields(tool.InputSchema).Object("properties")) == 0
		}
		if !IsObject(call.Args) && (len(call.Args) > 0 || !slices.ContainsFunc(t.source, takesNone)) {
			return false
		}
	}
	return reply.Text != "" || reply.Calls != nil
}

// A Format says how one API takes tools.
type Format[P any] struct {
	Dialect dialect.Dialect
	// Parse reads one of the dialect's definitions.
	Parse func(definition []byte) (P, error)
}

// List returns the tools of set that the request in ctx may see.
func (f Format[P]) List(ctx context.Context, set *runtime.Toolset) (*Tools[P], error) {
	tools, err := set.Tools(ctx)
	if err != nil {
		return nil, err
	}
	return f.lower(tools)
}

func (f Format[P]) lower(tools []*runtime.Tool) (*Tools[P], error) {
	set, err := dialect.Lower(f.Dialect, tools)
	if err != nil {
		return nil, err
	}
	t := &Tools[P]{Set: set, source: slices.Clone(tools)}
	for _, definition := range set.Definitions {
		param, err := f.Parse(definition)
		if err != nil {
			return nil, fmt.Errorf("the SDK cannot hold the definition %.80s: %w", definition, err)
		}
		t.Params = append(t.Params, param)
	}
	return t, nil
}

// A Memo keeps a model's tools from one turn to the next.
type Memo[P any] struct {
	last   atomic.Pointer[Tools[P]]
	warned sync.Map
}

// Lower returns tools in the format. It logs each problem once, as a turn that succeeds has no other way to tell of it.
func (m *Memo[P]) Lower(ctx context.Context, f Format[P], tools []*runtime.Tool) (*Tools[P], error) {
	if last := m.last.Load(); last != nil && slices.Equal(last.source, tools) {
		return last, nil
	}
	lowered, err := f.lower(tools)
	if err != nil {
		return nil, err
	}
	for _, problem := range lowered.Problems {
		if _, warned := m.warned.LoadOrStore(problem.String(), true); !warned {
			slog.WarnContext(ctx, "a provider cannot take a tool as it is", "dialect", f.Dialect, "problem", problem.String())
		}
	}
	m.last.Store(lowered)
	return lowered, nil
}

// Verbatim returns an object as the SDKs take one. Its values stay text, which keeps their keys' order and their digits.
func Verbatim(object map[string]json.RawMessage) map[string]any {
	untyped := make(map[string]any, len(object))
	for key, value := range object {
		untyped[key] = value
	}
	return untyped
}

// Runnable returns the calls of a reply, unless it was cut off or malformed.
func Runnable(reply agent.Reply, err error) ([]runtime.Call, error) {
	switch {
	case err != nil:
		return nil, err
	case reply.Truncated || reply.Malformed:
		return nil, agent.ErrTruncated
	}
	return reply.Message.Calls, nil
}

// Turn returns what goes back to the provider of a reply, and whether there is anything. The calls of one that was cut
// off get no results, so only its text goes back.
func Turn(reply agent.Reply, err error) (message runtime.Message, ok bool) {
	if message = reply.Message; reply.Truncated || reply.Malformed {
		message = runtime.Message{Text: message.Text}
	}
	return message, err == nil && (message.Text != "" || message.Calls != nil)
}
