package command

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const chatHelp = `Talk to one of the file's agents: the first, unless --agent names another.
A file with a model and no agents has one agent, with every tool.

With a PROMPT, the agent answers it and the command ends. Without one, each line
of standard input is the next message, until /exit or the end of the input.
The store keeps the conversation. Pass the same --session to continue it, with
the results of any requests that were decided in the meantime.

The model's words go to standard output as they arrive, and so do the results of
show_result and stop tools. Each call and the start of its result go to standard
error, with secret arguments masked.

A call that cannot be undone needs approval, unless its tool has the policy
approval: false. The agent asks for approval and input on the terminal. Without
a terminal the run is saved, the exit code is 3, and "approvals" continues it.

If the model fails or a limit is reached, the exit code is 1. On a terminal the
conversation continues after a failure or a pause, and the model is told that a
paused call has not run.`

func (p *program) chatCommand() *cobra.Command {
	var (
		name, session string
		yes           bool
	)
	cmd := &cobra.Command{
		Use:               "chat [PROMPT]",
		Short:             "Run an agent",
		Long:              chatHelp,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			f, err := p.file()
			if err != nil {
				return err
			}
			if _, err := f.Agent(name); err != nil { // before a store is made
				return err
			}
			st, err := p.optionalStore(cmd)
			if err != nil {
				return err
			} else if st == nil && session != "" {
				return errors.New("--session needs a store")
			}
			a, err := f.KeptAgent(st, name)
			if err != nil {
				return err
			}
			ctx, c := f.Claim(toolcli.AsUser(cmd.Context())), console.New(f, cmd, yes).Chat(a, st, cmp.Or(session, newRunID()))
			if len(words) > 0 {
				return c.Turn(ctx, strings.Join(words, " "))
			}
			return c.Converse(ctx, func(err error) { p.complain(cmd.ErrOrStderr(), err) })
		},
	}
	cmd.Flags().StringVar(&name, "agent", "", "the `name` of the agent")
	cmd.Flags().StringVar(&session, "session", "", "the `id` of a conversation to begin or continue")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every call without asking")
	return cmd
}
