package toolcli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/internal/listing"
)

const listHelp = `List the tools, resources and prompts.

  $ PROGRAM list
  NAME         ARGUMENTS         POLICIES             TOKENS  DESCRIPTION
  get_weather  city [days] unit  readonly timeout=5s  82      get_weather ...

Optional arguments are in brackets. The policy may_pause marks a tool that asks
the user for input, or for approval of some of its calls.

TOKENS estimates what a tool adds to each request to a model: its name,
description, input schema and examples. Providers count in their own ways, so
your bill will differ. The estimate is too high for some languages, such as
Russian.

--json prints an array of objects with name, description, input_schema, policies,
may_pause and tokens. It adds title, output_schema and examples if a tool has
them. There, may_pause is true for every tool that can pause.`

// List returns the command that prints the tools as a table, or with --json as an array.
func List(list Lister) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the tools, resources and prompts",
		Long:              listHelp,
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
	return cmdhelp.Named(cmd)
}

func listed(tool *runtime.Tool) any {
	set := map[string]any{}
	for _, p := range listing.Policies(tool) {
		set[p.Name] = p.Value
	}
	resource := cmp.Or(tool.Resource, &runtime.Resource{})
	return struct {
		Name         string            `json:"name"`
		URI          string            `json:"uri,omitempty"`
		MIMEType     string            `json:"mime_type,omitempty"`
		Prompt       bool              `json:"prompt,omitempty"`
		Title        string            `json:"title,omitempty"`
		Description  string            `json:"description"`
		InputSchema  json.RawMessage   `json:"input_schema"`
		OutputSchema json.RawMessage   `json:"output_schema,omitempty"`
		Examples     []json.RawMessage `json:"examples,omitempty"`
		Policies     map[string]any    `json:"policies"`
		MayPause     bool              `json:"may_pause"`
		Tokens       int               `json:"tokens,omitempty"`
	}{
		tool.Name, resource.URI, resource.MIMEType, tool.Prompt, tool.Title,
		tool.Description, tool.InputSchema, tool.OutputSchema, tool.Examples, set, listing.AlwaysPauses(tool) || tool.MayPause(),
		tokens(tool),
	}
}

// tokens is zero for a resource or a prompt, whose definition no model reads.
func tokens(tool *runtime.Tool) int {
	if !tool.ForModel() {
		return 0
	}
	return tool.Tokens()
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

// tables are those of tools, resources and prompts.
var tables = []struct {
	has     func(*runtime.Tool) bool
	heading []string
	cells   func(*runtime.Tool) []string // for the columns of heading
}{
	{
		(*runtime.Tool).ForModel, []string{"NAME", "ARGUMENTS", "POLICIES", "TOKENS"},
		func(t *runtime.Tool) []string {
			return []string{t.Name, signature(t), policyWords(t), strconv.Itoa(t.Tokens())}
		},
	},
	{
		func(t *runtime.Tool) bool { return t.Resource != nil }, []string{"RESOURCE", "URI", "POLICIES"},
		func(t *runtime.Tool) []string { return []string{t.Name, t.Resource.URI, policyWords(t)} },
	},
	{
		func(t *runtime.Tool) bool { return t.Prompt }, []string{"PROMPT", "ARGUMENTS", "POLICIES"},
		func(t *runtime.Tool) []string { return []string{t.Name, signature(t), policyWords(t)} },
	},
}

func writeTable(w io.Writer, tools []*runtime.Tool) error {
	gap := ""
	for _, table := range tables {
		var members []*runtime.Tool
		rows := [][]string{append(slices.Clip(table.heading), "DESCRIPTION")}
		for _, tool := range tools {
			if table.has(tool) {
				members, rows = append(members, tool), append(rows, append(table.cells(tool), firstSentence(tool.Description)))
			}
		}
		if members == nil {
			continue
		}
		if _, err := io.WriteString(w, gap); err != nil {
			return err
		}
		if err := writeRows(w, rows, total(members)); err != nil {
			return err
		}
		gap = "\n"
	}
	return nil
}

// total returns the line under a table, or "" if no model reads what it lists.
func total(tools []*runtime.Tool) string {
	all, deferred := 0, 0
	for _, tool := range tools {
		size := tokens(tool)
		if all += size; tool.Config.Deferred != nil && *tool.Config.Deferred {
			deferred += size
		}
	}
	switch {
	case all == 0:
		return ""
	case deferred == 0:
		return fmt.Sprintf("\nAbout %d tokens in all.\n", all)
	}
	return fmt.Sprintf("\nAbout %d tokens in all, %d of them deferred.\n", all, deferred)
}

func policyWords(tool *runtime.Tool) string { return strings.Join(listing.Words(tool), " ") }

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
