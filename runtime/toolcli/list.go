package toolcli

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
)

// List returns the command that prints the tools as a table, or with --json as an array.
func List(list Lister) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the tools",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			tools, err := list(cmd.Context(), args)
			switch {
			case err != nil:
				return err
			case asJSON:
				return writeEach(cmd.OutOrStdout(), tools, listed)
			case len(tools) == 0:
				cmd.PrintErrln("There are no tools.")
				return nil
			}
			return writeTable(cmd.OutOrStdout(), tools)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array, with schemas")
	return cmd
}

func listed(tool *runtime.Tool) any {
	set := map[string]any{}
	for _, p := range policies(tool) {
		set[p.name] = p.value
	}
	return struct {
		Name         string            `json:"name"`
		Title        string            `json:"title,omitempty"`
		Description  string            `json:"description"`
		InputSchema  json.RawMessage   `json:"input_schema"`
		OutputSchema json.RawMessage   `json:"output_schema,omitempty"`
		Examples     []json.RawMessage `json:"examples,omitempty"`
		Policies     map[string]any    `json:"policies"`
		MayPause     bool              `json:"may_pause"`
	}{tool.Name, tool.Title, tool.Description, tool.InputSchema, tool.OutputSchema, tool.Examples, set, alwaysPauses(tool) || tool.MayPause()}
}

// writeEach writes a JSON array with one form of each tool.
func writeEach[T any](w io.Writer, tools []T, form func(T) any) error {
	items := make([]any, len(tools))
	for i, tool := range tools {
		items[i] = form(tool)
	}
	return writeJSON(w, items)
}

// writeJSON escapes all that a terminal would act on, which leaves the value the same.
func writeJSON(w io.Writer, value any) error {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, asText(text.String()))
	return err
}

func writeTable(w io.Writer, tools []*runtime.Tool) error {
	rows := [][]string{{"NAME", "ARGUMENTS", "POLICIES", "DESCRIPTION"}}
	for _, tool := range tools {
		rows = append(rows, []string{tool.Name, signature(tool), policyWords(tool), firstSentence(tool.Description)})
	}
	return writeRows(w, rows, "")
}

func cell(text string) string {
	if text == "" {
		return "-"
	}
	return oneLine(text)
}

// signature names the arguments, the optional ones in brackets.
func signature(tool *runtime.Tool) string {
	var words []string
	for _, p := range parseShape(tool.InputSchema).properties() {
		if !p.required {
			p.name = "[" + p.name + "]"
		}
		words = append(words, p.name)
	}
	return strings.Join(words, " ")
}
