package golangci_test

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"

	_ "github.com/toolgen-dev/toolgen/generator/golangci"
)

// This is what golangci-lint does with the settings of .golangci.yml.
func Example() {
	newPlugin, _ := register.GetPlugin("toolgen")
	plugin, _ := newPlugin(map[string]any{"tags": []string{"enterprise"}})
	fmt.Println(plugin.BuildAnalyzers())

	_, err := newPlugin(map[string]any{"tag": "enterprise"})
	fmt.Println(err)
	// Output:
	// [toolgen] <nil>
	// decoding settings: json: unknown field "tag"
}
