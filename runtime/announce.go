package runtime

import (
	"context"
	"sync"
)

// ResourceChanged tells the MCP clients in the scope of ctx that subscribe to uri to read it again. It does not wait for them.
// No other scope hears of it, as the same URI may be something else there. With no scope in ctx, nobody does.
//
// A server first reads the resource as each subscriber, and tells only those who get it, or who got it
// last time and find it gone. The URI must be spelled as the client spelled it, and the client be one of this process.
// A client whose token has expired is not told.
func ResourceChanged(ctx context.Context, uri string) {
	if scope := ScopeOf(ctx); uri != "" && scope != "" {
		Change{URI: uri, Scope: scope}.Announce()
	}
}

// SharedResourceChanged is [ResourceChanged] for a resource that several scopes read.
// It tells the subscribers of any scope, if the resource reads differently for them than it last did.
// A resource that includes the time of day always does.
//
// To compare them, a server reads the resource as each subscriber when they subscribe, and again at each change.
func SharedResourceChanged(uri string) {
	if uri != "" {
		Change{URI: uri}.Announce()
	}
}

// ListsChanged tells the MCP clients of this process to list tools, resources and prompts again,
// as when a [Filter] or a [Source] has come to answer differently. It does not wait for them.
func ListsChanged() { Change{}.Announce() }

// A Change is one announcement, as a server gets it from [OnChange].
type Change struct {
	// URI is empty for a change to the lists.
	URI string
	// Scope is empty for a change that may concern any.
	Scope string
}

var watchers sync.Map // whose keys are of type *func(Change)

// Announce repeats in this process a change that another has announced. With replicas, publish each Change to the
// others, and call Announce there.
func (c Change) Announce() {
	for watch := range watchers.Range {
		(*watch.(*func(Change)))(c)
	}
}

// OnChange calls watch for each announcement in this process, until stop is called.
// It is for servers. Watch runs on the announcer's goroutine, so it must be quick and safe for concurrent use.
func OnChange(watch func(Change)) (stop func()) {
	watchers.Store(&watch, nil)
	return func() { watchers.Delete(&watch) }
}
