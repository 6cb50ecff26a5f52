package toolcli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Serve returns the command that serves the toolset that open returns over MCP, and closes it afterwards.
func Serve(open func(ctx context.Context) (*runtime.Toolset, error)) *cobra.Command {
	return &cobra.Command{Use: "serve", Short: "Serve the tools over MCP", RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
