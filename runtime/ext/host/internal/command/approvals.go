package command

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// approvalsCommand is toolcli's, with the file's credentials hidden, and an agent's calls shown as chat shows them.
func (p *program) approvalsCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = toolcli.Approvals(p.existingStore, func(ctx context.Context, work string) (context.Context, error) {
		return console.New(p.loaded, cmd, false).Watch(ctx, work), p.loaded.Prepare(ctx, work)
	})
	cmd.PersistentPreRun = func(*cobra.Command, []string) {
		cmd.SetOut(redacted{p, cmd.OutOrStdout()})
		cmd.SetErr(redacted{p, cmd.ErrOrStderr()})
	}
	return cmd
}

func (p *program) existingStore(ctx context.Context) (*store.Store, error) {
	f, err := p.file()
	if err != nil {
		return nil, err
	}
	return f.ExistingStore(ctx)
}

// optionalStore returns nil, and says so, if the file's folder cannot have a store.
func (p *program) optionalStore(cmd *cobra.Command) (*store.Store, error) {
	st, err := p.loaded.OptionalStore(cmd.Context())
	if st == nil && err == nil {
		cmd.PrintErrln("The file's folder cannot be written, so nothing is kept or logged. To keep it, set state_dir or store.")
	}
	return st, err
}

// redacted hides the credentials of the program's file in each write.
type redacted struct {
	*program
	to io.Writer
}

func (r redacted) Write(data []byte) (int, error) {
	text := string(data)
	if r.loaded != nil {
		text = r.loaded.Redact(text)
	}
	if _, err := io.WriteString(r.to, text); err != nil {
		return 0, err
	}
	return len(data), nil
}
