// Toolgen turns annotated Go functions into tools that a model can call.
//
// Run "toolgen help" for its commands, and "toolgen help directives" for the annotations.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/toolgen-dev/toolgen/generator/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
