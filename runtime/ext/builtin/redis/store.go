package redis

import (
	"context"
	"errors"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
)

const (
	// Releases with different layouts keep their entries apart, and miss each other's.
	cachePrefix = redisconn.Reserved + "cache:1:"

	// A claim's version is its value. Were it in the key, two releases could each resume the same batch.
	claimPrefix  = redisconn.Reserved + "claim:"
	claimVersion = "1"

	// claimMargin keeps a claim past its batch's expiry, for a host whose clock is behind.
	claimMargin = time.Hour
)

// Cache returns a store for [runtime.Config.CacheStore]. Results cached with no lifetime stay until they are deleted.
func (c *Client) Cache() runtime.CacheStore { return cache{c.db} }

// Claims returns a store for [runtime.Claims]. Claims stay for ever unless the toolset has a [runtime.PauseLifetime].
func (c *Client) Claims() runtime.ClaimStore { return claims{c.db} }

type cache struct{ db *goredis.Client }

func (c cache) Get(ctx context.Context, key string) ([]byte, error) {
	entry, err := c.db.Get(ctx, cachePrefix+key).Bytes()
	if errors.Is(err, goredis.Nil) {
		return nil, nil
	}
	return entry, redisconn.Explain(err, true)
}

func (c cache) Set(ctx context.Context, key string, entry []byte, ttl time.Duration) error {
	return redisconn.Explain(c.db.Set(ctx, cachePrefix+key, entry, ttl).Err(), true)
}

type claims struct{ db *goredis.Client }

func (c claims) Claim(ctx context.Context, id string, expires time.Time) (bool, error) {
	var ttl time.Duration
	if !expires.IsZero() {
		ttl = max(time.Until(expires.Add(claimMargin)), claimMargin)
	}
	first, err := c.db.SetNX(ctx, claimPrefix+id, claimVersion, ttl).Result()
	return first, redisconn.Explain(err, false)
}
