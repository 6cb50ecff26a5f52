package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

const (
	flowHelp = `Run the file's flows.

Runs are kept under the file's state_dir, and move on while run or resume is
working on them. With --temporal they are kept there, and workers move them on.`

	flowRunHelp = `Run a flow and print its output as JSON.

The input is one JSON object, or - to read it from standard input. Each node has
a line of progress on standard error. The same --id goes on with an unfinished
run, or prints the output of a finished one.

A run that waits for a person asks if standard input is a terminal. With nobody
to ask it stops there, the exit code is 3, and "flow resume" goes on with it.`

	flowResumeHelp = `Go on with a run, and print its output as JSON.

The flags answer one request, which need not be named if it is the only one.`

	maxFlowInputBytes = 16 << 20
)

var keyAndValue = regexp.MustCompile(`^[\w.-]+=`)

// A flowProgram is the flow commands, with the flags that they share.
type flowProgram struct {
	*program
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
	cmd.AddCommand(fp.runCommand(), fp.resumeCommand(), fp.listCommand(), fp.statusCommand(), fp.abortCommand(), fp.graphCommand(), fp.workerCommand())
	return cmd
}

// command returns a command that takes between least and most words, and gets the file with its engine chosen.
func (p *flowProgram) command(use, short string, least, most int, run func(cmd *cobra.Command, f *File, words []string) error) *cobra.Command {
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
		return run(cmd, f, append(words, "")) // an optional word is empty
	}
	return cmd
}

func (p *flowProgram) runCommand() *cobra.Command {
	var (
		id  string
		yes bool
	)
	cmd := p.command("run NAME [JSON | -]", "Run a flow and print its output", 1, 2, func(cmd *cobra.Command, f *File, words []string) error {
		if keyAndValue.MatchString(words[1]) {
			return errors.New(`the input is one JSON object, such as '{"name": "value"}'; for key=value, use "call"`)
		}
		ff, err := f.flowNamed(words[0])
		input := []byte(words[1])
		if err == nil && words[1] == "-" {
			input, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxFlowInputBytes+1))
		}
		if err != nil {
			return err
		}
		id = cmp.Or(id, newRunID())
		return newConsole(f, cmd, yes).follow(cmd.Context(), id, func(ctx context.Context) (*flow.Run, error) {
			return f.engine.Run(ctx, ff.draft, id, input)
		})
	})
	cmd.Long = flowRunHelp
	cmd.Flags().StringVar(&id, "id", "", "the run's `id`; by default a new one")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every request without asking")
	return cmd
}

func newRunID() string { return strings.ToLower(rand.Text()[:12]) }

// findRun returns a run and its flow.
func (f *File) findRun(ctx context.Context, id string) (*flow.Run, *flow.Flow, error) {
	run, err := f.engine.Status(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	ff, err := f.flowNamed(run.Flow)
	if err != nil {
		return nil, nil, fmt.Errorf("run %s: %w", id, err)
	}
	return run, ff.draft, nil
}

func (p *flowProgram) resumeCommand() *cobra.Command {
	var (
		d             runtime.Decision
		input, result string
		yes           bool
	)
	cmd := p.command("resume ID [REQUEST]", "Go on with a run, and answer what it waits for", 1, 2, func(cmd *cobra.Command, f *File, words []string) error {
		run, draft, err := f.findRun(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		decisions, err := decisionsFor(run, words[1], d, input, result)
		if err != nil {
			return err
		}
		return newConsole(f, cmd, yes).follow(cmd.Context(), run.ID, func(ctx context.Context) (*flow.Run, error) {
			return f.engine.Resume(ctx, draft, run.ID, decisions...)
		})
	})
	cmd.Long = flowResumeHelp
	cmd.Flags().BoolVar(&d.Approve, "approve", false, "approve the request")
	cmd.Flags().BoolVar(&d.Deny, "deny", false, "deny the request")
	cmd.Flags().StringVar(&d.Reason, "reason", "", "the `text` that says why it is denied")
	cmd.Flags().StringVar(&input, "input", "", "the `JSON` that it asks the user for")
	cmd.Flags().StringVar(&result, "result", "", "the `JSON` result of an external call")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every request without asking")
	for _, other := range []string{"approve", "input", "result"} {
		cmd.MarkFlagsMutuallyExclusive("deny", other)
	}
	return cmd
}

// decisionsFor returns the decision that the flags make, if any.
func decisionsFor(run *flow.Run, request string, d runtime.Decision, input, result string) ([]runtime.Decision, error) {
	answered := d.Approve || d.Deny || input != "" || result != ""
	switch {
	case d.Reason != "" && !d.Deny:
		return nil, errors.New("--reason goes with --deny")
	case !answered && request != "":
		return nil, errors.New("answer the request with --approve, --deny, --input or --result")
	case !answered:
		return nil, nil
	case run.State != flow.Paused && run.State != flow.Running:
		return nil, endedAlready(run)
	case input != "" && !json.Valid([]byte(input)):
		return nil, errors.New(`--input takes one JSON object, such as '{"name": "value"}'`)
	case request == "" && len(run.Requests) != 1:
		return nil, fmt.Errorf("run %s has %d open requests; \"flow status\" shows them, and resume takes the one to answer", run.ID, len(run.Requests))
	case request == "":
		request = run.Requests[0].ID
	}
	if d.ID, d.Input = request, json.RawMessage(input); result != "" {
		d.Result = &runtime.Result{JSON: json.RawMessage(result)}
	}
	return []runtime.Decision{d}, nil
}

func endedAlready(run *flow.Run) error {
	return fmt.Errorf("run %s has ended already, as %s", run.ID, run.State)
}

func (p *flowProgram) listCommand() *cobra.Command {
	return p.command("list", "List the runs that have not ended", 0, 0, func(cmd *cobra.Command, f *File, _ []string) error {
		ids, err := f.engine.Unfinished(cmd.Context())
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, id := range ids {
			if run, unread := f.engine.Status(cmd.Context(), id); unread != nil {
				err = errors.Join(err, unread)
			} else {
				fmt.Fprintf(table, "%s\t%s\t%s\n", run.ID, run.Flow, run.State)
			}
		}
		return errors.Join(err, table.Flush())
	})
}

func (p *flowProgram) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := p.command("status ID", "Show how far a run has come", 1, 1, func(cmd *cobra.Command, f *File, words []string) error {
		run, err := f.engine.Status(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		return newConsole(f, cmd, false).status(cmd.Context(), run, asJSON)
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *flowProgram) abortCommand() *cobra.Command {
	return p.command("abort ID", "End a run for good", 1, 1, func(cmd *cobra.Command, f *File, words []string) error {
		run, draft, err := f.findRun(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		if run.State == flow.Done || run.State == flow.Failed {
			return endedAlready(run)
		}
		return f.engine.Abort(cmd.Context(), draft, run.ID)
	})
}

func (p *flowProgram) graphCommand() *cobra.Command {
	return p.command("graph NAME", "Print a flow as a Mermaid flowchart", 1, 1, func(cmd *cobra.Command, f *File, words []string) error {
		ff, err := f.flowNamed(words[0])
		if err != nil {
			return err
		}
		_, err = io.WriteString(cmd.OutOrStdout(), f.doc.Redact(ff.draft.Mermaid()))
		return err
	})
}
