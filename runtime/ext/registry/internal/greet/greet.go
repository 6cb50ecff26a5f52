// Package greet is the plugin of the manual and the examples.
package greet

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//go:generate toolgen

// Greeter is the type's config, and the tool's receiver.
//
//toolgen:type
type Greeter struct {
	// What comes before the name.
	//
	//toolgen:field default=Hello
	Greeting string `json:"greeting"`
}

// Greet greets a person.
//
//toolgen:tool readonly
func (g Greeter) Greet(name string) string { return g.Greeting + ", " + name }

func init() {
	registry.Register(registry.Define("greet", "Greets a person.", GreeterSchema(), GreeterFromJSON,
		func(_ registry.Env, g Greeter) (runtime.Source, error) { return registry.Single(g.GreetTool()), nil }))
}
