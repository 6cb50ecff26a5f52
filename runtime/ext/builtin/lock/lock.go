// Package lock has the tool lock, with which agents and processes take turns.
//
// A lock is a lease: it outlives the process that took it, and ends when it is released or its time runs out. Only the
// token that acquire returned releases or renews it, and only a digest of that token is stored. Locks are advisory:
// nothing stops a holder whose time has run out from working on.
//
// By default each lock is a JSON file in dir, replaced in one step under a file lock, which serves the processes of one
// machine. With a Redis server, locks are keys under "toolgen:lock:" and serve several machines; a server that restarts
// without persistence, or fails over, may forget them.
package lock

//go:generate toolgen

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/redis"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const defaultDir = "locks"

// Redis says where the server is that holds the locks.
type Redis = redis.Config

// Config configures lock, with a folder or a Redis server.
type Config struct {
	// The folder of the lock files, by default "locks" in the state folder. It cannot go with a Redis server.
	Dir string `json:"dir,omitempty"`
	Redis
}

// A store keeps leases. A holder is the digest of a token, or nobody.
type store interface {
	// swap gives the lock to the holder next for ttl, if from has it now. Either way it returns the time that is then
	// left, which is zero if the lock is free.
	swap(ctx context.Context, key, from, next string, ttl time.Duration) (swapped bool, left time.Duration, err error)
	Close() error
}

const (
	nobody       = ""
	leaseVersion = 1
)

func laterRelease(what string, version int) error {
	return fmt.Errorf("a later release wrote %s, in version %d of the format; upgrade to use it", what, version)
}

// A Locker has the tool lock.
type Locker struct {
	store store
}

// New returns the lock tool. With an empty Config, the locks are in .toolrun/locks under the working directory.
func New(config Config) (*Locker, error) {
	if config.Redis == (Redis{}) {
		dir, err := filepath.Abs(cmp.Or(config.Dir, registry.Env{}.State(defaultDir)))
		if err != nil {
			return nil, err
		}
		return &Locker{fileStore(dir)}, nil
	}
	if config.Dir != "" {
		return nil, errors.New("set dir or a Redis server, but not both")
	}
	db, err := redisconn.Open(redisconn.Config(config.Redis))
	if err != nil {
		return nil, err
	}
	return &Locker{redisStore{db}}, nil
}

// Close ends any connections. It releases no lock.
func (l *Locker) Close() error { return l.store.Close() }

type state struct {
	Acquired *bool         `json:"acquired,omitempty"` // After acquire: whether the lock is now yours.
	Token    string        `json:"token,omitempty"`    // Keep it, to renew and release the lock.
	Locked   bool          `json:"locked"`             // Whether anyone holds the lock now.
	TTL      time.Duration `json:"ttl,omitempty"`      // The time until it comes free, unless it is renewed.
}

// lock takes turns on something shared with other agents or processes.
//
// acquire does not wait: if acquired is false, someone else holds the lock, so try again later. Otherwise keep the
// token, renew before the time runs out, and release when you are done. status only looks.
//
// Args:
//   - action: What to do.
//   - key: The lock's name, such as "deploy/production".
//   - ttl: How long from now the lock is held, for acquire and renew.
//   - token: What acquire returned, for release and renew.
//
//toolgen:tool constructor=LockTool
//toolgen:param action enum=acquire,release,renew,status
//toolgen:param key minlen=1 maxlen=512
//toolgen:param ttl min=1ms max=720h default=5m
//toolgen:param token optional secret
//toolgen:nolint credential=token // The model has it from acquire.
func (l *Locker) lock(ctx context.Context, action, key string, ttl time.Duration, token string) (state, error) {
	switch action {
	case "acquire":
		return l.acquire(ctx, key, ttl)
	case "renew":
		return l.hand(ctx, key, token, digest(token), ttl)
	case "release":
		return l.hand(ctx, key, token, nobody, 0)
	}
	_, left, err := l.store.swap(ctx, key, nobody, nobody, 0)
	return stateOf(left), err
}

func (l *Locker) acquire(ctx context.Context, key string, ttl time.Duration) (state, error) {
	token := rand.Text()
	acquired, left, err := l.store.swap(ctx, key, nobody, digest(token), ttl)
	result := stateOf(left)
	if err == nil && !acquired {
		err = whole.Failure(ctx, "someone else holds %q for %s more", key, result.TTL)
	}
	if result.Acquired = &acquired; acquired {
		result.Token = token
	}
	return result, err
}

// hand passes the lock from the owner of token to the holder next.
func (l *Locker) hand(ctx context.Context, key, token, next string, ttl time.Duration) (state, error) {
	if token == "" {
		return state{}, runtime.Hint(errors.New("give the token that acquire returned"))
	}
	swapped, left, err := l.store.swap(ctx, key, digest(token), next, ttl)
	switch {
	case err != nil, swapped:
		return stateOf(left), err
	case left == 0:
		return state{}, runtime.Hint(fmt.Errorf("nobody holds %q: it has expired or was released; acquire it again if you still need it", key))
	}
	return state{}, runtime.Hint(fmt.Errorf("%q is held under another token for %s more; check your token, or wait and acquire it", key, stateOf(left).TTL))
}

func stateOf(left time.Duration) state {
	return state{Locked: left > 0, TTL: left.Round(time.Millisecond)}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
