package toolcli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
)

// forms holds, for each value of --for, the function that defines a tool as that consumer takes it.
var forms = map[string]func(*runtime.Tool) any{
	"mcp": mcpForm,
}

// Schema returns the command that prints the tools' definitions as a JSON array, in the form that --for names.
func Schema(list Lister) *cobra.Command {
	var consumer string
	consumers := slices.Sorted(maps.Keys(forms))
	cmd := &cobra.Command{
		Use:               "schema",
		Short:             "Print the tools' definitions as JSON",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			form := forms[consumer]
			if form == nil {
				return fmt.Errorf("unknown form %q; --for takes %s", consumer, strings.Join(consumers, ", "))
			}
			tools, err := list(cmd.Context(), args)
			if err != nil {
				return err
			}
			return writeEach(cmd.OutOrStdout(), tools, form)
		},
	}
	cmd.Flags().StringVar(&consumer, "for", "mcp", "the `consumer` whose form to print: "+strings.Join(consumers, ", "))
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(consumers, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func mcpForm(tool *runtime.Tool) any {
	// A hint that the author did not give is left out, so clients assume the worst.
	type hints struct {
		ReadOnly    bool `json:"readOnlyHint,omitempty"`
		Idempotent  bool `json:"idempotentHint,omitempty"`
		Destructive bool `json:"destructiveHint,omitempty"`
	}
	return struct {
		Name         string          `json:"name"`
		Title        string          `json:"title,omitempty"`
		Description  string          `json:"description,omitempty"`
		InputSchema  json.RawMessage `json:"inputSchema"`
		OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
		Annotations  hints           `json:"annotations,omitzero"`
	}{
		tool.Name, tool.Title, tool.Description, tool.InputSchema, tool.OutputSchema,
		hints{tool.Config.ReadOnly, tool.Config.Idempotent, tool.Config.Destructive},
	}
}
