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
	for _, change := range changes {
		cmd.PrintErrf("warning: %s is %s\n", relative(change.Path), change.State)
	}
	if len(changes) > 0 {
		cmd.PrintErrln("warning: this command follows the source, but your program is stale until you run:", a.remedy(cmd.Context(), patterns))
	}
}
