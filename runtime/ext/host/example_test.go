package host_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

func ExampleLoad() {
	file, err := host.Load("testdata/tools.yaml")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	tools, err := file.Toolset().Tools(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range tools {
		fmt.Println(tool.Name)
	}
	// Output:
	// pets__listPets
	// pets__addPet
}
