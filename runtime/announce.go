package runtime

import "sync"

var watchers sync.Map // whose keys are of type *func(uri string)

// ResourceChanged tells the MCP clients of this process that subscribe to uri to read it again. It does not wait for them.
//
// A server first reads the resource as each subscriber, and tells only those who get it, or who got it
// last time and find it gone. The URI must be spelled as the client spelled it.
func ResourceChanged(uri string) {
	if uri != "" {
		announce(uri)
	}
}

// ListsChanged tells the MCP clients of this process to list tools, resources and prompts again,
// as when a [Filter] or a [Source] has come to answer differently. It does not wait for them.
func ListsChanged() { announce("") }

func announce(uri string) {
	for watch := range watchers.Range {
		(*watch.(*func(string)))(uri)
	}
}

// OnChange calls watch for each [ResourceChanged], and with "" for each [ListsChanged], until stop is called.
// It is for servers. Watch runs on the announcer's goroutine, so it must be quick and safe for concurrent use.
func OnChange(watch func(uri string)) (stop func()) {
	watchers.Store(&watch, nil)
	return func() { watchers.Delete(&watch) }
}
