package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/together"
	"github.com/toolgen-dev/toolgen/runtime/search"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// Config sets up [Add].
type Config struct {
	// Key protects the paused calls of stateless clients, and is at least 32 random bytes. Such a client holds a
	// paused call itself, encrypted and bound to the caller, the tool, the arguments and an expiry. The default is
	// a key in the toolset's store, or a new one if there is no store.
	//
	// Replicas without a store need the same Key, and toolsets that share [runtime.Claims]. Otherwise only the
	// process that paused a call can resume it, so that it never runs twice. Set [runtime.PauseLifetime] too, or
	// the claims are kept for ever.
	Key []byte
	// Logger gets what clients are not told: a panic's value and stack, and why tools are missing from a list.
	// The default is [slog.Default].
	Logger *slog.Logger
	// Search lists search_tools and call_tool in place of the tools that are marked as deferred, or if none is,
	// of all whose Config.Deferred is not false. Middleware that is added before Add sees a call under the real tool's name,
	// and that which is added later under call_tool.
	//
	// search_tools takes a query and a limit, which is 5 by default and at most 50. It gives {"tools": [{"name",
	// "description", "inputSchema"}]}, best first.
	//
	// call_tool takes a name and arguments, and runs that tool as a call by its own name would. Approvals, tasks, the
	// store and the log show the real tool. A deferred tool that has one of these two names is run through call_tool
	// like any other.
	Search bool
	// Embed, if set, adds a ranking by meaning to that search.
	Embed search.Embedder
	// DropKeys is [runtime.DropKeys] for this server's clients alone.
	DropKeys []string
	// TaskLifetime is how long a task and its result are kept after it last changed.
	// The default is a week in the toolset's store, and an hour in memory.
	TaskLifetime time.Duration
}

// Add makes server offer the tools, resources and prompts of set, beside any that it has, and under its middleware.
// It fails if a name or a URI is taken. It lists the server's tools to find out, so it also fails if middleware
// that is already there refuses tools/list.
//
// Each request sees the tools that set has for its caller at that time, sorted by name. Sources open with the first
// request that needs them, and one that fails is logged and left out. Closing set is left to you.
//
// Any transport of the SDK works, but [Handler], [Serve] and [ServeStdio] add what this package describes, such as
// tasks for 2025-11-25 clients.
//
// # Calls
//
// Requests run in no fixed order, except that one caller's sequential tools run one at a time in each process. A
// call's context ends when the client cancels it, or when a stateless HTTP client hangs up. Progress is sent if the
// request has a progress token, and a report that does not rise is dropped.
//
// The policies readonly, idempotent and destructive become the tool's hints. Without them, clients assume the
// worst. The policies show_result and stop have no effect.
//
// # Results
//
// A result is sent as text. It is also sent as structuredContent if it is an object, or if the tool has an output
// schema. Up to 2025-11-25, a value that is not an object is wrapped as {"result": …}, and so is its schema.
//
// Only the text is cut at [runtime.TextLimit]. A partial result has a second text block that says what is missing.
// Each [runtime.Media] becomes an image, audio or an embedded resource, or a link if it has no data.
//
// A value that an imported or hand-written output schema marks as secret is sent as "***". If that secret is inside
// a union, the tool is listed with no output schema.
//
// # Errors
//
// Bad arguments, an error, a denial, a timeout and a panic all give a result with isError, in which credentials are
// masked. A tool that is unknown or filtered out gives the protocol error -32602, with the nearest name.
func Add(server *mcp.Server, set *runtime.Toolset, config Config) error {
	s := &service{server: server, set: set, logger: cmp.Or(config.Logger, slog.Default())}
	s.dropped = slices.Clone(config.DropKeys)
	if config.TaskLifetime != 0 && config.TaskLifetime < time.Minute {
		return fmt.Errorf("TaskLifetime is %v; give a minute or more, or zero for the default", config.TaskLifetime)
	}
	s.tasks = newTasks(set, config.TaskLifetime)
	var err error
	if s.key, err = newKeySource(config.Key, s.tasks.kept); err != nil {
		return err
	}
	if s.taken, err = toolNames(server); err != nil {
		return fmt.Errorf("list the tools that the server has (middleware that refuses tools/list must be added after Add): %w", err)
	}
	others, err := newOffer(s)
	if err != nil {
		return err
	}
	// With a context that has ended, no source opens, and the tools that are at hand still come.
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	tools, _ := set.Tools(runtime.WithCaller(ended, runtime.Caller{Operator: true}))
	for _, tool := range tools {
		if err := s.register(tool); err != nil {
			return err
		}
	}
	if err := addTaskMethods(server); err != nil {
		return err
	}
	if st, name := store.Of(set); st != nil {
		shareSessions(server, st.Values("mcp session "+name))
	}
	middleware := []mcp.Middleware{inOwnRequest, s.intercept, others.intercept} // the first, in case a Handler is serving already
	if config.Search {
		x, err := newSearcher(s, config.Embed, tools)
		if err != nil {
			return err
		}
		middleware = slices.Insert(middleware, 1, x.intercept)
	}
	server.AddReceivingMiddleware(slices.Insert(middleware, 0, withRoom)...)
	return nil
}

