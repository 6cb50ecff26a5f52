package command

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// callCommand is toolcli's, but names the run of a flow that has paused: it is kept, and calling again would start another.
func (p *program) callCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = toolcli.Call(p.list, func(ctx context.Context, name string) (*runtime.Toolset, error) {
		set, err := p.openFor(ctx, name)
		if err != nil {
			return nil, err
		}
		tool, err := set.Lookup(ctx, name)
		if err != nil || !tool.MayPause() || slices.Contains(p.loaded.FlowNames(), name) { // a flow keeps its own run
			return set, err
		}
		return p.keep(cmd, set, name)
	})
	call := cmd.RunE
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		id := newRunID()
		cmd.SetContext(toolsfile.WithRunID(cmd.Context(), id))
		err := call(cmd, words)
		if runtime.KindOf(err) != runtime.Pending || !slices.Contains(p.loaded.FlowNames(), words[0]) {
			return err
		}
		run, err := p.loaded.Engine().Status(cmd.Context(), id)
		if err != nil {
			return err
		}
		return console.New(p.loaded, cmd, false).Paused(cmd.Context(), run)
	}
	return cmd
}

func (p *program) openFor(_ context.Context, name string) (*runtime.Toolset, error) {
	f, err := p.file()
	if err != nil {
		return nil, err
	}
	return f.Around(name)
}
