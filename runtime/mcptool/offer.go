package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// An offer is what a service has beside its tools: resources, prompts, and news of changes.
// The SDK knows nothing of these, so it goes on serving those that the host has added itself.
type offer struct {
	*service
	resources, prompts *service // nil if there are none
	routes             []route
	hostURIs           map[string]bool

	send      mcp.MethodHandler // sends a notification
	listeners sync.Map          // of *listener, by *mcp.ServerSession, for clients with sessions
}

// newOffer fails if a URI or a prompt's name is taken.
func newOffer(s *service) (*offer, error) {
	o := &offer{service: s, resources: s.serving(s.set.Resources()), prompts: s.serving(s.set.Prompts())}
	if o.resources != nil {
		if err := o.addRoutes(); err != nil {
			return nil, err
		}
	}
	if o.prompts != nil {
		if err := probe(context.Background(), s.server, o.checkPromptNames); err != nil {
			return nil, err
		}
	}
	s.server.AddSendingMiddleware(o.acknowledge)
	return o, nil
}

// serving returns a service that runs the calls of set as s runs its own.
func (s *service) serving(set *runtime.Toolset) *service {
	if set == nil {
		return nil
	}
	return &service{server: s.server, set: set, key: s.key, logger: s.logger, tasks: &tasks{}}
}

func (o *offer) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		pass := func() (mcp.Result, error) { return next(ctx, method, req) }
		o.renew(ctx, req)
		switch req := req.(type) {
		case *mcp.ReadResourceRequest:
			return o.read(ctx, req, pass)
		case *mcp.GetPromptRequest:
			return o.getPrompt(ctx, req, pass)
		case *mcp.CompleteRequest:
			return o.complete(ctx, req, pass)
		case *mcp.SubscribeRequest:
			return o.subscribe(ctx, req, pass)
		case *mcp.UnsubscribeRequest:
			return o.unsubscribe(req, pass)
		case *mcp.SubscriptionsListenRequest:
			return o.listen(ctx, req, next)
		}
		result, err := pass()
		if err == nil {
			o.amend(ctx, req, result)
		}
		return result, err
	}
}

// amend adds to what the SDK has answered. In a list, the toolset's entries are all on the last page.
func (o *offer) amend(ctx context.Context, req mcp.Request, result mcp.Result) {
	switch result := result.(type) {
	case *mcp.InitializeResult:
		o.declare(result.Capabilities)
		offerTasks(ctx)
		o.listenerOf(ctx, req)
	case *mcp.DiscoverResult:
		o.declare(result.Capabilities)
		result.Capabilities.AddExtension(tasksExtension, nil)
	case *mcp.ListResourcesResult:
		for _, t := range o.listed(ctx, req, o.resources, result.NextCursor, &result.Cacheable) {
			if !isTemplate(t) {
				result.Resources = append(result.Resources, &mcp.Resource{
					URI: t.Resource.URI, Name: t.Name, Title: t.Title, Description: t.Description, MIMEType: t.Resource.MIMEType,
				})
			}
		}
	case *mcp.ListResourceTemplatesResult:
		for _, t := range o.listed(ctx, req, o.resources, result.NextCursor, &result.Cacheable) {
			if isTemplate(t) {
				result.ResourceTemplates = append(result.ResourceTemplates, &mcp.ResourceTemplate{
					URITemplate: t.Resource.URI, Name: t.Name, Title: t.Title, Description: t.Description, MIMEType: t.Resource.MIMEType,
				})
			}
		}
	case *mcp.ListPromptsResult:
		for _, t := range o.listed(ctx, req, o.prompts, result.NextCursor, &result.Cacheable) {
			result.Prompts = append(result.Prompts, definePrompt(t))
		}
	}
}

// declare says what the server has. That includes tools, though its sources may not have opened yet.
func (o *offer) declare(capabilities *mcp.ServerCapabilities) {
	capabilities.Tools = &mcp.ToolCapabilities{ListChanged: true}
	if o.resources != nil {
		capabilities.Resources = &mcp.ResourceCapabilities{ListChanged: true, Subscribe: true}
	}
	if o.prompts != nil {
		capabilities.Prompts = &mcp.PromptCapabilities{ListChanged: true}
	}
	if o.resources != nil || o.prompts != nil {
		capabilities.Completions = &mcp.CompletionCapabilities{}
	}
}

// listed returns what the caller sees of part, if the page is the last, and keeps shared caches from holding that page.
func (o *offer) listed(ctx context.Context, req mcp.Request, part *service, nextCursor string, page *mcp.Cacheable) []*runtime.Tool {
	if part == nil || nextCursor != "" {
		return nil
	}
	page.CacheScope = "private"
	tools, err := part.set.Tools(o.scoped(ctx, req, ""))
	if err != nil {
		o.logger.WarnContext(ctx, "some resources or prompts are left out", "error", masked(err))
	}
	return tools
}

// fetch runs a resource or a prompt as a tool is run, questions to the user and all. It returns the call's
// outcome, or else the questions for a stateless client. The request is the client's, in the form of a call.
func (s *service) fetch(ctx context.Context, tool *runtime.Tool, req *mcp.CallToolRequest) (outcome runtime.Outcome, asks *mcp.CallToolResult, err error) {
	ctx, release := untilShutdown(ctx)
	defer release()
	if token := req.Params.GetProgressToken(); token != nil {
		r := newReporter(ctx, req.Session, token)
		defer r.finish()
		ctx = runtime.WithProgress(ctx, r.report)
	}
	ended := false
	c := &call{service: s, req: req, tool: tool, stateless: req.ProtocolVersion() >= firstStateless}
	c.takeOutcome = func(o runtime.Outcome) { outcome, ended = o, true }
	var result *mcp.CallToolResult
	if req.Params.RequestState != "" {
		result, err = c.resume(ctx)
	} else {
		result, err = c.proceed(ctx, c.run)
	}
	switch {
	case err != nil || ended:
		return outcome, nil, err
	case result.IsError:
		texts, _ := fromContent(result.Content)
		return outcome, nil, invalidParams(errors.New(texts[0]))
	}
	return outcome, result, nil
}

// argumentsOf converts a client's strings to the types of a schema. A blank field of a form counts as left out, if it may be.
func argumentsOf(tool *runtime.Tool, given map[string]string) (json.RawMessage, error) {
	schema, args := parse(tool.InputSchema), object()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] != "" || schema.Get("required").Has(name) {
			args.Members = append(args.Members, member(name, text(given[name])))
		}
	}
	converted, err := conform.Arguments(schema, args.Append(nil), conform.Options{})
	if err != nil {
		return nil, invalidParams(fmt.Errorf("%s: invalid arguments: %w", tool.Name, err))
	}
	return converted, nil
}

// protocolError returns a call's error as one of the protocol, since resources and prompts have no result that means failure.
func protocolError(err error) error {
	failure := invalidParams(err)
	if kind := runtime.KindOf(err); kind != runtime.BadArguments && kind != runtime.Denied {
		failure.Code = jsonrpc.CodeInternalError
	}
	return failure
}

func hasCode(err error, code int64) bool {
	wire, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && wire.Code == code
}
