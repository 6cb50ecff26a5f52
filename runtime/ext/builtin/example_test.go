package builtin_test

import (
	"context"
	"fmt"
	"log"

	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func Example() {
	source, err := registry.Default.Create(registry.Env{}, "calculator", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer source.Close()

	ctx := context.Background()
	tools, _ := source.Tools(ctx)
	fmt.Println(tools[0].Name)
	result, _ := tools[0].Invoke(ctx, []byte(`{"expression": "6 * 7"}`))
	fmt.Println(result.Text())
	// Output:
	// calculator
	// 42
}
