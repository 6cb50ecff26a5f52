package cli

import (
	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// noteStale warns that the user's program has other tools than the catalog, which is read from the source.
func (a *app) noteStale(cmd *cobra.Command, c *catalog, patterns []string) {
	changes, err := project.Outdated(c.packages)
	if err != nil {
		cmd.PrintErrln("warning: the generated code cannot be brought up to date:", err)
	}
	if len(changes) == 0 {
		return
	}
	remedy := project.Remedy(cmd.Context(), "", a.tags, patterns)
	for _, change := range changes {
		cmd.PrintErrln("warning:", change.Message(relative(change.Path), remedy))
	}
}
