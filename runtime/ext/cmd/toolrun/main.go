// Toolrun lists, calls and serves the tools of a tools.yaml, and runs its agents and flows.
//
// Run "toolrun help" for its commands, and "toolrun types" for the tools that a file can name.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin" // The types that a file can name.
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(host.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
