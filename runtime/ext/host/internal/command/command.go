// Package command has toolrun's commands and their flags.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/dev"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/ownfiles"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const modulePath = "github.com/toolgen-dev/toolgen/runtime/ext/host"

const rootHelp = `Run the tools, agents and flows of a YAML file.

The file is tools.yaml, unless -f names another. Results go to standard output,
and everything else to standard error.

The exit code is 0 on success, and 1 if the call or run failed. It is 2 for a
mistake in the command or the file, and 3 if the work paused with nobody to ask.`

// What toolrun adds to the help of the commands that it shares.
const (
	listNote = `If an MCP server cannot be reached, the other tools are still listed, and the
exit code is 2.`

	callNote = `No other tool's server is started. If the tool may pause, the call is kept in
the file's store.`

	serveNote = `If the file has the key store, every call is kept in that store. Without the
key, calls are kept only if the file has an MCP server or a tool that may pause,
and --claims is not given.`
)

// Run runs the toolrun command in args, which follow the program's name, and returns the exit code.
// Ending ctx stops it cleanly.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var p program
	root := p.commands()
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	ctx = runtime.AsOperator(ctx)
	err := errors.Join(root.ExecuteContext(ctx), p.unlisted)
	if p.loaded != nil {
		err = errors.Join(err, p.loaded.Close())
	}
	if err != nil {
		p.complain(stderr, err)
	}
	return toolcli.ExitCode(err)
}

// A program is one run of toolrun.
type program struct {
	path     string
	loaded   *toolsfile.File
	unlisted error // why a listing lacked some server's tools
}

func (p *program) commands() *cobra.Command {
	root := &cobra.Command{Use: "toolrun", Long: rootHelp, Version: toolcli.Version(modulePath), SilenceErrors: true, SilenceUsage: true}
	root.PersistentFlags().StringVarP(&p.path, "file", "f", "tools.yaml", "the `path` of the file")
	_ = root.MarkPersistentFlagFilename("file", "yaml", "yml", "json") // the flag exists
	root.AddCommand(p.initCommand(), p.checkCommand(), withNote(toolcli.List(p.list), listNote), p.schemaCommand())
	root.AddCommand(withNote(p.callCommand(), callNote), withNote(p.serveCommand(), serveNote))
	flows := p.flowCommand()
	flows.PersistentPreRun = func(cmd *cobra.Command, _ []string) { cmd.SetContext(toolcli.AsUser(cmd.Context())) }
	root.AddCommand(p.chatCommand(), flows, p.approvalsCommand(), toolcli.Prune(p.existingStore), typesCommand())
	root.AddCommand(p.loginCommand(), p.logoutCommand(), dev.Command(&p.path))
	return root
}

// withNote adds a paragraph to the help of a command that toolrun shares with other programs.
func withNote(cmd *cobra.Command, note string) *cobra.Command {
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + note
	return cmd
}

// schemaCommand is toolcli's, but takes the names of tools, and then starts only the servers that may have them.
func (p *program) schemaCommand() *cobra.Command {
	cmd := toolcli.Schema(func(ctx context.Context, names []string) (tools []*runtime.Tool, err error) {
		if len(names) == 0 {
			return p.list(ctx, nil)
		}
		for _, name := range names {
			set, err := p.openFor(ctx, name)
			if err != nil {
				return nil, err
			}
			tool, err := set.Lookup(ctx, name)
			if err != nil {
				return nil, errors.New(err.Error()) // no call has failed, so the exit code is that of list
			}
			if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		return tools, nil
	})
	cmd.Use, cmd.Short, cmd.Args = "schema [NAME...]", "Print the definitions of the named tools, or of all, as JSON", cobra.ArbitraryArgs
	return cmd
}

// serveCommand keeps the tools from the files that its flags name.
func (p *program) serveCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = toolcli.Serve(func(ctx context.Context) (*runtime.Toolset, error) {
		set, err := p.open(ctx)
		// Replicas that share a folder of claims may each have a state_dir of their own, and so could not go on with stored calls.
		if err != nil || !p.loaded.NamesStore() && (!p.loaded.MayPause() || cmd.Flag("claims").Changed) {
			return set, err
		}
		return p.keep(cmd, set, "*")
	})
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		for _, flag := range []string{"token-file", "key-file", "claims", "tls-cert", "tls-key"} {
			ownfiles.Add(cmd.Flag(flag).Value.String())
		}
	}
	return cmd
}

// file loads the file on first use. It is closed when the command ends.
func (p *program) file() (f *toolsfile.File, err error) {
	if p.loaded == nil {
		p.loaded, err = toolsfile.Load(p.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file %s; name one with -f, or write one with init", p.path)
	}
	return p.loaded, err
}

// list leaves a server's failure for the end, so that the other tools are still shown.
func (p *program) list(ctx context.Context, _ []string) (tools []*runtime.Tool, err error) {
	set, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	if tools, err = set.Tools(ctx); len(tools) > 0 {
		p.unlisted, err = err, nil
	}
	return tools, err
}

func (p *program) open(context.Context) (*runtime.Toolset, error) {
	f, err := p.file()
	if err != nil {
		return nil, err
	}
	return f.Toolset(), nil
}

// keep returns the tools around pattern with the file's store, or set if it can have none.
func (p *program) keep(cmd *cobra.Command, set *runtime.Toolset, pattern string) (*runtime.Toolset, error) {
	st, err := p.optionalStore(cmd)
	if st == nil {
		return set, err
	}
	return p.loaded.Keep(st, pattern)
}

func (p *program) complain(stderr io.Writer, err error) {
	text := err.Error()
	if p.loaded != nil {
		text = p.loaded.Redact(text)
	}
	text = console.Harmless(runtime.MaskCredentials(text))
	if _, positioned := errors.AsType[toolsfile.MistakesError](err); !positioned {
		text = "toolrun: " + text
	}
	fmt.Fprintln(stderr, text)
}
