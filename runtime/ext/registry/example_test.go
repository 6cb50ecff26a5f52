package registry_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/registry/internal/greet"
)

func ExampleRegistry_Create() {
	ctx := context.Background()
	source, err := registry.Default.Create(registry.Env{}, "greet", map[string]any{"greeting": "Welcome"})
	if err != nil {
		log.Fatal(err)
	}
	defer source.Close()

	tools, _ := source.Tools(ctx)
	result, _ := tools[0].Invoke(ctx, []byte(`{"name": "Ada"}`))
	fmt.Println(result.Text())

	_, err = registry.Default.Create(registry.Env{}, "greet", map[string]any{"greting": "Welcome"})
	fmt.Println(err)
	// Output:
	// Welcome, Ada
	// greet: greting: unknown key; did you mean "greeting"?
}

func ExampleRegistry_Types() {
	for _, t := range registry.Default.Types() {
		fmt.Printf("%s: %s\n", t.Name, t.Summary)
	}
	// Output: greet: Greets a person.
}
