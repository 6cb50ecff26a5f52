package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

const generateHelp = `Toolgen turns Go functions marked //toolgen:tool into tools that a model can call.

  toolgen                                # generate for the package in this folder
  toolgen ./...                          # or for every package below it
  toolgen --target openai-strict,gemini  # and refuse what these cannot carry

If toolgen is a tool of your module, write "go tool toolgen".

With no command, it writes tools_gen.go in each package, and removes output that
no tool needs any more. It prints nothing when it succeeds. If any package has a
mistake, it reports them all and writes nothing. --target adds checks, and never
changes the output.

Packages are patterns as the go command takes them, and "." by default. Results
go to standard output, and everything else to standard error.

Exit codes:
  0  Success.
  1  A check found something, or the tool's call failed.
  2  The command could not do its job: wrong usage, an unknown tool, a mistake
     in the source, a failed build or a failed provider function.
  3  The call paused, and there was nobody to ask.`

func (a *app) generateCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "toolgen [packages]",
		Long:              generateHelp,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			changes, err := a.plan(cmd.Context(), cmd.ErrOrStderr(), patterns)
			if err != nil {
				return explainWord(cmd, patterns, err)
			}
			return apply(spareListed(changes))
		},
	}
}

// explainWord adds advice to the go command's error for a word that was not meant as an import path.
func explainWord(root *cobra.Command, patterns []string, err error) error {
	if _, loaded := errors.AsType[diag.Mistakes](err); loaded || len(patterns) == 0 || strings.ContainsAny(patterns[0], `./\`) {
		return err
	}
	word, names := patterns[0], []string{"--version"}
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	if advice := spell.Suggest(word, names); advice != "" && !isDir(word) {
		return fmt.Errorf("%q is neither a command nor a package%s", word, advice)
	}
	return err
}

func completeDirs(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
