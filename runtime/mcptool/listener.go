package mcptool

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	mostSubscriptions = 1000 // of one session or stream
	sendTimeout       = 30 * time.Second
)

// A listener is a client that hears of changes: a session, or one stream of a stateless client.
type listener struct {
	*offer
	session  *mcp.ServerSession
	lists    mcp.NotificationSubscriptions // without URIs
	life     context.Context               // also says which stream a notification goes to
	overHTTP *session                      // set for a session of a Handler
	meta     mcp.Meta                      // of each notification

	mu       sync.Mutex
	caller   context.Context  // has the values of the client's last request
	stream   *context.Context // the one that overHTTP had then
	expires  time.Time        // when that request's token does, if it has one that does
	readable map[string]bool  // whether the last read succeeded, by subscribed URI
	pending  map[string]bool  // the URIs that have changed, and "" for the lists
	missed   map[string]bool  // the URIs that changed while the token was expired
	sending  bool
}

// actAs makes the listener read as the caller of req.
func (l *listener) actAs(ctx context.Context, req mcp.Request) {
	ctx = context.WithoutCancel(l.scoped(ctx, req, ""))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.caller, l.expires = ctx, (time.Time{}); req.GetExtra() != nil && req.GetExtra().TokenInfo != nil {
		l.expires = req.GetExtra().TokenInfo.Expiration
	}
	if l.overHTTP != nil {
		l.stream = l.overHTTP.stream.Load()
	}
	for uri := range l.missed {
		l.queue(uri)
	}
	clear(l.missed)
}

// followStream has the listener go by the token of a stream that the client has opened since its
// last message. A client does that when its token expires, and may send nothing else for hours.
func (l *listener) followStream() {
	if l.overHTTP == nil {
		return
	}
	l.mu.Lock()
	known, last := l.stream, l.overHTTP.stream.Load()
	l.mu.Unlock()
	if last != known {
		l.actAs(*last, &mcp.SubscribeRequest{Session: l.session, Extra: &mcp.RequestExtra{TokenInfo: auth.TokenInfoFromContext(*last)}})
	}
}

// add subscribes to a URI that has a match, unless the caller is refused it. Nothing need be there yet.
func (l *listener) add(ctx context.Context, uri string) error {
	if l.isFull(uri) { // which spares the read
		return errTooManySubscriptions
	}
	err := l.tryReading(ctx, uri)
	switch runtime.KindOf(err) {
	case runtime.UnknownTool, runtime.Denied, runtime.BadArguments, runtime.Pending:
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, has := l.readable[uri]; !has && len(l.readable) >= mostSubscriptions {
		return errTooManySubscriptions
	}
	l.readable[uri] = err == nil
	return nil
}

var errTooManySubscriptions = &runtime.CallError{
	Kind: runtime.Denied, Err: fmt.Errorf("a client may subscribe to %d resources; unsubscribe from one", mostSubscriptions),
}

func (l *listener) isFull(uri string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, has := l.readable[uri]
	return !has && len(l.readable) >= mostSubscriptions
}

func (l *listener) remove(uri string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.readable, uri)
}

// tryReading reads a resource and drops its contents. Only that shows what a guard or the function itself allows.
func (o *offer) tryReading(ctx context.Context, uri string) error {
	tool, values, err := o.resolve(ctx, uri)
	if err != nil {
		return err
	}
	args, err := argumentsOf(tool, values)
	if err != nil {
		return &runtime.CallError{Kind: runtime.BadArguments, Err: err}
	}
	result, err := tool.Invoke(runtime.WithApprover(ctx, nil), args)
	if err == nil && isAbsent(result) {
		return &runtime.CallError{Kind: runtime.NotFound}
	}
	return err
}

// note takes a change without waiting. Those that come while the client is slow are merged.
func (l *listener) note(uri string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, subscribed := l.readable[uri]; subscribed || uri == "" {
		l.queue(uri)
	}
}

// queue is called with mu held.
func (l *listener) queue(uri string) {
	if l.pending[uri] = true; !l.sending {
		l.sending = true
		go l.flush()
	}
}

func (l *listener) flush() {
	for {
		l.mu.Lock()
		changes := slices.Sorted(maps.Keys(l.pending))
		clear(l.pending)
		l.sending = changes != nil
		l.mu.Unlock()
		if changes == nil {
			return
		}
		for _, uri := range changes {
			l.tell(uri)
		}
	}
}

func (l *listener) tell(uri string) {
	defer func() {
		if cause := recover(); cause != nil {
			l.logPanic(l.life, "notification", cause)
		}
	}()
	if uri != "" {
		if l.mayHearOf(uri) {
			notify(l, "notifications/resources/updated", &mcp.ResourceUpdatedNotificationParams{Meta: l.meta, URI: uri})
		}
		return
	}
	if l.lists.ToolsListChanged {
		notify(l, "notifications/tools/list_changed", &mcp.ToolListChangedParams{Meta: l.meta})
	}
	if l.lists.ResourcesListChanged {
		notify(l, "notifications/resources/list_changed", &mcp.ResourceListChangedParams{Meta: l.meta})
	}
	if l.lists.PromptsListChanged {
		notify(l, "notifications/prompts/list_changed", &mcp.PromptListChangedParams{Meta: l.meta})
	}
}

// mayHearOf reports whether the caller can read uri, or could last time and would find it gone.
func (l *listener) mayHearOf(uri string) bool {
	l.followStream()
	l.mu.Lock()
	caller, expired := l.caller, !l.expires.IsZero() && time.Now().After(l.expires)
	if expired {
		l.missed[uri] = true
	}
	l.mu.Unlock()
	if expired || l.life.Err() != nil {
		return false
	}
	ctx, release := until(caller, l.life)
	defer release()
	kind := runtime.KindOf(l.tryReading(ctx, uri))

	l.mu.Lock()
	defer l.mu.Unlock()
	could, subscribed := l.readable[uri]
	if subscribed && kind != runtime.Failed && kind != runtime.Timeout { // those say nothing of the caller
		l.readable[uri] = kind == ""
	}
	return subscribed && (kind == "" || kind == runtime.NotFound && could)
}

func notify[P mcp.Params](l *listener, method string, params P) {
	ctx, cancel := context.WithTimeout(l.life, sendTimeout)
	defer cancel()
	_, _ = l.send(ctx, method, &mcp.ServerRequest[P]{Session: l.session, Params: params}) // a client that has gone needs no telling
}
