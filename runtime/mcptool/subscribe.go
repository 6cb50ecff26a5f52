package mcptool

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

func (o *offer) newListener(life context.Context, req mcp.Request, wanted mcp.NotificationSubscriptions) *listener {
	return &listener{
		offer: o, session: req.GetSession().(*mcp.ServerSession), life: life,
		readings: map[string]reading{}, pending: map[string]bool{}, missed: map[string]bool{},
		lists: mcp.NotificationSubscriptions{
			ToolsListChanged:     wanted.ToolsListChanged,
			ResourcesListChanged: wanted.ResourcesListChanged && o.resources != nil,
			PromptsListChanged:   wanted.PromptsListChanged && o.prompts != nil,
		},
	}
}

// listenerOf returns the listener of a client with a session, which hears of all the lists without asking.
func (o *offer) listenerOf(ctx context.Context, req mcp.Request) *listener {
	life, end := context.WithCancel(context.Background())
	l := o.newListener(life, req, mcp.NotificationSubscriptions{ToolsListChanged: true, ResourcesListChanged: true, PromptsListChanged: true})
	l.overHTTP, _ = ctx.Value(ownSessionKey{}).(*session)
	l.actAs(ctx, req)
	if known, has := o.listeners.LoadOrStore(l.session, l); has {
		end()
		return known.(*listener)
	}
	stop := runtime.OnChange(l.note)
	go func() {
		_ = l.session.Wait() // how it ended is for whoever connected it
		stop()
		end()
		o.listeners.Delete(l.session)
	}()
	return l
}

// renew has a session's subscriptions go by its latest request, whose token may be newer or allow less.
func (o *offer) renew(ctx context.Context, req mcp.Request) {
	if o.resources == nil || req.GetExtra() == nil {
		return
	}
	if l, has := o.listeners.Load(req.GetSession()); has {
		l.(*listener).actAs(ctx, req)
	}
}

func (o *offer) subscribe(ctx context.Context, req *mcp.SubscribeRequest, pass func() (mcp.Result, error)) (mcp.Result, error) {
	uri := req.Params.URI
	if name, _ := o.match(uri); name == "" {
		result, err := pass()
		if o.resources != nil && hasCode(err, jsonrpc.CodeMethodNotFound) { // the host has no handler for subscriptions
			err = notFound(uri, req.ProtocolVersion())
		}
		return result, err
	}
	if err := o.listenerOf(ctx, req).add(o.scoped(ctx, req, ""), uri); err != nil {
		challenge(ctx, err)
		return nil, readError(err, uri, req.ProtocolVersion())
	}
	return &mcp.ResultBase{}, nil
}

func (o *offer) unsubscribe(req *mcp.UnsubscribeRequest, pass func() (mcp.Result, error)) (mcp.Result, error) {
	if name, _ := o.match(req.Params.URI); name == "" {
		return pass()
	}
	if l, has := o.listeners.Load(req.Session); has {
		l.(*listener).remove(req.Params.URI)
	}
	return &mcp.ResultBase{}, nil
}

// A stream is a stateless client's request to listen.
type stream struct {
	*listener
	uris []string // those that were granted
}

type streamKey struct{ *offer }

// listen serves a stream until it ends. The SDK serves the host's own part of it.
func (o *offer) listen(ctx context.Context, req *mcp.SubscriptionsListenRequest, next mcp.MethodHandler) (mcp.Result, error) {
	wanted := req.Params.Notifications
	if wanted == nil {
		return next(ctx, methodListen, req)
	}
	life, end := context.WithCancel(ctx)
	defer end()
	s := &stream{listener: o.newListener(life, req, *wanted)}
	s.actAs(ctx, req)
	s.sending = true // changes wait for the acknowledgement, which must come first
	defer runtime.OnChange(s.note)()

	reading, release := until(s.caller, life)
	defer release()
	var ours []string
	wanted.ResourceSubscriptions = slices.DeleteFunc(wanted.ResourceSubscriptions, func(uri string) bool {
		name, _ := o.match(uri)
		if name != "" {
			ours = append(ours, uri)
		}
		return name != ""
	})
	for _, uri := range ours[:min(len(ours), mostSubscriptions)] {
		if s.add(reading, uri) == nil { // the acknowledgement shows which were refused
			s.uris = append(s.uris, uri)
		}
	}
	result, err := next(context.WithValue(ctx, streamKey{o}, s), methodListen, req)
	if err == nil && (s.uris != nil || s.lists.ToolsListChanged || s.lists.ResourcesListChanged || s.lists.PromptsListChanged) {
		<-ctx.Done()
	}
	return result, err
}

// acknowledge adds a stream's subscriptions to the SDK's acknowledgement, and then lets its notifications go.
func (o *offer) acknowledge(next mcp.MethodHandler) mcp.MethodHandler {
	o.send = next
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		ack, isAck := req.GetParams().(*mcp.SubscriptionsAcknowledgedParams)
		s, ours := ctx.Value(streamKey{o}).(*stream)
		if !isAck || !ours {
			return next(ctx, method, req)
		}
		granted := &ack.Notifications
		granted.ToolsListChanged = granted.ToolsListChanged || s.lists.ToolsListChanged
		granted.ResourcesListChanged = granted.ResourcesListChanged || s.lists.ResourcesListChanged
		granted.PromptsListChanged = granted.PromptsListChanged || s.lists.PromptsListChanged
		granted.ResourceSubscriptions = slices.Concat(granted.ResourceSubscriptions, s.uris)
		s.meta = ack.Meta
		defer func() { go s.flush() }()
		return next(ctx, method, req)
	}
}
