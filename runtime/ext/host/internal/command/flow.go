package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const (
	flowHelp = `Run the file's flows.

Runs are kept in the file's store, and advance while "flow run" or "flow resume"
is working on them. With --temporal they are kept on that server, and workers
advance them. The connection to Temporal does not use TLS.

The exit code is 1 for invalid input, or for a run that failed or was
interrupted. It is 2 if the command was refused, and 3 if the run is paused.`

	flowRunHelp = `Run a flow and print its output as JSON.

The input is one JSON object, key=value pairs as for "call", or - to read JSON
from standard input. Each node prints a line of progress on standard error.

If a run with the same --id is unfinished, it continues. If it has ended,
nothing runs: the command says so, and prints that run's output.

A run that needs a person asks on the terminal. Without a terminal it pauses,
the exit code is 3, and "flow resume" continues it. The same goes for a flow
that you start with "call", which prints the run's id when it pauses.`

	flowRetryHelp = `Continue a failed run at the node that failed.

That node gets one more attempt, and asks for its approval again. Nodes that had
ended do not run again. The run asks before it repeats a call that may have
taken effect.`

	flowListHelp = `List the id, flow and state of each run that has not ended.

A run belongs to a scope, which keeps one user's runs apart from another's. This
lists the runs that toolrun's own commands started, such as one that "chat" left
paused. --all also lists the others, such as one whose MCP client hung up.`

	flowStatusHelp = `Show a run's steps, and the requests that it waits for.

A run that was interrupted shows as running until it is resumed.`

	flowAbortHelp = `End an unfinished run for good.

Another process that is working on the run notices within a second.`
)

// A flowProgram is the flow commands, with the flags that they share.
type flowProgram struct {
	*program
	scope                         string
	address, namespace, taskQueue string
	temporal                      client.Client
}

func (p *program) flowCommand() *cobra.Command {
	fp := &flowProgram{program: p}
	cmd := &cobra.Command{
		Use: "flow", Short: "Run flows", Long: flowHelp, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }, // so that a misspelt command is an error
	}
	fp.addTemporalFlags(cmd)
	cmd.PersistentFlags().StringVar(&fp.scope, "scope", "", "the `scope` whose runs to work on, as \"flow list --all\" shows it")
	cmd.AddCommand(fp.runCommand(), fp.resumeCommand(), fp.retryCommand(), fp.listCommand(), fp.statusCommand(), fp.abortCommand(), fp.graphCommand(), fp.workerCommand())
	return cmd
}

// command returns a command that takes between least and most words, and gets the file with its engine chosen.
func (p *flowProgram) command(use, short string, least, most int, run func(cmd *cobra.Command, f *toolsfile.File, words []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions}
	cmd.Args = func(_ *cobra.Command, words []string) error {
		if len(words) < least || len(words) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		f, err := p.file()
		if err == nil {
			err = p.connect(cmd, f)
		}
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("scope") {
			cmd.SetContext(runtime.WithScope(cmd.Context(), p.scope))
		}
		return run(cmd, f, words)
	}
	return cmd
}

func (p *flowProgram) runCommand() *cobra.Command {
	var (
		id  string
		yes bool
	)
	cmd := p.command("run NAME [JSON | key=value... | -]", "Run a flow and print its output", 1, math.MaxInt, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		draft, err := f.Draft(words[0])
		if err != nil {
			return err
		}
		input, err := toolcli.Arguments(cmd.Context(), words[1:], cmd.InOrStdin(), draft.Tool(f.Engine()).InputSchema)
		if err != nil {
			return err
		}
		var before *flow.Run
		if id != "" {
			before, _ = f.Glance(cmd.Context(), id) // Run has the same errors
		}
		id = cmp.Or(id, newRunID())
		return console.New(f, cmd, yes).GoOn(cmd.Context(), id, before, func(ctx context.Context) (*flow.Run, error) {
			return f.Engine().Run(ctx, draft, id, input)
		})
	})
	cmd.Long = flowRunHelp
	cmd.Flags().StringVar(&id, "id", "", "the run's `id`; by default a new one")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every request without asking")
	return cmd
}

func newRunID() string { return strings.ToLower(rand.Text()[:12]) }

func (p *flowProgram) retryCommand() *cobra.Command {
	var yes bool
	cmd := p.command("retry ID", "Continue a failed run at the node that failed", 1, 1, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		run, draft, err := f.FindRun(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		return console.New(f, cmd, yes).Follow(cmd.Context(), run.ID, func(ctx context.Context) (*flow.Run, error) {
			return f.Engine().Retry(ctx, draft, run.ID)
		})
	})
	cmd.Long = flowRetryHelp
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every request without asking")
	return cmd
}

func (p *flowProgram) listCommand() *cobra.Command {
	var all bool
	cmd := p.command("list", "List the runs that have not ended", 0, 0, func(cmd *cobra.Command, f *toolsfile.File, _ []string) error {
		listings, err := f.Engine().AllUnfinished(cmd.Context())
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, l := range listings {
			if !all && l.Scope != runtime.ScopeOf(cmd.Context()) {
				continue
			}
			state := flow.State("unknown")
			if run, unread := f.Glance(runtime.WithScope(cmd.Context(), l.Scope), l.ID); unread != nil {
				err = errors.Join(err, unread)
			} else {
				state = run.State
			}
			if fmt.Fprintf(table, "%s\t%s\t%s", console.Harmless(l.ID), l.Flow, state); all {
				fmt.Fprintf(table, "\t--scope %s", console.ShellWord(l.Scope))
			}
			fmt.Fprintln(table)
		}
		return errors.Join(err, table.Flush())
	})
	cmd.Long = flowListHelp
	cmd.Flags().BoolVar(&all, "all", false, "list the runs of every scope, with the flag that reaches each")
	return cmd
}

func (p *flowProgram) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := p.command("status ID", "Show how far a run has come", 1, 1, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		run, err := f.Engine().Status(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		return console.New(f, cmd, false).Status(cmd.Context(), run, asJSON)
	})
	cmd.Long = flowStatusHelp
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *flowProgram) abortCommand() *cobra.Command {
	cmd := p.command("abort ID", "End a run for good", 1, 1, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		// A run can be aborted even if no worker tells its state, or the file has its flow no more.
		var draft *flow.Flow
		if run, err := f.Glance(cmd.Context(), words[0]); err == nil {
			if run.State == flow.Done || run.State == flow.Failed {
				return console.EndedAlready(run)
			}
			draft, _ = f.Draft(run.Flow)
		}
		return f.Engine().Abort(cmd.Context(), draft, words[0])
	})
	cmd.Long = flowAbortHelp
	return cmd
}

func (p *flowProgram) graphCommand() *cobra.Command {
	return p.command("graph NAME", "Print a flow as a Mermaid flowchart", 1, 1, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		draft, err := f.Draft(words[0])
		if err != nil {
			return err
		}
		_, err = io.WriteString(cmd.OutOrStdout(), f.Redact(draft.Mermaid()))
		return err
	})
}
