package runtime

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

// A Keeper runs a toolset's batches as stored work. Package store has the one that hosts need.
type Keeper interface {
	Run(ctx context.Context, calls []Call) (*Batch, error)
	Resume(ctx context.Context, b *Batch, decisions ...Decision) (*Batch, error)
}

// Kept hands a toolset's Run and Resume to the Keeper that keep makes for it. Hosts get this option from a store's Keep method.
func Kept(keep func(*Toolset) Keeper) Option {
	return Option{set: func(s *Toolset) { s.keep = keep }}
}

// Keeper returns what keeps the toolset's batches, or nil if it has no store.
func (s *Toolset) Keeper() Keeper { return s.keeper }

// ID tells a paused batch from every other, the next pause of the same calls included. It is empty unless the batch is paused.
func (b *Batch) ID() string { return b.id }

// Expires returns when a paused batch can no longer be resumed, or the zero time for never.
func (b *Batch) Expires() time.Time { return b.expires }

// Work returns the id under which a store keeps a paused batch and its requests, or "" if none does.
func (b *Batch) Work() string {
	if work, _, stored := strings.Cut(b.id, "."); stored {
		return work
	}
	return ""
}

func (r *runner) newBatchID() string {
	if r.place == nil {
		return rand.Text()
	}
	return r.place.Work() + "." + rand.Text()
}

var errStoredBatch = fmt.Errorf("%w: a store keeps it, so only a toolset or agent with that store can resume it", ErrBatchForeign)

type idempotencyKey struct{}

// WithIdempotencyKey is for an engine that names its own steps, and may do one again with no record of its calls. In the context, the call
// whose id is key has that as its [IdempotencyKey]. Any other has key, a slash and a digest of its tool and arguments. "" undoes it.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// IdempotencyKey returns a key for the call that ctx belongs to, to give a service that drops repeated requests.
// No two calls share one, but for equal calls within one node of a flow. It is the same in each retry, and with a store also after a crash, in any process.
// Outside a tool's function and its hooks, it is empty.
func IdempotencyKey(ctx context.Context) string {
	call := ContextOf(ctx)
	state := call.state
	if state == nil || state.first == nil {
		return ""
	}
	switch key, _ := ctx.Value(idempotencyKey{}).(string); key {
	case "":
	case call.CallID:
		return key
	default:
		return key + "/" + digest([]byte(call.Tool.Name), state.args)[:16]
	}
	if state.place != nil {
		return digest([]byte(state.place.Work()), []byte(state.place.Path))[:32]
	}
	if state.first.key.Load() == nil {
		state.first.key.CompareAndSwap(nil, new(rand.Text()))
	}
	return *state.first.key.Load()
}
