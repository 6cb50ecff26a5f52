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

With a PROMPT, the agent answers it and the command ends. With none, each line
of standard input is the next message of one conversation, until the line /exit
or the end of the input. The model's words go to standard output as they come,
and each call is shown on standard error.

A call that cannot be undone needs approval, unless its tool has the policy
approval: false. Approval and input are asked for if standard input is a terminal.
With nobody to ask the run is kept, the exit code is 3, and "approvals" goes on
with it. The same --session goes on with a conversation.`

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
	cmd.Flags().StringVar(&session, "session", "", "the `id` of a conversation to go on with, or to begin")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every call without asking")
	return cmd
}
