// Package dev is "toolrun dev": the playground for a tools.yaml, with a chat, the flows and the inbox.
//
// Chats and flows have no approver. Their pauses wait in the file's store, so they outlast a save, and any screen can decide them.
package dev

import (
	"context"
	"embed"
	"io/fs"
	"net/http"
	"sync"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/playground"
	"github.com/toolgen-dev/toolgen/runtime/playground/inbox"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

//go:embed chat flows
var embedded embed.FS

const help = `

The page also has a chat with each agent, each flow as a graph, and the store's
inbox. You decide requests as your system user, under the file's rules. While the
page is served, stored work that was cut off goes on. In a chat, Enter sends and
Shift+Enter starts a new line.`

// Command returns the command "dev" for the file at path, which it reads once the flags are parsed.
func Command(path *string) *cobra.Command {
	var d desk
	cmd := playground.Command(func(cmd *cobra.Command) (playground.Config, error) {
		chatFiles, _ := fs.Sub(embedded, "chat") // the names are valid
		flowFiles, _ := fs.Sub(embedded, "flows")
		call := []string{cmd.Root().Name(), "call"}
		if cmd.Flag("file").Changed {
			call = append(call, "-f", d.path)
		}
		return playground.Config{
			Subject: d.path, Load: d.load, Files: func() []string { return []string{d.path} }, CallCommand: call,
			Screens: []playground.Screen{
				{Name: "chat", Files: chatFiles, API: d.chatAPI},
				{Name: "flows", Files: flowFiles, API: d.flowAPI},
				{Name: "inbox", Files: inbox.Files, API: d.inboxAPI},
			},
		}, nil
	})
	cmd.Long += help
	serve := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		life, stop := context.WithCancel(toolcli.AsUser(cmd.Context()))
		defer d.work.Wait()
		defer stop()
		d.path, d.life, d.conversations = *path, life, map[string]*conversation{}
		return serve(cmd, words)
	}
	return cmd
}

// A desk is what the three screens share.
type desk struct {
	path   string
	life   context.Context // of the command, with its user as the caller
	server *playground.Server
	work   sync.WaitGroup // turns, runs and the stores' Serve

	mu            sync.Mutex
	versions      []*version               // those that the playground has not closed, the newest last
	conversations map[string]*conversation // by the agent's name
	runs          []*startedRun            // the oldest first
}

func (d *desk) inboxAPI(*playground.Server) http.Handler {
	user := func(*http.Request) (approvalhttp.Access, error) { // the playground has checked the token
		return approvalhttp.Access{Caller: runtime.CallerOf(d.life), AllScopes: true}, nil
	}
	return d.withFile(func(w http.ResponseWriter, r *http.Request, v *version) {
		approvalhttp.Handler(v.store, user).ServeHTTP(w, r)
	})
}
