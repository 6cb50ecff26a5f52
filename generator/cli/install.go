package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/jsonedit"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A client is a program that starts the MCP servers that a file of its user lists.
type client struct {
	dir       func() (string, error)
	dirFrom   string // a variable that replaces dir
	file      string
	list      string // the key of the servers
	entryType string
}

var clients = map[string]client{
	"claude-desktop": {dir: os.UserConfigDir, file: "Claude/claude_desktop_config.json", list: "mcpServers"},
	"claude-code":    {dir: os.UserHomeDir, dirFrom: "CLAUDE_CONFIG_DIR", file: ".claude.json", list: "mcpServers", entryType: "stdio"},
	"cursor":         {dir: os.UserHomeDir, file: ".cursor/mcp.json", list: "mcpServers", entryType: "stdio"},
	"vscode":         {dir: os.UserConfigDir, file: "Code/User/mcp.json", list: "servers", entryType: "stdio"},
}

func (c client) path() (_ string, err error) {
	dir := os.Getenv(c.dirFrom)
	if dir == "" {
		if dir, err = c.dir(); err != nil {
			return "", fmt.Errorf("%w; name the client's file with --file", err)
		}
	}
	return filepath.Join(dir, filepath.FromSlash(c.file)), nil
}

// An installation holds the flags of install.
type installation struct {
	*app
	pattern, name, file string
	env                 []string
	print, force        bool
}

const installHelp = `Add a package's tools to an MCP client, which will then start "toolgen serve".

  toolgen install claude-desktop
  toolgen install claude-code -p ./weather --env WEATHER_API_KEY
  toolgen install vscode --file .vscode/mcp.json -- --drop-keys action

Flags after -- are passed to serve. Unless --file names another, the entry goes
in the client's own file:

  claude-desktop  CONFIG/Claude/claude_desktop_config.json
  claude-code     ~/.claude.json, or that file in $CLAUDE_CONFIG_DIR
  cursor          ~/.cursor/mcp.json
  vscode          CONFIG/Code/User/mcp.json, which is the default profile's

CONFIG is your configuration folder, as Go's os.UserConfigDir gives it.

The entry runs your module's toolgen if it has one as a tool, and otherwise this
program. It records full paths, your PATH, and Go settings such as GOFLAGS, so
run install again when those change. Keys and variables that you have added to
the entry are kept. The values of --env are written to the file too.

The rest of the file stays byte for byte as it is, with its comments, its mode
and any link to it. The file is replaced atomically, and left alone if it cannot
be parsed.`

func (a *app) installCommand() *cobra.Command {
	in, names := &installation{app: a}, slices.Sorted(maps.Keys(clients))
	cmd := &cobra.Command{
		Use: "install CLIENT [-- flags of serve]", Short: "Add the tools to Claude Desktop, Claude Code, Cursor or VS Code", Long: installHelp,
		ValidArgs: names,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return fmt.Errorf("install takes one client, of %s; name a package with -p", strings.Join(names, ", "))
			}
			if _, known := clients[args[0]]; !known {
				return fmt.Errorf("there is no client %q; %s", args[0], nearest.Advice(args[0], names))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return in.run(cmd, clients[args[0]], args[1:]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&in.pattern, "package", "p", ".", "the `package` of the tools, or a pattern")
	flags.StringVar(&in.name, "name", "", "the server's `name` (default the package's folder)")
	flags.StringVar(&in.file, "file", "", "the `path` of another file, such as a project's .mcp.json")
	flags.StringArrayVar(&in.env, "env", nil, "set `NAME=VALUE` for the tools; NAME alone copies your value")
	flags.BoolVar(&in.print, "print", false, "print the entry, and write nothing")
	flags.BoolVar(&in.force, "force", false, "replace another server's entry of the same name")
	return cmd
}

func (in *installation) run(cmd *cobra.Command, c client, serveFlags []string) error {
	entry, err := in.entry(cmd.Context(), serveFlags)
	if err != nil {
		return err
	}
	entry.Type, in.name = c.entryType, cmp.Or(in.name, entry.name)
	if in.print {
		text, err := in.edit(nil, c, entry)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		return err
	}
	if in.file == "" {
		if in.file, err = c.path(); err != nil {
			return err
		}
	}
	before, err := os.ReadFile(in.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after, err := in.edit(before, c, entry)
	if err == nil && bytes.Equal(before, after) {
		cmd.PrintErrf("%s is up to date in %s.\n", in.name, in.file)
		return nil
	}
	if err == nil {
		err = replaceFile(in.file, before, after)
	}
	if err != nil {
		return fmt.Errorf("%s was left as it is: %w; --print shows the entry, to add by hand", in.file, err)
	}
	cmd.PrintErrf("Wrote %s to %s. Restart the client.\n", in.name, in.file)
	return nil
}

// edit returns a client's file with the entry. An earlier entry for the same tools keeps its other keys and variables.
func (in *installation) edit(text []byte, c client, entry serverEntry) ([]byte, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil, err
	}
	args, _ := doc.Get(c.list, in.name, "args").([]any)
	switch isOurs := slices.Contains(args, any(entry.dir)) && slices.Contains(args, "serve"); {
	case isOurs && !in.force:
		err = cmp.Or(doc.Set(entry.Command, c.list, in.name, "command"), doc.Set(entry.Args, c.list, in.name, "args"))
		for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
			err = cmp.Or(err, doc.Set(entry.Env[name], c.list, in.name, "env", name))
		}
	case in.force || doc.Get(c.list, in.name) == nil:
		err = doc.Set(entry, c.list, in.name)
	default:
		err = fmt.Errorf("it has another server named %q; choose a --name, or replace that with --force", in.name)
	}
	return doc.Bytes(), err
}
