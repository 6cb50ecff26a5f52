package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

const checkHelp = `Check that the generated files are up to date, and write nothing.

  toolgen check ./...
  toolgen check --format github --target openai,anthropic ./...

For each file that is stale, missing or no longer needed ("orphaned"), it prints
a diff that "git apply" accepts, and the command to run. CRLF line endings do not
count as a change. The exit code is 1 if a file is out of date, and 2 if the
source has a mistake.

--format github prints annotations, which put each problem beside its line in a
pull request. Their paths are relative to $GITHUB_WORKSPACE.

--format json prints one object, for editors and scripts:

  {
    "version": 1,
    "problems": [{
      "kind": "stale", "file": "weather/tools_gen.go", "line": 21, "column": 1,
      "message": "tools_gen.go is stale; run: go tool toolgen ./...",
      "diff": "--- a/weather/tools_gen.go\n..."
    }],
    "fix": "go tool toolgen ./..."
  }

The kind is stale, missing, orphaned or mistake. Mistakes have no diff or fix.`

func (a *app) checkCommand() *cobra.Command {
	var format string
	names := slices.Sorted(maps.Keys(formats))
	cmd := &cobra.Command{
		Use:               "check [packages]",
		Short:             "Check that the generated files are up to date",
		Long:              checkHelp,
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			write := formats[format]
			if write == nil {
				return fmt.Errorf("unknown format %q; --format takes %s", format, strings.Join(names, ", "))
			}
			r, err := a.check(cmd.Context(), cmd.ErrOrStderr(), patterns)
			if err != nil {
				return err
			}
			if err := write(cmd, r); err != nil {
				return err
			}
			return r.verdict()
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "the report's `format`: "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// A report is what check found: mistakes, or else changes.
type report struct {
	mistakes diag.Mistakes
	changes  []project.Change
	fix      string // the command that makes the changes
}

func (a *app) check(ctx context.Context, warnings io.Writer, patterns []string) (report, error) {
	changes, err := a.plan(ctx, warnings, patterns)
	if mistakes, ok := errors.AsType[diag.Mistakes](err); ok {
		return report{mistakes: mistakes}, nil
	}
	if changes = slices.DeleteFunc(changes, project.Change.IsPlaceholder); len(changes) == 0 {
		return report{}, err
	}
	return report{changes: changes, fix: project.Remedy(ctx, "", a.tags, patterns)}, nil
}

func (r report) verdict() error {
	switch {
	case len(r.mistakes) > 0:
		return exitUnable
	case len(r.changes) > 0:
		return exitFindings
	}
	return nil
}
