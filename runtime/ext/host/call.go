package host

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// callCommand is toolcli's, but names the run of a flow that has paused: it is kept, and calling again would start another.
func (p *program) callCommand() *cobra.Command {
	cmd := toolcli.Call(p.list, p.openFor)
	call := cmd.RunE
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		id := newRunID()
		cmd.SetContext(withRunID(cmd.Context(), id))
		err := call(cmd, words)
		if runtime.KindOf(err) != runtime.Pending || p.loaded.flows[words[0]] == nil {
			return err
		}
		run, err := p.loaded.engine.Status(cmd.Context(), id)
		if err != nil {
			return err
		}
		return newConsole(p.loaded, cmd, false).paused(cmd.Context(), run)
	}
	return cmd
}

func (p *program) openFor(_ context.Context, name string) (*runtime.Toolset, error) {
	f, err := p.file()
	if err != nil {
		return nil, err
	}
	return f.around(name)
}
