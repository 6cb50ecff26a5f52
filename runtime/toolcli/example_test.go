package toolcli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// Tools stands for the function that toolgen generates.
func Tools() []*runtime.Tool {
	return []*runtime.Tool{runtime.NewTool(runtime.Tool{
		Name:        "echo",
		Description: "Returns its arguments.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"zip":{"type":"string"},"days":{"type":"integer"}},"required":["zip"]}`),
	}, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.Result{JSON: args}, nil
	})}
}

func ExampleRun() {
	ctx, args := context.Background(), []string{"call", "echo", "zip=10115", "days=3"} // in a main, os.Args[1:]

	set, err := runtime.NewToolset(Tools())
	if err != nil {
		log.Fatal(err)
	}
	defer set.Close()
	code := toolcli.Run(ctx, set, args, os.Stdin, os.Stdout, os.Stderr)

	fmt.Println("exit code", code)
	// Output:
	// {"zip":"10115","days":3}
	// exit code 0
}

func ExampleList() {
	cmd := toolcli.List(func(context.Context, []string) ([]*runtime.Tool, error) { return Tools(), nil })
	cmd.SetArgs([]string{})
	if err := cmd.Execute(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// NAME  ARGUMENTS   POLICIES  TOKENS  DESCRIPTION
	// echo  zip [days]  -         39      Returns its arguments.
	//
	// About 39 tokens in all.
}
