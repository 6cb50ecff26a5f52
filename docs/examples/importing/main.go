// Importing starts an MCP server as a child process, and calls one of its tools.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

var group = mcptool.Group{
	ID:           "weather",
	Command:      []string{"go", "tool", "toolgen", "serve", "-p", "../weather"},
	StartTimeout: 5 * time.Minute, // the first start compiles the server
	Env:          goSettings(),
}

// goSettings returns the variables with which the go command finds its caches and modules. A server does not inherit them.
func goSettings() map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GO") && !strings.Contains(name, "_") { // not GOOGLE_API_KEY
			env[name] = value
		}
	}
	return env
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	source, err := mcptool.Import(group)
	if err != nil {
		return err
	}
	set, err := runtime.NewToolset(nil, runtime.Sources(source))
	if err != nil {
		return err
	}
	defer set.Close()

	call := runtime.Call{Name: "weather__get_weather", Args: []byte(`{"city": "Berlin", "unit": "celsius"}`)}
	batch, err := set.Run(ctx, []runtime.Call{call})
	if err != nil {
		return err
	}
	fmt.Println(batch.Outcomes()[0].Text)
	return nil
}
