package cli

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/contract"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/revision"
)

const diffHelp = `Show how the tools changed for their callers since a git revision.

  $ toolgen diff origin/main ./...
  breaking    pay: approval dropped
  breaking    get_weather: days: maximum changed from 14 to 7
  compatible  get_weather: lang: added
  tokens      get_weather: +9
  tokens      in all: +9, from 151 to 160

The exit code is 1 if a change is breaking. On a branch, compare with the commit
where it began, or else tools that main has gained since will look removed:

  toolgen diff "$(git merge-base origin/main HEAD)" ./...

It reads the source, not the generated files, and changes neither the work tree
nor the index. Modules outside the repository are read as they are now.

Function bodies are not compared, so swapping one guard or approval predicate for
another counts as compatible. Moving a tool between the packages is no change.
A //toolgen:type that no tool uses is ignored.

--json prints an array of objects with package, tool, path, message, breaking and
strands_paused_calls. A tool's first change also has its growth in tokens.

These changes are breaking:

  - A tool is removed, renamed or put under a build constraint.
  - A parameter is removed, renamed or newly required.
  - A parameter accepts less: its type, range, length, values or variants are
    narrowed, or it has a new or changed pattern, format or declared schema.
  - A result's field is removed or renamed, changes its type, or may now be null
    or absent.
  - A value is no longer injected, or no longer secret.
  - Approval of every call becomes approval of some calls.
  - A call that is paused now might not be able to resume. That is so if its tool
    is gone, its arguments may be refused, a value's format changes, or an
    optional value gains a default. Such a call can still be denied. If none of
    the tool's directives makes it pause, this is only noted.

So are these changes to a tool's options:

`

func (a *app) diffCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff REF [packages]",
		Short: "Show how the tools changed since a git revision",
		Long:  diffHelp + contract.SafeguardsHelp(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name the git revision to compare with, as in %q", "toolgen diff main")
			}
			after, err := a.analyze(cmd.Context(), args[1:])
			if err != nil {
				return err
			}
			before, err := a.analyzeAt(cmd.Context(), args[0], args[1:])
			if err != nil {
				return err
			}
			return writeChanges(cmd.OutOrStdout(), before, after, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as JSON")
	return cmd
}

// analyzeAt is analyze for the sources at a git revision.
func (a *app) analyzeAt(ctx context.Context, ref string, patterns []string) ([]*ir.Package, error) {
	old, err := revision.Checkout(ctx, ref)
	if err != nil {
		return nil, err
	}
	defer old.Remove()
	if patterns = patternsIn(old, patterns); len(patterns) == 0 {
		return nil, nil
	}
	packages, err := project.Load(ctx, load.Config{Dir: old.Dir, Patterns: patterns, Tags: a.tags, Env: old.Env})
	if err == nil {
		return packages, nil
	}
	mistakes, _ := errors.AsType[diag.Mistakes](err)
	for i, d := range mistakes {
		mistakes[i].Pos.Filename = ref + ":" + old.Name(d.Pos.Filename)
	}
	return nil, fmt.Errorf("at %s: %w", ref, err)
}

// patternsIn returns the patterns as they apply to a revision, without the folders in which it has no Go files.
func patternsIn(old *revision.Copy, patterns []string) (kept []string) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		dir, _, recursive := strings.Cut(pattern, "...")
		switch {
		case filepath.IsAbs(dir):
			pattern = filepath.Join(old.Locate(dir), pattern[len(dir):])
			dir = old.Locate(dir)
		case build.IsLocalImport(pattern):
			dir = filepath.Join(old.Dir, dir)
		default:
			kept = append(kept, pattern)
			continue
		}
		if hasGoFiles(dir, recursive) {
			kept = append(kept, pattern)
		}
	}
	return kept
}

func hasGoFiles(dir string, recursive bool) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if found = found || strings.HasSuffix(path, ".go"); found || err != nil {
			return fs.SkipAll
		}
		if entry.IsDir() && path != dir && !recursive {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

func writeChanges(w io.Writer, before, after []*ir.Package, asJSON bool) (err error) {
	changes := contract.Compare(before, after)
	if asJSON {
		err = printJSON(w, append([]contract.Change{}, changes...))
	} else {
		_, err = io.WriteString(w, changeLines(changes)+totalLine(contract.Tokens(before), contract.Tokens(after)))
	}
	if err == nil && slices.ContainsFunc(changes, func(c contract.Change) bool { return c.Breaking }) {
		return exitFindings
	}
	return err
}

func totalLine(before, after int) string {
	if before == after {
		return ""
	}
	return fmt.Sprintf("tokens      in all: %+d, from %d to %d\n", after-before, before, after)
}

// changeLines puts the breaking changes first, and those of size last. It names packages only if there are several.
func changeLines(changes []contract.Change) string {
	several := slices.ContainsFunc(changes, func(c contract.Change) bool { return c.Package != changes[0].Package })
	var breaking, compatible, sizes strings.Builder
	for _, c := range changes {
		subject := c.Tool
		if several {
			subject = c.Package + " " + subject
		}
		if c.Tokens != 0 {
			fmt.Fprintf(&sizes, "tokens      %s: %+d\n", subject, c.Tokens)
		}
		if c.Path != "" {
			subject += ": " + c.Path
		}
		if c.Breaking {
			fmt.Fprintf(&breaking, "breaking    %s: %s\n", subject, c.Message)
		} else {
			fmt.Fprintf(&compatible, "compatible  %s: %s\n", subject, c.Message)
		}
	}
	return breaking.String() + compatible.String() + sizes.String()
}
