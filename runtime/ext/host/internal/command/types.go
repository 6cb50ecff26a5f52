package command

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const typesHelp = `List the types that a file can name, or describe the config of one.

This needs no file. With --schema it prints the JSON Schema of a tools.yaml,
including the types of any plugins in this build.`

func typesCommand() *cobra.Command {
	var asSchema bool
	cmd := &cobra.Command{
		Use:       "types [TYPE]",
		Short:     "List the types that a file can name, or describe the config of one",
		Long:      typesHelp,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: toolsfile.TypeNames(registry.Default.Types()),
		RunE: func(cmd *cobra.Command, words []string) error {
			types := registry.Default.Types()
			if len(words) > 0 {
				t, err := toolsfile.FindType(words[0])
				if err != nil {
					return err
				}
				types = []registry.Type{t}
			}
			switch {
			case asSchema:
				return toolsfile.WriteSchema(cmd.OutOrStdout(), types)
			case len(words) > 0:
				return describeType(cmd.OutOrStdout(), types[0])
			}
			return listTypes(cmd.OutOrStdout(), types)
		},
	}
	cmd.Flags().BoolVar(&asSchema, "schema", false, "print the JSON Schema of a file of these types, for editors")
	return cmd
}

// A configKey is as much of a key's schema as is shown.
type configKey struct {
	Type        any
	Description string
	Default     json.RawMessage
	Enum        []any
	Properties  map[string]configKey
	Required    []string
}

func configOf(t registry.Type) (config configKey) {
	_ = json.Unmarshal(t.ConfigSchema, &config) // a part that has another form is not shown
	return config
}

// names returns the required keys, and then the others.
func (k configKey) names() []string {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(k.Properties)), func(name string) bool { return slices.Contains(k.Required, name) })
	return slices.Concat(k.Required, optional)
}

func listTypes(w io.Writer, types []registry.Type) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range types {
		fmt.Fprintf(table, "%s\t%s\n", t.Name, t.Summary)
		config := configOf(t)
		keys := config.names()
		for i := len(config.Required); i < len(keys); i++ {
			keys[i] = "[" + keys[i] + "]"
		}
		if len(keys) > 0 {
			fmt.Fprintf(table, "\t  config: %s\n", strings.Join(keys, " "))
		}
	}
	return table.Flush()
}

func describeType(w io.Writer, t registry.Type) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\n\n", t.Summary)
	if config := configOf(t); len(config.Properties) > 0 {
		fmt.Fprintln(table, "KEY\tTYPE\tDESCRIPTION")
		config.describe(table, "")
	} else {
		fmt.Fprintln(table, "It has no config.")
	}
	return table.Flush()
}

func (k configKey) describe(w io.Writer, prefix string) {
	for i, name := range k.names() {
		key := k.Properties[name]
		notes := strings.Fields(key.Description)
		if i < len(k.Required) {
			notes = append(notes, "Required.")
		}
		if key.Enum != nil {
			notes = append(notes, fmt.Sprintf("One of %v.", key.Enum))
		}
		if key.Default != nil {
			notes = append(notes, fmt.Sprintf("Default: %s.", key.Default))
		}
		if key.Type == nil {
			key.Type = "any"
		}
		fmt.Fprintf(w, "%s%s\t%v\t%s\n", prefix, name, key.Type, strings.Join(notes, " "))
		key.describe(w, prefix+name+".")
	}
}
