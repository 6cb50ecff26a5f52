package generator_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/generator"
)

func ExampleGenerate() {
	out, err := generator.Generate(context.Background(), generator.Config{Patterns: []string{"./internal/sample"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, mistake := range out.Diagnostics {
		fmt.Println(mistake)
	}
	for _, file := range out.Files {
		fmt.Println(filepath.Base(file.Path))
	}
	// Output: tools_gen.go
}
