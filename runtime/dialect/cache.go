package dialect

import (
	"bytes"
	"encoding/json"
	goruntime "runtime"
	"slices"
	"sync"
	"weak"

	"github.com/toolgen-dev/toolgen/runtime"
)

// cache holds an *entry for each key. Nothing in it points to a tool, so the entry goes when the tool does.
var cache sync.Map

type cacheKey struct {
	tool weak.Pointer[runtime.Tool]
	form *form
}

// An entry remembers what it was made from, as a host may give a tool another schema.
type entry struct {
	schema   json.RawMessage
	examples []json.RawMessage
	lowered  *lowered
}

func cached(tool *runtime.Tool, f *form) *lowered {
	key := cacheKey{weak.Make(tool), f}
	equal := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	if found, ok := cache.Load(key); ok {
		if e := found.(*entry); equal(e.schema, tool.InputSchema) && slices.EqualFunc(e.examples, tool.Examples, equal) {
			return e.lowered
		}
	}
	e := &entry{tool.InputSchema, slices.Clone(tool.Examples), lower(tool.InputSchema, tool.Examples, f)}
	if _, replaced := cache.Swap(key, e); !replaced {
		goruntime.AddCleanup(tool, func(key cacheKey) { cache.Delete(key) }, key)
	}
	return e.lowered
}
