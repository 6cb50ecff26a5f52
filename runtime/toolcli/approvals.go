package toolcli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const approvalsHelp = `See and decide the requests that wait for a person.

  PROGRAM approvals list
  PROGRAM approvals approve k3f5x2m7q4abw6zd-1
  PROGRAM approvals deny k3f5x2m7q4abw6zd-1 --reason "Too late for a refund"

A call, an agent's run or a flow's run is a piece of work. When work pauses with
nobody to ask, its requests wait in the store. When you decide one, the work
continues in this process, and its result is printed.

The decision is logged under your system user, or under the name given to --as.
That name is not verified, because whoever can run this command can also open the
store. To authenticate the people who decide, use the package approvalhttp.

Exit codes of approve, deny and continue:
  0  The work has ended or waits for a timer, or the decision was stored for
     another program that has the tools.
  1  The decision stands, but the work failed for a reason other than a denial.
  2  Nothing was decided. Someone else was first, the request has expired, or
     your answer or your name was refused.
  3  The work has paused again. Standard error names its requests.`

// A StoreOpener returns the store that a command works on. The command does not close it.
type StoreOpener func(ctx context.Context) (*store.Store, error)

// A Preparer is called before a command goes on with work of that name, such as "agent support".
// It may give the store that toolset, agent or flow, and returns the context to go on in.
type Preparer func(ctx context.Context, name string) (context.Context, error)

// Approvals returns the commands that list, show and decide a store's requests, and print its log.
// Prepare may be nil, if the store has the program's toolsets, agents and flows already.
func Approvals(open StoreOpener, prepare Preparer) *cobra.Command {
	a := approvals{open, prepare}
	cmd := &cobra.Command{
		Use: "approvals", Short: "See and decide what waits for a person", Long: approvalsHelp, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }, // so that a misspelt command is an error
	}
	cmd.AddCommand(a.listCommand(), a.showCommand(), a.approveCommand(), a.denyCommand(), a.continueCommand(), a.abortCommand(), a.logCommand())
	return cmdhelp.Named(cmd)
}

type approvals struct {
	open    StoreOpener
	prepare Preparer
}

// A desk is one of those commands at work, with its store open.
type desk struct {
	*store.Store
	cmd     *cobra.Command
	prepare Preparer
}

// command returns one that takes the words in use: "ID", "[ID]" or none. Without an id, run gets "".
func (a approvals) command(use, short string, run func(ctx context.Context, d desk, id string) error) *cobra.Command {
	least, most := strings.Count(use, " ID"), strings.Count(use, "ID")
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(cmd *cobra.Command, words []string) error {
			if len(words) < least || len(words) > most || len(words) > 0 && words[0] == "" {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			st, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			return run(cmd.Context(), desk{st, cmd, a.prepare}, strings.Join(words, ""))
		},
	}
}

// find returns the work that has the id, or else the request that has it and its work.
func (d desk) find(ctx context.Context, id string) (*store.Request, *store.Work, error) {
	request, err := d.Request(ctx, id)
	if err == nil {
		work, err := d.Work(ctx, request.Work)
		return &request, work, err
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, nil, err
	}
	work, err := d.Work(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("no request or work has the id %.100q; %q shows what waits", id, approvalsCommand(d.cmd, "list"))
	}
	return nil, work, err
}

// prepared returns the context in which to go on with work.
func (d desk) prepared(ctx context.Context, work *store.Work) (context.Context, error) {
	ctx = runtime.WithProgress(ctx, (&caller{stderr: d.cmd.ErrOrStderr()}).report)
	if d.prepare == nil {
		return ctx, nil
	}
	return d.prepare(ctx, work.Name)
}

func (a approvals) continueCommand() *cobra.Command {
	return a.command("continue ID", "Continue work that was interrupted", func(ctx context.Context, d desk, id string) error {
		_, work, err := d.find(ctx, id)
		if err != nil {
			return err
		}
		return d.goOn(ctx, work)
	})
}

func (d desk) goOn(ctx context.Context, work *store.Work) error {
	if hasEnded(work) {
		d.cmd.PrintErrf("Work %s has ended already, so nothing runs.\n", oneLine(work.ID))
		return d.report(work)
	}
	ctx, err := d.prepared(ctx, work)
	if err != nil {
		return err
	}
	next, err := d.Continue(ctx, work.ID)
	if err != nil {
		return d.interrupted(work, err)
	}
	return d.report(next)
}

func (a approvals) abortCommand() *cobra.Command {
	return a.command("abort ID", "End unfinished work for good, and withdraw its requests", func(ctx context.Context, d desk, id string) error {
		_, work, err := d.find(ctx, id)
		if err != nil {
			return err
		}
		if hasEnded(work) {
			return fmt.Errorf("work %s has ended already, as %s", work.ID, work.State)
		}
		return d.Abort(ctx, work.ID)
	})
}

func hasEnded(work *store.Work) bool { return work.State == store.Done || work.State == store.Failed }
