package toolcli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
)

// completeCall offers the tools' names, then the chosen tool's keys, then a key's allowed values.
func completeCall(list Lister) cobra.CompletionFunc {
	return func(cmd *cobra.Command, words []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
		tools, _ := list(cmd.Context(), nil) // the command itself will say what is wrong
		var offers []cobra.Completion
		offer := func(word, description string) {
			if strings.HasPrefix(word, begun) {
				offers = append(offers, cobra.CompletionWithDesc(oneLine(word), oneLine(firstSentence(description))))
			}
		}
		if len(words) == 0 {
			for _, tool := range tools {
				offer(tool.Name, tool.Description)
			}
			return offers, cobra.ShellCompDirectiveNoFileComp
		}
		var input shape
		if i := slices.IndexFunc(tools, func(tool *runtime.Tool) bool { return tool.Name == words[0] }); i >= 0 {
			input = parseShape(tools[i].InputSchema)
		}
		if key, _, ok := strings.Cut(begun, "="); ok {
			member, _ := input.member(key)
			for _, value := range member.keyword("enum").List() {
				offer(key+"="+value.Text, "")
			}
			return offers, cobra.ShellCompDirectiveNoFileComp
		}
		for _, p := range input.properties() {
			offer(p.name+"=", p.description())
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}
