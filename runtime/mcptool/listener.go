package mcptool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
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
	caller   context.Context    // has the values of the client's last request
	stream   *context.Context   // the one that overHTTP had then
	expires  time.Time          // when that request's token does, if it has one that does
	readings map[string]reading // the last of each subscribed URI
	pending  map[string]bool    // by announced URI, and "" for the lists: whether it was for the caller's own scope
	missed   map[string]bool    // likewise, while the token was expired
	sending  bool
}

// A reading is a digest of what a caller got of a resource, or zero if they got nothing.
type reading [sha256.Size]byte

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
	for uri, own := range l.missed {
		l.queue(uri, own)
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
	first, err := l.tryReading(ctx, uri)
	switch runtime.KindOf(err) {
	case runtime.UnknownTool, runtime.Denied, runtime.BadArguments, runtime.Pending:
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, has := l.readings[uri]; !has && len(l.readings) >= mostSubscriptions {
		return errTooManySubscriptions
	}
	l.readings[uri] = first
	return nil
}

var errTooManySubscriptions = &runtime.CallError{
	Kind: runtime.Denied, Err: fmt.Errorf("a client may subscribe to %d resources; unsubscribe from one", mostSubscriptions),
}

func (l *listener) isFull(uri string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, has := l.readings[uri]
	return !has && len(l.readings) >= mostSubscriptions
}

func (l *listener) remove(uri string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.readings, uri)
}

// tryReading reads a resource and keeps only a digest. Only that shows what a guard or the function itself allows.
func (o *offer) tryReading(ctx context.Context, uri string) (reading, error) {
	tool, values, err := o.resolve(ctx, uri)
	if err != nil {
		return reading{}, err
	}
	args, err := argumentsOf(tool, values)
	if err != nil {
		return reading{}, &runtime.CallError{Kind: runtime.BadArguments, Err: err}
	}
	result, err := tool.Invoke(runtime.WithApprover(ctx, nil), args)
	if err != nil {
		return reading{}, err
	}
	if isAbsent(result) {
		return reading{}, &runtime.CallError{Kind: runtime.NotFound}
	}
	contents, err := json.Marshal(result)
	return sha256.Sum256(contents), err
}

// note takes a change without waiting. Those that come while the client is slow are merged.
func (l *listener) note(change runtime.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := change.Scope != ""
	if own && change.Scope != runtime.ScopeOf(l.caller) {
		return
	}
	if _, subscribed := l.readings[change.URI]; subscribed || change.URI == "" {
		l.queue(change.URI, own)
	}
}

// queue is called with mu held.
func (l *listener) queue(uri string, own bool) {
	if l.pending[uri] = l.pending[uri] || own; !l.sending {
		l.sending = true
		go l.flush()
	}
}

func (l *listener) flush() {
	for {
		l.mu.Lock()
		changes := maps.Clone(l.pending)
		clear(l.pending)
		l.sending = len(changes) > 0
		l.mu.Unlock()
		if len(changes) == 0 {
			return
		}
		for _, uri := range slices.Sorted(maps.Keys(changes)) {
			l.tell(uri, changes[uri])
		}
	}
}

func (l *listener) tell(uri string, own bool) {
	defer func() {
		if cause := recover(); cause != nil {
			l.logPanic(l.life, "notification", cause)
		}
	}()
	if uri != "" {
		if l.mayHearOf(uri, own) {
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
// Unless the change is in the caller's own scope, they must also get something else than last time.
func (l *listener) mayHearOf(uri string, own bool) bool {
	l.followStream()
	l.mu.Lock()
	caller, expired := l.caller, !l.expires.IsZero() && time.Now().After(l.expires)
	if expired {
		l.missed[uri] = l.missed[uri] || own
	}
	l.mu.Unlock()
	if expired || l.life.Err() != nil {
		return false
	}
	ctx, release := until(caller, l.life)
	defer release()
	now, err := l.tryReading(ctx, uri)
	kind := runtime.KindOf(err)

	l.mu.Lock()
	defer l.mu.Unlock()
	last, subscribed := l.readings[uri]
	if subscribed && kind != runtime.Failed && kind != runtime.Timeout { // those say nothing of the caller
		l.readings[uri] = now
	}
	return subscribed && (kind == "" && own || (kind == "" || kind == runtime.NotFound) && now != last)
}

func notify[P mcp.Params](l *listener, method string, params P) {
	ctx, cancel := context.WithTimeout(l.life, sendTimeout)
	defer cancel()
	_, _ = l.send(ctx, method, &mcp.ServerRequest[P]{Session: l.session, Params: params}) // a client that has gone needs no telling
}
