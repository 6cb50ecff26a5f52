package mcptool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http/httptest"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// Tools stands for the function that toolgen generates.
func Tools() []*runtime.Tool {
	return []*runtime.Tool{runtime.NewTool(runtime.Tool{Name: "forecast", Description: "Returns the forecast."}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult("sunny"), nil
		})}
}

func weatherServer() *mcp.Server {
	set, err := runtime.NewToolset(Tools())
	if err != nil {
		log.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "weather", Version: "1.0.0"}, nil)
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		log.Fatal(err)
	}
	return server
}

// One program serves its tools over HTTP, and another imports them.
func Example() {
	ctx, server, token := context.Background(), weatherServer(), "a-long-random-token"
	handler := mcptool.Handler(server, mcptool.HTTPConfig{Verify: mcptool.Tokens(token)})
	web := httptest.NewServer(handler)
	defer web.Close()

	weather, err := mcptool.Import(mcptool.Group{
		ID:      "weather",
		URL:     web.URL,
		Headers: map[string]string{"Authorization": "Bearer " + token},
	})
	if err != nil {
		log.Fatal(err)
	}
	set, err := runtime.NewToolset(nil, runtime.Sources(weather))
	if err != nil {
		log.Fatal(err)
	}
	defer set.Close()
	batch, err := set.Run(ctx, []runtime.Call{{ID: "1", Name: "weather__forecast"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(batch.Outcomes()[0].Text)
	// Output: sunny
}

func ExampleServeStdio() {
	if err := mcptool.ServeStdio(context.Background(), weatherServer(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// A server that runs as a process starts when its tools are first needed, and ends with the toolset.
func ExampleImport() {
	git, err := mcptool.Import(mcptool.Group{ID: "git", Command: []string{"uvx", "mcp-server-git"}})
	if err != nil {
		log.Fatal(err)
	}
	set, err := runtime.NewToolset(Tools(), runtime.Sources(git), runtime.Defaults(runtime.Config{Approval: new(true)}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Close())
	// Output: <nil>
}
