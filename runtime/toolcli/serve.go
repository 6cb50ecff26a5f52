package toolcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/internal/stdout"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const (
	tokenVariable = "TOOLGEN_MCP_TOKEN"
	keyVariable   = "TOOLGEN_MCP_KEY"
)

const serveHelp = `Serve the tools to MCP clients, until the input ends or you interrupt it.

  PROGRAM serve               # over standard input and output
  PROGRAM serve --http :8080  # over streamable HTTP, to this machine only
  PROGRAM serve --http 0.0.0.0:8080 --token-file tokens.txt

When a call needs approval or input, the client asks its user. If the client
cannot ask, the call is refused, or waits in the store if the tools have one.

Who may call over HTTP

Callers from another machine, or through a proxy, must be authenticated in one of
three ways:

  - With --issuer and --audience, they sign in with OAuth. Only these callers
    can hold permissions.
  - With --token-file or $` + tokenVariable + `, each has a bearer token. In the
    file, # starts a comment.
  - With --authenticated-elsewhere, you rely on a gateway in front.

Anyone may request /healthz. The files of --tls-cert and --tls-key are read again
each minute, so a renewed certificate needs no restart.

Replicas

Give replicas the same store, so that an approved call runs once, on any of them.
Without a store, give them the same --claims folder and the same key, from
--key-file or $` + keyVariable + `. If you give no key, the store's is used, or else
a new one is made at each start. You may delete claims that are an hour old.`

// Serve returns the command that serves a toolset over MCP, until its input or its context ends.
//
// The toolset is the one that open returns, and is closed afterwards. While the command
// serves on the process's standard output, whatever else is printed there goes to standard error.
func Serve(open func(ctx context.Context) (*runtime.Toolset, error)) *cobra.Command {
	return newServe(func(ctx context.Context, _ string) (*runtime.Toolset, func() error, error) {
		set, err := open(ctx)
		return set, set.Close, err
	})
}

// serveFlags say how to serve. Secrets are no flag's value, as other users can read a process's arguments.
type serveFlags struct {
	http            httpFlags
	keyFile, claims string
	dropKeys        []string
	search          bool
}

func newServe(open opener) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:               "serve",
		Short:             "Serve the tools to MCP clients",
		Long:              serveHelp,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return f.serve(cmd, open) },
	}
	f.http.addTo(cmd)
	cmd.Flags().StringVar(&f.keyFile, "key-file", "", "a `file` with the key that protects paused calls")
	cmd.Flags().StringVar(&f.claims, "claims", "", "a `folder` that records which approvals have been used")
	cmd.Flags().StringSliceVar(&f.dropKeys, "drop-keys", nil, "ignore these `keys`, which a client adds to every call")
	cmd.Flags().BoolVar(&f.search, "search", false, "list search_tools and call_tool in place of the deferred\ntools, or of all tools if none is deferred")
	return cmdhelp.Named(cmd)
}

func (f *serveFlags) serve(cmd *cobra.Command, open opener) (err error) {
	key, err := f.key()
	if err != nil {
		return err
	}
	logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	run, closeTransport, err := f.transport(cmd, logger)
	if err != nil {
		return err
	}
	defer closeTransport()
	set, release, err := open(cmd.Context(), "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	st, _ := store.Of(set)
	if f.claims != "" {
		if set, err = withClaims(set, f.claims); err != nil {
			return err
		}
	} else if key != nil && st == nil {
		cmd.PrintErrln("There is a key but no --claims. Unless the toolset has a store of claims, other replicas refuse the calls that this one pauses.")
	}
	root := cmd.Root()
	server := mcp.NewServer(&mcp.Implementation{Name: root.Name(), Version: cmp.Or(root.Version, "0")},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	server.AddReceivingMiddleware(onlyWhatItHas(set))
	if err := mcptool.Add(server, set, mcptool.Config{Key: key, Logger: logger, DropKeys: f.dropKeys, Search: f.search}); err != nil {
		return err
	}
	if st != nil {
		defer takeOver(cmd.Context(), st)()
	}
	return run(server)
}

// takeOver goes on with the work of processes that have died, until stop is called.
func takeOver(ctx context.Context, st *store.Store) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { st.Serve(ctx) })
	return func() {
		cancel()
		serving.Wait()
	}
}

// onlyWhatItHas refuses what the server has not announced, where the SDK would answer with an empty list.
func onlyWhatItHas(set *runtime.Toolset) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if kind, _, _ := strings.Cut(method, "/"); kind == "prompts" && set.Prompts() == nil || kind == "resources" && set.Resources() == nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server has no " + kind}
			}
			return next(ctx, method, req)
		}
	}
}

func withClaims(set *runtime.Toolset, dir string) (*runtime.Toolset, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("--claims: %w", err)
	}
	options := []runtime.Option{runtime.Sources(set), runtime.TextLimit(set.TextLimit()), runtime.Claims(runtime.DirClaims(dir)), runtime.PauseLifetime(time.Hour)}
	if st, name := store.Of(set); st != nil {
		options = append(options, st.Keep(name))
	}
	return runtime.NewToolset(nil, options...)
}

// transport takes hold of the streams or the address, so that a mistake shows before the tools are opened.
func (f *serveFlags) transport(cmd *cobra.Command, logger *slog.Logger) (run func(*mcp.Server) error, closeTransport func(), err error) {
	if cmd.Flags().Changed("http") {
		return f.http.transport(cmd, logger)
	}
	if err := refuseWithoutHTTP(cmd); err != nil {
		return nil, nil, err
	}
	out, restore := stdout.Reserve(cmd.InOrStdin(), cmd.OutOrStdout()) // opening the tools may print too
	return func(server *mcp.Server) error {
		return mcptool.ServeStdio(AsUser(runtime.AsOperator(cmd.Context())), server, cmd.InOrStdin(), out)
	}, restore, nil
}

func (f *serveFlags) key() ([]byte, error) {
	const shortest = 32
	switch keys, err := readSecrets(f.keyFile, keyVariable); {
	case keys == nil:
		return nil, err
	case len(keys) > 1 || len(keys[0]) < shortest:
		return nil, fmt.Errorf("the key must be one word of at least %d characters, such as \"openssl rand -hex 32\" prints", shortest)
	default:
		return []byte(keys[0]), nil
	}
}
