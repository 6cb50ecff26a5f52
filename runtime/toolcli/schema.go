package toolcli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/internal/listing"
)

const schemaHelp = `Print the tools' definitions as a JSON array, in the form that an API takes.

  PROGRAM schema
  PROGRAM schema --for anthropic

The forms:
  mcp                          the items of tools/list
  openai, openai-strict        the tools of Chat Completions
  openai-responses             the tools of the Responses API
  anthropic, anthropic-strict  the tools of the Messages API
  gemini                       the functionDeclarations of a tool

If a tool has to be left out, or cannot be strict, standard error says why.

In the MCP form, annotations has only the hints that the tool declares, and
outputSchema describes the result as it is. Clients on protocol 2025-11-25 or
older accept an outputSchema only if it describes an object.`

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
		Long:              schemaHelp,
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
	cmd.Flags().StringVar(&consumer, "for", "mcp", "the `form` to print")
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(consumers, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmdhelp.Named(cmd)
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
