package command

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const loginTimeout = 10 * time.Minute

func (p *program) loginCommand() *cobra.Command {
	var noBrowser bool
	cmd := p.accountCommand("login ID", "Sign in to an MCP server in a browser, and keep its tokens", func(cmd *cobra.Command, id string, account registry.Account) error {
		ctx, cancel := context.WithTimeoutCause(cmd.Context(), loginTimeout, fmt.Errorf("nobody signed in within %v", loginTimeout))
		defer cancel()
		err := account.Login(ctx, func(address string) error {
			cmd.PrintErrf("Sign in to %s at this address, in a browser on this machine:\n\n%s\n\n", id, address)
			if !noBrowser {
				toolcli.OpenBrowser(address)
			}
			return nil
		})
		if err == nil {
			cmd.PrintErrf("Logged in to %s.\n", id)
		}
		return err
	})
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address")
	return cmd
}

func (p *program) logoutCommand() *cobra.Command {
	return p.accountCommand("logout ID", "Delete the tokens of an MCP server", func(cmd *cobra.Command, id string, account registry.Account) error {
		err := account.Logout()
		if err == nil {
			cmd.PrintErrf("Logged out of %s.\n", id)
		}
		return err
	})
}

// accountCommand returns a command whose argument is the id of a server that has a login.
func (p *program) accountCommand(use, short string, run func(*cobra.Command, string, registry.Account) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			f, err := p.file()
			if err != nil {
				return err
			}
			id, ids := args[0], []string{}
			for _, server := range f.Servers() {
				if ids = append(ids, server.ID); server.ID != id {
					continue
				}
				if server.Account == nil {
					return fmt.Errorf("%s has no login; that is for an MCP server at an https url, with oauth or with no headers", id)
				}
				return run(cmd, id, server.Account)
			}
			return fmt.Errorf("%s has no server with the id %q; %s", p.path, id, nearest.Advice(id, ids))
		},
	}
}
