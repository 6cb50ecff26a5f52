package runtime

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime/internal/identity"
)

// Provide returns a context that gives value to the inject parameters of type T. A call that lacks such a value
// fails. For an interface, name the type: Provide[Mailer](ctx, smtpMailer).
//
// The value is part of who is calling. Calls with different values share no cached result, and a paused call
// continues only with the values that it was made with. If the rules below do not suit a value, use [ProvideAs].
//
// Data, such as a string or a User struct, is compared by its content, behind pointers too. When a paused call
// continues, times are ignored. So are changes behind the same pointer, as long as the names and ids there stay.
//
// A channel, or an object with a lock in it such as a *sql.DB, equals only itself. A closure equals only the one
// from the same call of Provide. Results that are cached for such a value stay in memory. A call that paused in a
// user's scope may continue with another such object, if the two have equal exported strings and equal fields such
// as userID or claims.
//
// Only the first 10,000 parts of a value are compared as data. The rest counts as an object.
func Provide[T any](ctx context.Context, value T) context.Context {
	return &provider{Context: ctx, key: providedKey[T]{}, value: value}
}

// ProvideAs is [Provide] for a value that is compared by id alone. Use it for:
//
//   - a value that changes while its owner does not, such as a user with a fresh token;
//   - a value that says nothing of the caller, such as a request's id or logger, for which any fixed id will do;
//   - an object or closure that stands for one of a tenant's users.
func ProvideAs[T any](ctx context.Context, value T, id string) context.Context {
	return &provider{Context: ctx, key: providedKey[T]{}, value: value, id: &id}
}

// Provided returns the value of type T that was given to [Provide].
func Provided[T any](ctx context.Context) (value T, ok bool) {
	if p, found := ctx.Value(providedKey[T]{}).(*provider); found {
		value, ok = p.value.(T)
	}
	return value, ok
}

type (
	providedKey[T any] struct{}
	typeKey            interface{ typeName() string }
	nextProviderKey    struct{}
)

func (providedKey[T]) typeName() string { return reflect.TypeFor[T]().String() }

// A provider is a context with one provided value.
type provider struct {
	context.Context
	key   typeKey
	value any
	id    *string
	// withheld says that it has no value, and hides one that a resumed call may not use.
	withheld bool
}

func (p *provider) Value(key any) any {
	if key == p.key || key == (nextProviderKey{}) {
		return p
	}
	return p.Context.Value(key)
}

func (p *provider) print() identity.Print {
	if p.id != nil {
		return identity.Named(*p.id)
	}
	return identity.Of(&p.value)
}

// providers yields the provider of each type that has a value in ctx.
func providers(ctx context.Context) iter.Seq[*provider] {
	return func(yield func(*provider) bool) {
		var seen []string
		for p, ok := ctx.Value(nextProviderKey{}).(*provider); ok; p, ok = p.Context.Value(nextProviderKey{}).(*provider) {
			name := p.key.typeName()
			if !slices.Contains(seen, name) && p.value != nil && !yield(p) {
				return
			}
			seen = append(seen, name)
		}
	}
}

// valuePrints tell who made a call that is paused: the prints of the values that were provided, by the names of their types.
type valuePrints map[string]identity.Print

// with returns c and the values in ctx of which it knows nothing yet.
func (c valuePrints) with(ctx context.Context) valuePrints {
	all := valuePrints{}
	maps.Copy(all, c)
	for p := range providers(ctx) {
		if _, known := c[p.key.typeName()]; !known {
			all[p.key.typeName()] = p.print()
		}
	}
	return all
}

// withholdOthers returns ctx without the values that are someone else's.
func (c valuePrints) withholdOthers(ctx context.Context) context.Context {
	if len(c) == 0 {
		return ctx
	}
	_, unknown := OwnerOf(ctx)
	for p := range providers(ctx) {
		if asked, recorded := c[p.key.typeName()]; recorded && !asked.SameCaller(p.print(), unknown == nil) {
			ctx = &provider{Context: ctx, key: p.key, withheld: true}
		}
	}
	return ctx
}

// A watcher is a context that notes which provided values are read through it.
type watcher struct {
	context.Context
	mu     sync.Mutex
	read   []*provider
	lacked []string // the names of the types that were asked for in vain
}

func (w *watcher) Value(key any) any {
	value := w.Context.Value(key)
	asked, ok := key.(typeKey)
	if !ok {
		return value
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	p, ok := value.(*provider)
	if ok && !slices.Contains(w.read, p) {
		w.read = append(w.read, p)
	}
	if !ok || p.value == nil {
		w.lacked = append(w.lacked, asked.typeName())
	}
	return value
}

func (w *watcher) seen() []*provider {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.read)
}

// inject adds the host's values to decoded arguments. The requester is known only for a call that was paused.
func (t *Tool) inject(ctx context.Context, decoded any, requester valuePrints) error {
	if len(requester) == 0 && t.binding.inject(ctx, decoded) == nil { // which needs no watching
		return nil
	}
	w, err := t.watchInject(ctx, decoded)
	if err != nil {
		if i := slices.IndexFunc(w.read, func(p *provider) bool { return p.withheld }); i >= 0 {
			return notTheRequesters(w.read[i].key.typeName())
		}
		return err
	}
	// A value that the tool can do without is needed all the same if the call was made with one.
	// Options may hold the requester's credentials, and the call would run with the client's own.
	for _, name := range w.lacked {
		if _, recorded := requester[name]; recorded {
			return notTheRequesters(name)
		}
	}
	return nil
}

func notTheRequesters(typeName string) error {
	return fmt.Errorf("%w: its %s is not the one that the call was made with; provide the requester's, or, "+
		"if it may differ, give it with runtime.ProvideAs", ErrBatchForeign, typeName)
}

// watchInject runs the binding's Inject, and says which values it took and which it lacked.
func (t *Tool) watchInject(ctx context.Context, decoded any) (*watcher, error) {
	w := &watcher{Context: ctx}
	return w, t.binding.inject(w, decoded)
}
