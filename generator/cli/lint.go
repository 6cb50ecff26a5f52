package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/lint"
)

const lintHelp = `Print advice on tools that a model may use badly, as file:line:col.

Each line ends in the name of its rule, which //toolgen:nolint takes to silence it.
The exit code is 1 if there is any advice, and 2 for mistakes in the source.`

func (a *app) lintCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "lint [packages]",
		Short:             "Print advice on tools that a model may use badly",
		Long:              lintHelp,
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			var advice []diag.Diagnostic
			_, err := a.analyze(cmd.Context(), patterns, func(pkg *ir.Package, mistakes *diag.List) {
				found := mistakes.Fresh()
				lint.Package(pkg, found)
				advice = append(advice, found.Sorted()...)
			})
			if err != nil || len(advice) == 0 {
				return err
			}
			for _, d := range advice {
				d.Pos.Filename = relative(d.Pos.Filename)
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), d); err != nil {
					return err
				}
			}
			return exitFindings
		},
	}
}
