package playground_test

import (
	"context"
	"io"
	"log"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/playground"
)

// A program gives its own tools the command "dev".
func ExampleCommand() {
	var tools []*runtime.Tool // such as those of a generated Tools()
	dev := playground.Command(func(*cobra.Command) (playground.Config, error) {
		return playground.Config{Subject: "shop", Load: func(context.Context, io.Writer) playground.Build {
			set, err := runtime.NewToolset(tools)
			if err != nil {
				return playground.Build{Problems: []playground.Problem{{Message: err.Error()}}}
			}
			return playground.Build{Tools: set}
		}}, nil
	})
	if err := dev.Execute(); err != nil {
		log.Fatal(err)
	}
}
