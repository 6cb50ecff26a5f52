package mcptool

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const (
	keySize = 32
	// keyScope is no caller's, so erasing one leaves the key.
	keyScope = runtime.Anonymous + "mcp-server"
	// keyLifetime is how long a stored key outlasts its last use, at most. It is far longer than any state that it seals.
	keyLifetime = 24 * time.Hour
)

// A keySource returns the key that seals request states.
type keySource func(context.Context) ([]byte, error)

// newKeySource takes the host's key, or else the one in st, or else one of its own.
func newKeySource(given []byte, st *store.Store) (keySource, error) {
	key := slices.Clone(given)
	if key == nil {
		key = make([]byte, keySize)
		rand.Read(key)
	}
	if len(key) < keySize {
		return nil, fmt.Errorf("the key has %d bytes; want at least %d random ones", len(key), keySize)
	}
	if given != nil || st == nil {
		return func(context.Context) ([]byte, error) { return key, nil }, nil
	}
	return func(ctx context.Context) (shared []byte, _ error) {
		err := st.Values("mcp key").Update(ctx, keyScope, "", func(stored *store.Value) (*store.Value, error) {
			if stored == nil {
				stored = &store.Value{Data: key}
			}
			if shared = stored.Data; time.Until(stored.Expires) > keyLifetime/2 {
				return nil, nil
			}
			stored.Expires = time.Now().Add(keyLifetime)
			return stored, nil
		})
		return shared, err
	}, nil
}
