package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/lint"
)

const lintHelp = `Print advice on tools that a model may use badly.

  toolgen lint ./...

Each line gives a position, the advice and the name of its rule. The exit code is
1 if there is any advice, and 2 if the source has a mistake.

To silence a rule, name it above a tool or a //toolgen:use block. Above the
package clause, it is silenced for the whole package. A value after the rule
silences it only for that parameter:

  //toolgen:nolint unhinted identity=user_id // Support may look at any user.

A nolint line that silences nothing is reported too.

The rules understand only English names and descriptions, and skip resources and
prompts. A function from another package is not asked for comments or a limit.

Rules:
`

func (a *app) lintCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "lint [packages]",
		Short:             "Print advice on tools that a model may use badly",
		Long:              lintHelp + directive.RulesHelp(),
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