// withRoom grows a request's stack while it has few frames to move.
func withRoom(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		together.GrowServerStack()
		return next(ctx, method, req)
	}
}

func toolNames(server *mcp.Server) (map[string]bool, error) {
	names := map[string]bool{}
	return names, probe(context.Background(), server, func(ctx context.Context, session *mcp.ClientSession) error {
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			names[tool.Name] = true
		}
		return nil
	})
}

// probe asks server as a client would. The SDK has no other way to tell what it has, and replaces a tool in silence.
func probe(ctx context.Context, server *mcp.Server, ask func(context.Context, *mcp.ClientSession) error) error {
	ctx = context.WithValue(ctx, probeKey{}, true)
	near, far := mcp.NewInMemoryTransports()
	served, err := server.Connect(ctx, far, nil)
	if err != nil {
		return err
	}
	defer served.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "toolgen"}, nil).Connect(ctx, near, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	return ask(ctx, session)
}

// probeKey marks the requests of probe and lacksTool, which must not open the sources of a toolset that was added earlier.
type probeKey struct{}

// A service is one toolset on one server.
type service struct {
	server  *mcp.Server
	set     *runtime.Toolset
	key     keySource
	tasks   *tasks
	logger  *slog.Logger
	taken   map[string]bool // the names that the server had before
	dropped []string        // keys that clients add to every call

	registering sync.Mutex
	registered  sync.Map // of *mcp.Tool, by name; any caller may have brought one in
	sessions    sync.Map // of scopes, by *mcp.ServerSession
	outputs     sync.Map // of output, by name
	continuing  sync.Map // has the ids of the stored work that a request has set going
	sequential  callerLocks
}

// register has the server route a name to the toolset, which decides on each request what stands behind it.
func (s *service) register(tool *runtime.Tool) (err error) {
	s.registering.Lock()
	defer s.registering.Unlock()
	if _, ok := s.registered.Load(tool.Name); ok {
		return nil
	}
	if s.taken[tool.Name] {
		return fmt.Errorf("the server has a tool named %q already; rename one, or give the toolset a prefix", tool.Name)
	}
	defer func() {
		if cause := recover(); cause != nil { // how the SDK refuses a schema
			err = fmt.Errorf("the tool %s cannot be served: %v", tool.Name, cause)
		}
	}()
	definition := define(tool, true)
	s.server.AddTool(definition, s.call)
	s.registered.Store(tool.Name, definition)
	return nil
}

// visible returns the caller's tools by name, and registers those that are new.
func (s *service) visible(ctx context.Context) map[string]*runtime.Tool {
	tools, err := s.set.Tools(ctx)
	byName := make(map[string]*runtime.Tool, len(tools))
	for _, tool := range tools {
		byName[tool.Name] = tool
		err = errors.Join(err, s.register(tool))
	}
	if err != nil && ctx.Err() == nil {
		s.logger.WarnContext(ctx, "some tools are left out", "error", masked(err))
	}
	return byName
}
