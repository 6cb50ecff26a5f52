package openapitool_test

import (
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

func ExampleImport() {
	tools, err := openapitool.Import(openapitool.Config{
		ID:          "pets",
		Spec:        "testdata/shelter.yaml",
		Include:     []string{"tag:pets"},
		Credentials: map[string]string{"key": os.Getenv("SHELTER_KEY")},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range tools {
		fmt.Printf("%s: %s\n", tool.Name, tool.Description)
	}
	// Output:
	// pets__listPets: Lists the pets.
	// pets__addPet: Adds a pet.
}
