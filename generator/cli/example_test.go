package cli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/toolgen-dev/toolgen/generator/cli"
)

func ExampleRun() {
	// This package has no tools, so nothing in it can be out of date.
	code := cli.Run(context.Background(), []string{"check", "--format", "json", "."}, os.Stdin, os.Stdout, os.Stderr)
	fmt.Println("exit code", code)
	// Output:
	// {
	//   "version": 1,
	//   "problems": []
	// }
	// exit code 0
}
