// Package family registers the tools of a built-in family, each as a type of its own name.
package family

//go:generate toolgen

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/ownfiles"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// Summaries says in one line what each tool does, by the tool's name.
type Summaries map[string]string

// A Receiver has tools. If it is an [io.Closer] too, it is closed with their source.
type Receiver interface{ Tools() []*runtime.Tool }

// Register adds the tools of the receiver that create returns. Unless resolve is nil, it first makes the
// configuration's paths start from the folder of tools.yaml.
//
// schema and decode are generated for an unexported alias of the configuration, which keeps them out of the family's API.
func Register[C any, R Receiver](schema json.RawMessage, decode func([]byte) (C, error), resolve func(registry.Env, *C), create func(C) (R, error), tools Summaries) {
	for name, summary := range tools {
		t := registry.Define(name, summary, schema, decode, func(env registry.Env, config C) (runtime.Source, error) {
			if resolve != nil {
				resolve(env, &config)
			}
			receiver, err := create(config)
			if err != nil {
				return nil, err
			}
			if rule := irreversible[name]; rule != nil {
				holds := func(ctx context.Context, call runtime.Call) (bool, error) { return rule(ctx, receiver, call) }
				return registry.Irreversible{Source: source(receiver, name), If: holds}, nil
			}
			return source(receiver, name), nil
		})
		t.MarksReadOnly = true
		registry.Register(t)
	}
}

// StorePath resolves where a store lies, which is name in the state folder unless a path is configured.
// The file tools are kept from it either way.
func StorePath(env registry.Env, path, name string) string {
	if path == "" {
		return env.State(name)
	}
	path = env.Path(path)
	ownfiles.Add(path)
	return path
}

func source(receiver Receiver, name string) runtime.Source {
	tools := receiver.Tools()
	tool := tools[slices.IndexFunc(tools, func(t *runtime.Tool) bool { return t.Name == name })]
	if closer, ok := receiver.(io.Closer); ok {
		return registry.Single(tool, closer)
	}
	return registry.Single(tool)
}

// There is nothing to configure.
//
//toolgen:type
type empty struct{}

type functions func() []*runtime.Tool

func (f functions) Tools() []*runtime.Tool { return f() }

// RegisterFunctions adds tools that have no receiver and no configuration. all is their package's Tools.
func RegisterFunctions(all func() []*runtime.Tool, tools Summaries) {
	Register(emptySchema(), emptyFromJSON, nil, func(empty) (functions, error) { return all, nil }, tools)
}
