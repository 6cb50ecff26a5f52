// Package bridge has what the adapters for agent frameworks share: a toolset's definitions in a form that suits
// any provider, and the sorting of a result's media.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// A Tool is one definition, as the model reads it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is that of an object. It has references only for a type that is recursive, or too large to repeat.
	Schema json.RawMessage `json:"input_schema"`

	Source *runtime.Tool `json:"-"`
}

// A Set is the tools that one request may see.
type Set struct {
	Tools []Tool
	// Sequential says that at least one of the tools is.
	Sequential bool

	lowered *dialect.Set
}

// List returns the tools of set that the request in ctx may see.
func List(ctx context.Context, set *runtime.Toolset) (*Set, error) {
	tools, err := set.Tools(ctx)
	if err != nil {
		return nil, err
	}
	// A framework does not say which provider it serves. This dialect keeps every keyword, and only mends names.
	lowered, err := dialect.Lower(dialect.Anthropic, withoutStrictMode(tools))
	for _, problem := range lowered.Problems {
		err = errors.Join(err, fmt.Errorf("the tool %s %s; mend it, or hide it with runtime.Filter", problem.Tool.Name, problem.Reason))
	}
	if err != nil {
		return nil, err
	}
	s := &Set{lowered: lowered}
	for i, definition := range lowered.Definitions {
		tool := Tool{Source: tools[i]}
		if err := json.Unmarshal(definition, &tool); err != nil {
			return nil, err
		}
		s.Tools, s.Sequential = append(s.Tools, tool), s.Sequential || tool.Sequential()
	}
	return s, nil
}

// withoutStrictMode keeps strict tools from being written for a provider's strict mode, which no framework would ask for.
func withoutStrictMode(tools []*runtime.Tool) []*runtime.Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		if tool.Config.Strict != nil && *tool.Config.Strict {
			plain := *tool
			plain.Config.Strict = nil
			tools[i] = &plain
		}
	}
	return tools
}

// Sequential reports whether the tool must run alone, and in the model's order.
func (t Tool) Sequential() bool {
	return t.Source.Config.Sequential != nil && *t.Source.Config.Sequential
}

// Has reports whether the model knows one of the tools by this name.
func (s *Set) Has(name string) bool {
	return slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.Name == name })
}

// Call returns a model's call as the toolset takes it.
func (s *Set) Call(id, name string, args []byte) runtime.Call {
	return s.lowered.Restore(runtime.Call{ID: id, Name: name, Args: args})
}

// MustDecide returns an approver for calls that nothing could resume.
// It fails a call with undecided if approver is nil, or would leave the call paused.
func MustDecide(approver runtime.Approver, undecided error) runtime.Approver {
	return func(ctx context.Context, request runtime.Request) (runtime.Decision, error) {
		if approver == nil {
			return runtime.Decision{}, undecided
		}
		decision, err := approver(ctx, request)
		if err == nil && decision.IsEmpty() {
			err = undecided
		}
		return decision, err
	}
}

// CheckScope refuses a batch that was made in another scope than that of ctx.
// Unlike [runtime.Toolset.Resume], it also guards a batch that is only read.
func CheckScope(ctx context.Context, batch *runtime.Batch) error {
	if batch.Scope() != runtime.ScopeOf(ctx) {
		return fmt.Errorf("%w: it was paused in another scope", runtime.ErrBatchForeign)
	}
	return nil
}
