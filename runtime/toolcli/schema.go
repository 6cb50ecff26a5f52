package toolcli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/internal/listing"
)

// Schema returns the command that prints the tools' definitions as a JSON array, in the form that --for names.
func Schema(list Lister) *cobra.Command {
	var consumer string
	consumers := []string{"mcp"}
	for _, d := range dialect.All() {
		consumers = append(consumers, string(d))
	}
	cmd := &cobra.Command{
		Use:               "schema",
		Short:             "Print the tools' definitions as JSON",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(consumers, consumer) {
				return fmt.Errorf("unknown form %q; --for takes %s", consumer, strings.Join(consumers, ", "))
			}
			tools, err := list(cmd.Context(), args)
			if err != nil {
				return err
			}
			tools = slices.DeleteFunc(slices.Clone(tools), func(tool *runtime.Tool) bool { return !tool.ForModel() })
			if consumer == "mcp" {
				return writeEach(cmd.OutOrStdout(), tools, listing.MCP)
			}
			return writeLowered(cmd, dialect.Dialect(consumer), tools)
		},
	}
	cmd.Flags().StringVar(&consumer, "for", "mcp", "the `consumer` whose form to print: "+strings.Join(consumers, ", "))
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(consumers, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// writeLowered prints all that a provider can take, and says on standard error what it cannot.
func writeLowered(cmd *cobra.Command, d dialect.Dialect, tools []*runtime.Tool) error {
	set, tooMany := dialect.Lower(d, tools)
	if tooMany != nil {
		cmd.PrintErrln(tooMany)
	}
	for _, problem := range set.Problems {
		cmd.PrintErrln(problem)
	}
	return writeEach(cmd.OutOrStdout(), set.Definitions, func(definition json.RawMessage) any { return definition })
}
