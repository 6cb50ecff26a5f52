package mcptool

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Config sets up [Add].
type Config struct {
	// Key seals a call that waits for the user while the client holds it. It is at least 32 random bytes.
	// The default is made anew by each Add. Replicas need the same key, and toolsets that share [runtime.Claims].
	Key []byte
	// Logger gets what clients are not told: a panic's stack, and why tools are missing from a list.
	// The default is [slog.Default].
	Logger *slog.Logger
}

const keySize = 32

// Add makes server offer the tools of set, beside any that it has. It fails if a name is taken.
//
// Each request sees the tools that set has for its caller at that time. Sources
// open with the first request that needs them, and closing set is left to the host.
func Add(server *mcp.Server, set *runtime.Toolset, config Config) error {
	s := &service{server: server, set: set, key: slices.Clone(config.Key), logger: cmp.Or(config.Logger, slog.Default())}
	if s.key == nil {
		s.key = make([]byte, keySize)
		rand.Read(s.key)
	}
	if len(s.key) < keySize {
		return fmt.Errorf("the key has %d bytes; want at least %d random ones", len(s.key), keySize)
	}
	var err error
	if s.taken, err = toolNames(server); err != nil {
		return fmt.Errorf("list the tools that the server has: %w", err)
	}
	// With a context that has ended, no source opens, and the tools that are at hand still come.
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	tools, _ := set.Tools(ended)
	for _, tool := range tools {
		if err := s.register(tool); err != nil {
			return err
		}
	}
	server.AddReceivingMiddleware(s.intercept)
	return nil
}

// toolNames asks server as a client would. The SDK has no other way to tell, and replaces a tool in silence.
func toolNames(server *mcp.Server) (map[string]bool, error) {
	ctx := context.WithValue(context.Background(), probeKey{}, true)
	near, far := mcp.NewInMemoryTransports()
	served, err := server.Connect(ctx, far, nil)
	if err != nil {
		return nil, err
	}
	defer served.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "toolgen"}, nil).Connect(ctx, near, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	names := map[string]bool{}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names[tool.Name] = true
	}
	return names, nil
}

// probeKey marks the requests of toolNames, which must not open the sources of a toolset that was added earlier.
type probeKey struct{}

// A service is one toolset on one server.
type service struct {
	server *mcp.Server
	set    *runtime.Toolset
	key    []byte
	logger *slog.Logger
	taken  map[string]bool // the names that the server had before

	registering sync.Mutex
	registered  sync.Map // of *mcp.Tool, by name; any caller may have brought one in
	sessions    sync.Map // of scopes, by *mcp.ServerSession
	shapes      sync.Map // of shape, by name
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
		s.logger.WarnContext(ctx, "some tools are left out", "error", err)
	}
	return byName
}

func (s *service) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.CallToolRequest:
			return s.route(ctx, method, req, next)
		case *mcp.ListToolsRequest:
			if ctx.Value(probeKey{}) == nil {
				return s.list(ctx, method, req, next)
			}
		case *mcp.ServerRequest[*mcp.InitializeParams]:
			// The SDK would agree on this version too, but then go by the one that was asked for.
			req.Params.ProtocolVersion = min(req.Params.ProtocolVersion, lastWithSessions)
		}
		result, err := next(ctx, method, req)
		if err == nil {
			announceTools(result)
		}
		return result, err
	}
}

// announceTools says that the server has tools, though its sources may not have opened yet.
func announceTools(result mcp.Result) {
	var capabilities *mcp.ServerCapabilities
	switch result := result.(type) {
	case *mcp.InitializeResult:
		capabilities = result.Capabilities
	case *mcp.DiscoverResult:
		capabilities = result.Capabilities
	}
	if capabilities != nil && capabilities.Tools == nil {
		capabilities.Tools = &mcp.ToolCapabilities{}
	}
}

// list rewrites the server's page for the caller and its generation.
func (s *service) list(ctx context.Context, method string, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	visible := s.visible(s.scoped(ctx, req, ""))
	result, err := next(ctx, method, req)
	page, ok := result.(*mcp.ListToolsResult)
	if err != nil || !ok {
		return result, err
	}
	tools := make([]*mcp.Tool, 0, len(page.Tools))
	for _, listed := range page.Tools {
		if ours, _ := s.registered.Load(listed.Name); ours != listed {
			tools = append(tools, listed)
		} else if tool := visible[listed.Name]; tool != nil {
			tools = append(tools, define(tool, req.ProtocolVersion() >= firstStateless))
		}
	}
	page.Tools, page.CacheScope = tools, "private"
	return page, nil
}

// route lets a call reach a tool that no list has registered yet, as on a replica that has just started.
func (s *service) route(ctx context.Context, method string, req *mcp.CallToolRequest, next mcp.MethodHandler) (mcp.Result, error) {
	name := req.Params.Name
	_, ours := s.registered.Load(name)
	result, err := next(ctx, method, req)
	if ours || !isUnknownTool(err, name) {
		return result, err
	}
	tool, missing := s.set.Lookup(s.scoped(ctx, req, req.Params.RequestState), name)
	if missing != nil {
		return nil, &unknownToolError{name: name, wire: invalidParams(missing)}
	}
	if err := s.register(tool); err != nil {
		return nil, err
	}
	return next(ctx, method, req)
}

// An unknownToolError lets the next toolset on the server look for the tool.
type unknownToolError struct {
	name string
	wire *jsonrpc.Error
}

func (e *unknownToolError) Error() string { return e.wire.Message }
func (e *unknownToolError) Unwrap() error { return e.wire }

func isUnknownTool(err error, name string) bool {
	if unknown, ok := errors.AsType[*unknownToolError](err); ok {
		return unknown.name == name
	}
	wire, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && wire.Code == jsonrpc.CodeInvalidParams && wire.Message == fmt.Sprintf("unknown tool %q", name)
}

func invalidParams(err error) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
