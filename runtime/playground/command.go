package playground

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const tokenVariable = "TOOLGEN_DEV_TOKEN"

const help = `Open the playground, a web page on which you try the tools as you edit them.

  PROGRAM dev
  PROGRAM dev --http :7000 --no-open

It prints the page's URL, and opens it in $BROWSER or the system's browser. That
puts the URL in a command line, so pass --no-open on a shared machine. Whoever
has the URL's token can run every tool as you, with every permission.

The tools are rebuilt after each save. While the source is broken, the page shows
why and the last good build keeps running. Each build starts with an empty
cache. A running or paused call finishes on the build that started it.

MCP clients can call the same tools at /mcp, with the URL's token as the bearer
token. They are told when the list changes. For resources and prompts, use
"serve". To keep a client's configuration across restarts, fix the address and
the token:

  export ` + tokenVariable + `=$(openssl rand -hex 16)
  PROGRAM dev --http :7000

On the page, "/" goes to the search, the arrow keys move through lists and tabs,
and Ctrl+Enter runs the tool.`

var goodToken = regexp.MustCompile(`^[\w-]{26,}$`)

// Command returns the command "dev", which serves a playground until its context ends.
// It fills in the Name, Token and Log of what configure returns.
func Command(configure func(*cobra.Command) (Config, error)) *cobra.Command {
	var address string
	var noOpen bool
	cmd := &cobra.Command{
		Use:               "dev",
		Short:             "Try the tools in a browser, as you edit them",
		Long:              help,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			token, isSet := os.LookupEnv(tokenVariable)
			if isSet && !goodToken.MatchString(token) {
				return fmt.Errorf(`%s must have at least 26 letters and digits, such as "openssl rand -hex 16" prints`, tokenVariable)
			}
			listener, err := listen(address)
			if err != nil {
				return err
			}
			defer listener.Close()
			config, err := configure(cmd)
			if err != nil {
				return err
			}
			config.Name, config.Token, config.Log = cmd.CommandPath(), token, cmd.ErrOrStderr()
			s := New(config)
			fmt.Fprintln(cmd.OutOrStdout(), s.URL(listener))
			cmd.PrintErrf("MCP is at http://%s/mcp, with that token as the bearer token.\n", listener.Addr())
			if !noOpen {
				toolcli.OpenBrowser(s.URL(listener))
			}
			return s.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "listen at this loopback `address` (default a free port)")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the URL")
	return cmdhelp.Named(cmd)
}

func listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + cmp.Or(address, "0")
	}
	addr, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--http takes an address such as :7000 or localhost:7000: %w", err)
	}
	if addr.IP == nil {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if !addr.IP.IsLoopback() {
		return nil, notLoopback(address)
	}
	return net.ListenTCP("tcp", addr)
}
