package runtime

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// A CacheStore keeps results, as a [Config] may ask. It must be safe for concurrent use. Entries are opaque and
// check themselves, and an error only costs a miss. Get and Set each get a context of 2 s.
type CacheStore interface {
	// Get returns the entry under key, or nil.
	Get(ctx context.Context, key string) ([]byte, error)
	// Set stores an entry that is of no use after ttl. With a ttl of zero, it never expires.
	Set(ctx context.Context, key string, entry []byte, ttl time.Duration) error
}

// cached does the call's work, unless its result is stored or an equal call is in flight.
func (c *call) cached() error {
	if config := &c.tool.Config; !on(config.Cache) || config.writes() {
		return c.execute()
	}
	slot, err := c.cacheSlot()
	switch {
	case err != nil:
		return err
	case slot.store == nil:
		return c.execute()
	case c.prior != nil && c.prior.admitted: // its work has been handed out, and only that work's outcome ends it
		_, err := c.executeAndStore(slot)
		return err
	}
	return c.share(slot.key, func() (general bool, err error) {
		if c.lookUp(slot) {
			return true, nil
		}
		return c.executeAndStore(slot)
	})
}

// A slot is where a call's result is kept. It has no store if the result may not be kept.
type slot struct {
	store CacheStore
	key   string
	// injected are the provided values that are part of the key.
	injected []*provider
	account  string
}

func (t *Tool) account() string {
	if t.Account == nil {
		return ""
	}
	return t.Account()
}

func (c *call) lookUp(s slot) (found bool) {
	ctx, cancel := c.storeContext()
	defer cancel()
	entry, err := s.store.Get(ctx, s.key)
	if err == nil {
		c.result, found = decodeEntry(entry, s.key)
	}
	return found
}

// executeAndStore also reports whether the outcome holds for all calls with the slot's key.
// It does not if the function has read a provided value that is no part of it, or may have run as another account.
func (c *call) executeAndStore(s slot) (general bool, err error) {
	w := &watcher{Context: c.ctx}
	c.ctx = w
	err = c.execute()
	general = !slices.ContainsFunc(w.seen(), func(p *provider) bool { return !slices.Contains(s.injected, p) })
	general = general && c.tool.account() == s.account
	if err == nil && general && c.result.Partial == "" {
		ctx, cancel := c.storeContext()
		defer cancel()
		ttl := valueOr(c.tool.Config.CacheTTL, 0)
		_ = s.store.Set(ctx, s.key, encodeEntry(c.result, s.key, ttl), ttl) // the call has succeeded all the same
	}
	return general, err
}

// storeContext keeps a host's store that has stopped answering from holding the call up.
func (c *call) storeContext() (context.Context, context.CancelFunc) {
	if c.tool.Config.CacheStore == nil && c.inv.place == nil {
		return c.ctx, func() {}
	}
	return context.WithTimeout(c.ctx, 2*time.Second)
}

func (c *call) cacheSlot() (s slot, err error) {
	tool := c.tool
	config, code := &tool.Config, tool.binding
	scope := ScopeOf(c.ctx)
	if personal := tool.TakesContext || code.origin == "" || code.inject != nil; on(config.CacheShared) {
		scope = ""
	} else if personal && scope == "" {
		return slot{}, nil
	}

	instance := ""
	switch {
	case code.origin == "" && config.CacheID == "":
		instance, s.store = code.instance(), processCache // no other process could find the entry
	case config.CacheStore != nil:
		s.store = config.CacheStore
	case config.CacheDir != "":
		s.store = dirCache(config.CacheDir)
	case c.inv.place != nil && c.inv.place.Cache() != nil:
		s.store = c.inv.place.Cache()
	default:
		s.store = processCache
	}

	opts := conform.Options{Strict: on(config.Strict), Defaults: !code.raw, Equate: true}
	args, err := conform.Arguments(code.schema().tree, c.args, opts)
	if err != nil {
		return slot{}, badArguments(err)
	}
	input, err := conform.Arguments(code.asked().tree, c.input, opts)
	if err != nil {
		return slot{}, err
	}
	ttl := valueOr(config.CacheTTL, 0).String() // so that a shorter lifetime never meets an entry stored under a longer one
	s.key = digest([]byte(tool.Name), tool.InputSchema, tool.OutputSchema, []byte(code.origin), []byte(config.CacheID),
		[]byte(instance), []byte(scope), []byte(ttl), args, input)
	if config.WholeResult {
		s.key = digest([]byte(s.key), []byte("whole"))
	}
	if s.account = tool.account(); s.account != "" {
		s.key = digest([]byte(s.key), []byte("account"), []byte(s.account))
	}
	// A scope may be a whole tenant's, and a function with a context can read who in it is calling.
	if caller := CallerOf(c.ctx); (tool.TakesContext || code.origin == "") && !on(config.CacheShared) && !caller.Operator && !caller.IsZero() {
		who, err := json.Marshal(caller)
		if err != nil {
			return slot{}, nil //nolint:nilerr // a caller who cannot be told from others gets no cache
		}
		s.key = digest([]byte(s.key), who)
	}
	if code.inject != nil {
		return c.withInjected(s), nil
	}
	return s, nil
}

// withInjected narrows a slot to the calls that have the same injected values.
func (c *call) withInjected(s slot) slot {
	decoded, err := c.take()
	if err != nil { // execute reports it
		return slot{}
	}
	w, err := c.tool.watchInject(c.ctx, decoded)
	if err != nil {
		return slot{}
	}
	c.decoded, s.injected = decoded, w.seen()
	for _, p := range s.injected {
		value := p.print()
		s.key = digest([]byte(s.key), []byte(value.Data), []byte(value.Times), []byte(value.Objects))
		if value.Objects != "" {
			s.store = processCache // no other process has them
		}
	}
	return s
}

// digest hashes parts so that no two lists of them give the same input.
func digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
