package remote_test

import (
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/registry/remote"
)

func Example() {
	for _, t := range registry.Default.Types() {
		fmt.Println(t.Name)
	}
	// Output:
	// fetch
	// gmail
	// google_calendar
	// google_drive
	// mcp
	// openapi
	// sqlite
	// time
}
